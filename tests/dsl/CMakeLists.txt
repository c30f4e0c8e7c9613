# The tests of dsl/.

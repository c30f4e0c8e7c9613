# The tests of codegen/.

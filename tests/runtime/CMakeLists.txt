# The tests of runtime/.

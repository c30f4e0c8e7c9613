# The tests of kernels/.

// The surroundings of the manual's blocks of C, which are only compiled.
#include <stdio.h>
#include <tegula/c.h>

void launch_from_c(void* data, int64_t rows, int64_t width, void* stream) {
#include "interchange/the_c_interface.1.c"
}

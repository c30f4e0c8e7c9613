// A user's program in C: a tuned kernel from Triton source, and an error as a value.
#include <stdio.h>
#include <stdlib.h>
#include <tegula/c.h>

static const char source[] =
    "import triton\n"
    "import triton.language as tl\n"
    "@triton.autotune([triton.Config({'BLOCK': 32}), triton.Config({'BLOCK': 64})], key=[])\n"
    "@triton.jit\n"
    "def double(x, BLOCK: tl.constexpr):\n"
    "    i = tl.arange(0, BLOCK)\n"
    "    tl.store(x + i, 2 * tl.load(x + i, i < 4), i < 4)\n";

static void check(tegula_error* error) {
  if (!error) return;
  fprintf(stderr, "%s\n", tegula_error_message(error));
  exit(1);
}

int main(void) {
  int32_t numbers[] = {1, 2, 3, 4};
  const tegula_tensor host = {.data = numbers, .dtype = TEGULA_INT32, .device = TEGULA_CPU, .rank = 1, .shape = {4}};
  tegula_tensor like = host;
  tegula_array* array = NULL;
  check(tegula_device_parse("auto", &like.device));
  check(tegula_array_new(&like, &array));
  const tegula_argument x = {.kind = TEGULA_ARG_TENSOR, .tensor = tegula_array_tensor(array)};
  const tegula_grid grid = {.rank = 1, .shape = {1}};

  tegula_kernel* kernel = NULL;
  check(tegula_load_source(source, "double", NULL, 0, &kernel));
  check(tegula_copy(x.tensor, &host));
  check(tegula_launch(kernel, &grid, &x, 1));
  check(tegula_copy(&host, x.tensor));
  printf("%s\ndoubled: %d %d %d %d\n", tegula_version(), numbers[0], numbers[1], numbers[2], numbers[3]);

  tegula_error* error = tegula_launch(kernel, &grid, NULL, 0);
  printf("error: %s\n", tegula_error_code(error) == TEGULA_ERROR_FAILED ? "given" : "missing");
  tegula_error_free(error);
  tegula_kernel_free(kernel);
  tegula_array_free(array);
  return 0;
}

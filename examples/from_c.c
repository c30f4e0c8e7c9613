// Triton source from C, on the GPU if there is one. It needs no header or library of CUDA's.
#include <stdio.h>
#include <stdlib.h>
#include <tegula/c.h>

static const char source[] =
    "import triton\n"
    "import triton.language as tl\n"
    "@triton.autotune([triton.Config({'BLOCK': 256}), triton.Config({'BLOCK': 1024})], key=['n'])\n"
    "@triton.jit\n"
    "def scale(x, factor, n, BLOCK: tl.constexpr):\n"
    "    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)\n"
    "    tl.store(x + i, tl.load(x + i, i < n) * factor, i < n)\n";

static void check(tegula_error* error) {
  if (!error) return;
  fprintf(stderr, "%s\n", tegula_error_message(error));
  tegula_error_free(error);
  exit(1);
}

/// The grid depends on the config that tuning chooses.
static tegula_error* cover(void* context, const tegula_values* values, int64_t* shape) {
  int64_t block;
  tegula_error* error = tegula_values_integer(values, "BLOCK", &block);
  if (!error) shape[0] = (*(int64_t*)context + block - 1) / block;
  return error;
}

int main(void) {
  float numbers[] = {1, 2, 3};
  int64_t n = 3;
  const tegula_tensor host = {.data = numbers, .dtype = TEGULA_FLOAT32, .device = TEGULA_CPU, .rank = 1, .shape = {n}};

  tegula_tensor like = host;
  tegula_array* x;
  check(tegula_device_parse("auto", &like.device));
  check(tegula_array_new(&like, &x));
  check(tegula_copy(tegula_array_tensor(x), &host));

  tegula_kernel* scale;
  check(tegula_load_source(source, "scale", NULL, 0, &scale));
  const tegula_grid grid = {.function = cover, .context = &n};
  const tegula_argument arguments[] = {{.kind = TEGULA_ARG_TENSOR, .tensor = tegula_array_tensor(x)},
                                       {.kind = TEGULA_ARG_REAL, .real = 2.5},
                                       {.name = "n", .kind = TEGULA_ARG_INTEGER, .integer = n}};
  check(tegula_launch(scale, &grid, arguments, 3));

  check(tegula_copy(&host, tegula_array_tensor(x)));
  printf("scaled: %g %g %g\n", numbers[0], numbers[1], numbers[2]);
  tegula_kernel_free(scale);
  tegula_array_free(x);
  return 0;
}

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tegula/c.h>

static void check(int holds, const char* what, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, line, what);
  exit(1);
}

static void succeed(tegula_error* error, int line) { check(!error, tegula_error_message(error), line); }

#define CHECK(condition) check(condition, #condition, __LINE__)
#define OK(call) succeed(call, __LINE__)
#define ROW(data, dtype, length) (&(tegula_tensor){data, dtype, TEGULA_CPU, 2, {1, length}})
#define FLAT(data, dtype, length) (&(tegula_tensor){data, dtype, TEGULA_CPU, 1, {length}})
#define INTEGER(called, value) \
  { .name = called, .kind = TEGULA_ARG_INTEGER, .integer = value }

// Programs that are already built rely on these.
static void check_numbers_and_layouts(void) {
  const int dtypes[] = {TEGULA_BOOL,     TEGULA_INT8,    TEGULA_INT16,    TEGULA_INT32,   TEGULA_INT64,
                        TEGULA_UINT8,    TEGULA_UINT16,  TEGULA_UINT32,   TEGULA_UINT64,  TEGULA_FLOAT8E4NV,
                        TEGULA_FLOAT8E5, TEGULA_FLOAT16, TEGULA_BFLOAT16, TEGULA_FLOAT32, TEGULA_FLOAT64};
  const int kinds[] = {TEGULA_ARG_NONE,       TEGULA_ARG_TENSOR, TEGULA_ARG_POINTER, TEGULA_ARG_INTEGER,
                       TEGULA_ARG_REAL,       TEGULA_ARG_BOOL,   TEGULA_ARG_DTYPE,   TEGULA_ARG_STRING,
                       TEGULA_ARG_EXPRESSION, TEGULA_ARG_TUPLE,  TEGULA_ARG_STREAM,  TEGULA_ARG_DEVICE};
  for (int i = 0; i < 15; ++i) CHECK(dtypes[i] == i + 1);
  for (int i = 0; i < 12; ++i) CHECK(kinds[i] == i + 1);
  CHECK(TEGULA_ERROR_FAILED == 1 && TEGULA_ERROR_INTERNAL == 2 && TEGULA_ERROR_OUT_OF_MEMORY == 3);
  CHECK(TEGULA_CPU == -1 && TEGULA_MAX_RANK == 8);

#define AT(type, field, offset) CHECK(offsetof(tegula_##type, field) == offset)
  CHECK(sizeof(tegula_tensor) == 88 && sizeof(tegula_argument) == 64 && sizeof(tegula_grid) == 48);
  AT(tensor, dtype, 8), AT(tensor, device, 12), AT(tensor, rank, 16), AT(tensor, shape, 24);
  AT(argument, kind, 8), AT(argument, dtype, 12), AT(argument, integer, 16), AT(argument, real, 24);
  AT(argument, tensor, 32), AT(argument, text, 40), AT(argument, items, 48), AT(argument, pointer, 56);
  AT(grid, shape, 8), AT(grid, function, 32), AT(grid, context, 40);
  AT(device_properties, memory_bytes, 8), AT(device_properties, processors, 16);
  AT(device_properties, architecture, 20);
}

static void check_devices_and_errors(void) {
  int32_t gpus = -1, device = 0;
  const tegula_device_properties* cpu;
  OK(tegula_gpu_count(&gpus));
  OK(tegula_device_parse("cpu", &device));
  OK(tegula_device_describe(device, &cpu));
  OK(tegula_synchronize(device));
  CHECK(gpus >= 0 && device == TEGULA_CPU && strchr(tegula_version(), '.') != NULL);
  CHECK(cpu->name[0] && cpu->memory_bytes > 0 && cpu->processors == 2 && cpu->architecture == 0);

  tegula_error* error = tegula_device_parse("tpu", &device);
  CHECK(tegula_error_code(error) == TEGULA_ERROR_FAILED && strstr(tegula_error_message(error), "tpu"));
  tegula_error_free(error);
}

static void check_arrays(void) {
  float in[2] = {1, 2}, out[2] = {0, 0};
  tegula_array *first, *second, *third;
  struct DLManagedTensor* plain;
  struct DLManagedTensorVersioned* versioned;
  OK(tegula_array_new(FLAT(NULL, TEGULA_FLOAT32, 2), &first));
  OK(tegula_array_to_dlpack(first, &plain));
  OK(tegula_array_from_dlpack(plain, &second));
  OK(tegula_array_to_dlpack_versioned(second, &versioned));
  OK(tegula_array_from_dlpack_versioned(versioned, &third));
  OK(tegula_copy(tegula_array_tensor(first), FLAT(in, TEGULA_FLOAT32, 2)));
  tegula_array_free(first);
  tegula_array_free(second);
  OK(tegula_copy(FLAT(out, TEGULA_FLOAT32, 2), tegula_array_tensor(third)));
  tegula_array_free(third);
  CHECK(out[0] == 1 && out[1] == 2);
}

static const char source[] =
    "import triton, triton.language as tl\n"
    "BASE = tl.constexpr(0)\n"
    "@triton.jit\n"
    "def twice(x): return 2 * x\n"
    "@triton.jit\n"
    "def k(out, raw, nothing, n, rate, FLAG: tl.constexpr, TYPE: tl.constexpr, TEXT: tl.constexpr,\n"
    "      F: tl.constexpr, pair):\n"
    "    tl.static_assert(nothing is None and FLAG and TEXT == 'text')\n"
    "    tl.store(out + tl.program_id(0), BASE + F(tl.load(raw)) + (n * rate).to(TYPE) + pair[1])\n";

static tegula_error* grid_of_n(void* context, const tegula_values* values, int64_t* shape) {
  return tegula_values_integer(values, context, &shape[0]);
}

static void check_launches(void) {
  const tegula_argument base = INTEGER("BASE", 1000), folder = {.kind = TEGULA_ARG_STRING, .text = "."};
  const tegula_argument options[] = {{.name = "globals", .kind = TEGULA_ARG_TUPLE, .integer = 1, .items = &base},
                                     {.name = "search_path", .kind = TEGULA_ARG_TUPLE, .integer = 1, .items = &folder},
                                     INTEGER("architecture", 80)};
  tegula_kernel* kernel;
  OK(tegula_load(RELEASE_FOLDER "/stored/kernels.py", "scale", NULL, 0, &kernel));
  tegula_kernel_free(kernel);
  OK(tegula_load_source(source, "k", options, 3, &kernel));

  int32_t out[3] = {0, 0, 0}, raw = 100;
  const tegula_argument pair[] = {INTEGER(NULL, 0), INTEGER(NULL, 30)};
  const tegula_argument arguments[] = {{.kind = TEGULA_ARG_TENSOR, .tensor = FLAT(out, TEGULA_INT32, 3)},
                                       {.kind = TEGULA_ARG_POINTER, .dtype = TEGULA_INT32, .pointer = &raw},
                                       {.kind = TEGULA_ARG_NONE},
                                       INTEGER(NULL, 3),
                                       {.kind = TEGULA_ARG_REAL, .real = 1.5},
                                       {.kind = TEGULA_ARG_BOOL, .integer = 1},
                                       {.kind = TEGULA_ARG_DTYPE, .dtype = TEGULA_INT32},
                                       {.kind = TEGULA_ARG_STRING, .text = "text"},
                                       {.kind = TEGULA_ARG_EXPRESSION, .text = "twice"},
                                       {.name = "pair", .kind = TEGULA_ARG_TUPLE, .integer = 2, .items = pair},
                                       INTEGER("num_warps", 1),
                                       {.name = "stream", .kind = TEGULA_ARG_STREAM},
                                       {.name = "device", .kind = TEGULA_ARG_DEVICE, .integer = TEGULA_CPU}};
  const tegula_grid_function function = grid_of_n;
  const tegula_grid one = {.rank = 1, .shape = {1}}, computed = {.function = function, .context = "n"};
  OK(tegula_warm_up(kernel, &one, arguments, 13));
  CHECK(out[0] == 0);
  OK(tegula_launch(kernel, &one, arguments, 13));
  CHECK(out[0] == 1234 && out[1] == 0);
  OK(tegula_launch(kernel, &computed, arguments, 13));
  CHECK(out[2] == 1234);
  tegula_kernel_free(kernel);
}

static void check_bundles(void) {
  static char bytes[1 << 20];
  FILE* file = fopen(RELEASE_FOLDER "/stored/kernels.bundle", "rb");
  CHECK(file != NULL);
  OK(tegula_load_bundle_bytes(bytes, fread(bytes, 1, sizeof bytes, file)));
  fclose(file);
  OK(tegula_load_bundle(RELEASE_FOLDER "/stored/kernels.bundle"));
  OK(tegula_allow_compiling(1));
}

/// Options with a new workspace of the size that a function gives, which last until the next call.
static const tegula_argument* with(tegula_error* (*size_for)(const tegula_tensor*, size_t*), const tegula_tensor* x) {
  static tegula_array* workspace;
  static tegula_argument options[] = {{.name = "workspace", .kind = TEGULA_ARG_TENSOR},
                                      {.name = "stream", .kind = TEGULA_ARG_STREAM}};
  size_t size;
  OK(size_for(x, &size));
  tegula_array_free(workspace);
  OK(tegula_array_new(FLAT(NULL, TEGULA_UINT8, (int64_t)size), &workspace));
  options[0].tensor = tegula_array_tensor(workspace);
  return options;
}

static void check_counting_kernels(void) {
  uint8_t pixels[4] = {5, 5, 0, 5}, cleaned[4];
  int32_t labels[4], sizes[4];
  int64_t counts[256];
  const tegula_tensor *row = ROW(pixels, TEGULA_UINT8, 4), *out = ROW(cleaned, TEGULA_UINT8, 4);
  OK(tegula_histogram(row, FLAT(counts, TEGULA_INT64, 256), with(tegula_histogram_workspace_bytes, row), 2));
  CHECK(counts[5] == 3);
  OK(tegula_connected_components(row, ROW(labels, TEGULA_INT32, 4), ROW(sizes, TEGULA_INT32, 4),
                                 with(tegula_connected_components_workspace_bytes, row), 2));
  CHECK(labels[3] == 4 && sizes[0] == 2);
  OK(tegula_fill_holes(row, out, 1, with(tegula_fill_holes_workspace_bytes, row), 2));
  CHECK(memcmp(cleaned, "\5\5\5\5", 4) == 0);
  OK(tegula_remove_specks(row, out, 1, with(tegula_remove_specks_workspace_bytes, row), 2));
  CHECK(memcmp(cleaned, "\5\5\0\0", 4) == 0);
}

#define FLOATS(array) FLAT(array, TEGULA_FLOAT32, sizeof array / sizeof(float))

// The same layers as in kernels.cpp.
static void check_layers(void) {
  float table[8] = {0, 1, 2, 3, 4, 5, 6, 7}, x[2] = {1, 2}, y[2], grad_x[2], grad_table[8], grad_bias[2];
  const tegula_argument zero = INTEGER(NULL, 0);
  const tegula_argument hash[] = {INTEGER(NULL, 7), zero, zero, zero, INTEGER(NULL, 3), zero, zero, zero};
  const tegula_argument layer[] = {INTEGER("chunk_rows", 2),
                                   INTEGER("chunk_columns", 2),
                                   {.name = "hash", .kind = TEGULA_ARG_TUPLE, .integer = 8, .items = hash},
                                   {.name = "scale", .kind = TEGULA_ARG_REAL, .real = 10},
                                   {.name = "tf32", .kind = TEGULA_ARG_BOOL},
                                   *with(tegula_rzlinear_workspace_bytes, FLOATS(table))};
  OK(tegula_rzlinear(FLOATS(x), FLOATS(table), NULL, FLOATS(y), layer, 5));
  CHECK(y[0] == 130 && y[1] == 160);
  OK(tegula_rzlinear_gradients(FLOATS(x), FLOATS(table), FLOATS(x), FLOATS(grad_x), FLOATS(grad_table),
                               FLOATS(grad_bias), layer, 6));
  CHECK(grad_x[1] == 170 && grad_table[6] == 40 && grad_bias[1] == 2);

  float token[128] = {3}, attended[128];
  const tegula_tensor in = {token, TEGULA_FLOAT32, TEGULA_CPU, 4, {1, 1, 1, 128}};
  const tegula_tensor out = {attended, TEGULA_FLOAT32, TEGULA_CPU, 4, {1, 1, 1, 128}};
  const tegula_argument attention[] = {{.name = "tau", .kind = TEGULA_ARG_REAL, .real = 0},
                                       {.name = "scale", .kind = TEGULA_ARG_REAL, .real = 0},
                                       *with(tegula_sol_attention_workspace_bytes, &in)};
  OK(tegula_sol_attention(&in, &in, &in, &out, attention, 3));
  CHECK(attended[0] == 3 && attended[1] == 0);
}

int main(void) {
  check_numbers_and_layouts();
  check_devices_and_errors();
  check_arrays();
  check_launches();
  check_counting_kernels();
  check_layers();
  check_bundles();
  return 0;
}

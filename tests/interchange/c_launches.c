// Devices, arrays and Triton source, from C.
#include <dlpack/dlpack.h>
#include <stdio.h>
#include <string.h>

#include "c_test.h"

static const char source[] =
    "import triton\n"
    "import triton.language as tl\n"
    "STEP = tl.constexpr(1)\n"
    "@triton.autotune([triton.Config({'BLOCK': 32}), triton.Config({'BLOCK': 128})], key=['n'])\n"
    "@triton.jit\n"
    "def advance(x, n, BLOCK: tl.constexpr):\n"
    "    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)\n"
    "    tl.store(x + i, tl.load(x + i, i < n) + STEP * i, i < n)\n"
    "@triton.jit\n"
    "def twice(x):\n"
    "    return 2 * x\n"
    "@triton.jit\n"
    "def gather(out, pair, nothing, ON: tl.constexpr, T: tl.constexpr, WORD: tl.constexpr, F: tl.constexpr):\n"
    "    tl.static_assert(nothing is None and ON is True and T == tl.bfloat16 and WORD == 'tile')\n"
    "    tl.store(out, F(tl.load(pair[0]) + pair[1]))\n"
    "@triton.jit\n"
    "def keep(out, value, T: tl.constexpr):\n"
    "    tl.static_assert(value.dtype == T and out.dtype.element_ty == T)\n"
    "    tl.store(out, value)\n"
    "@triton.jit\n"
    "def count(out):\n"
    "    tl.atomic_add(out, 1)\n";

static const tegula_grid one = {.rank = 1, .shape = {1}};

static tegula_kernel* load(const char* name) {
  tegula_kernel* kernel;
  OK(tegula_load_source(source, name, NULL, 0, &kernel));
  return kernel;
}

/// Divides n by the value whose name is the context.
static tegula_error* blocks_of(void* context, const tegula_values* values, int64_t* shape) {
  int64_t n, block;
  tegula_error* error = tegula_values_integer(values, "n", &n);
  if (!error) error = tegula_values_integer(values, context, &block);
  if (!error) shape[0] = (n + block - 1) / block;
  return error;
}

static void describes_devices(void) {
  int32_t device, gpus;
  const tegula_device_properties* properties;
  CHECK(strcmp(tegula_version(), TEGULA_RELEASE) == 0);
  OK(tegula_device_parse("auto", &device));
  CHECK(device == test_device());
  OK(tegula_gpu_count(&gpus));
  OK(tegula_device_describe(device, &properties));
  CHECK(device < gpus && properties->name[0] && properties->processors > 0 && properties->memory_bytes > 0);
  CHECK((properties->architecture == 0) == (device == TEGULA_CPU));
  FAILS(tegula_device_describe(gpus, &properties), "is a GPU");
  FAILS(tegula_synchronize(-2), "-2 is not a device");
  FAILS(tegula_device_parse("tpu", &device), "'tpu'");
}

static void warms_up_and_launches_a_tuned_kernel(void) {
  int32_t x[300];
  const tegula_tensor* on_device = upload(HOST(NULL, INT32, 300));
  const tegula_grid grid = {.function = blocks_of, .context = "BLOCK"};
  tegula_kernel* kernel;
  OK(tegula_load_source(source, "advance", LIST(TUPLE("globals", INTEGER("STEP", 3))), &kernel));
  OK(tegula_warm_up(kernel, &grid, LIST(TENSOR(NULL, on_device), INTEGER(NULL, 299))));
  OK(tegula_launch(kernel, &grid, LIST(TENSOR(NULL, on_device), INTEGER(NULL, 299))));
  OK(tegula_launch(
      kernel, &grid,
      LIST(INTEGER("n", 100), TENSOR("x", on_device), INTEGER("BLOCK", 64), INTEGER("num_warps", 2), STREAM)));
  download(x, on_device);
  for (int i = 0; i < 300; ++i) NEAR(x[i], 3 * i * ((i < 100) + (i < 299)), 0);

  const tegula_grid misspelt = {.function = blocks_of, .context = "BLOK"}, of_pointer = {0, {0}, blocks_of, "x"};
  FAILS(tegula_launch(kernel, &misspelt, LIST(TENSOR("x", on_device), INTEGER("n", 7))), "no parameter 'BLOK'");
  FAILS(tegula_launch(kernel, &of_pointer, LIST(TENSOR("x", on_device), INTEGER("n", 7))), "grid function fails: 'x'");
  tegula_kernel_free(kernel);
}

static void loads_a_file_and_its_imports(void) {
  char path[4096];
  snprintf(path, sizeof path, "%s/ops.py", test_folder());
  FILE* file = fopen(path, "w");
  CHECK(file && fputs(source, file) >= 0 && fclose(file) == 0);

  const tegula_tensor* out = upload(HOST(NULL, INT32, 1));
  tegula_kernel* kernels[2];
  OK(tegula_load(path, "count", NULL, 0, &kernels[0]));
  OK(tegula_load_source("from ops import count", "count",
                        LIST(TUPLE("search_path", STRING(NULL, test_folder())), INTEGER("architecture", 80)),
                        &kernels[1]));
  for (int i = 0; i < 2; ++i) {
    int32_t launches;
    OK(tegula_launch(kernels[i], &one, LIST(TENSOR(NULL, out))));
    download(&launches, out);
    NEAR(launches, i + 1, 0);
    tegula_kernel_free(kernels[i]);
  }
}

static void passes_every_kind_of_argument(void) {
  int16_t twenty = 20;
  float got;
  const tegula_tensor *out = upload(HOST(NULL, FLOAT32, 1)), *in = upload(HOST(&twenty, INT16, 1));
  const tegula_argument pointer = {.kind = TEGULA_ARG_POINTER, .dtype = TEGULA_INT16, .pointer = in->data};
  const tegula_argument arguments[] = {{.kind = TEGULA_ARG_POINTER, .dtype = TEGULA_FLOAT32, .pointer = out->data},
                                       TUPLE(NULL, pointer, REAL(NULL, 0.75)),
                                       {.kind = TEGULA_ARG_NONE},
                                       {.kind = TEGULA_ARG_BOOL, .integer = 2},
                                       {.kind = TEGULA_ARG_DTYPE, .dtype = TEGULA_BFLOAT16},
                                       STRING("WORD", "tile"),
                                       {.name = "F", .kind = TEGULA_ARG_EXPRESSION, .text = "twice"},
                                       {.name = "device", .kind = TEGULA_ARG_DEVICE, .integer = test_device()}};
  tegula_kernel* kernel = load("gather");
  OK(tegula_launch(kernel, &one, arguments, 8));
  download(&got, out);
  NEAR(got, 41.5, 0);
  tegula_kernel_free(kernel);
}

static void gives_numbers_their_types(void) {
  const struct {
    tegula_argument value;
    uint32_t dtype;
    const char* name;
    uint64_t bits;
  } cases[] = {
      {INTEGER(NULL, -2), TEGULA_INT32, "tl.int32", 0xfffffffe},
      {INTEGER(NULL, 0x80000000), TEGULA_INT64, "tl.int64", 0x80000000},
      {{.kind = TEGULA_ARG_INTEGER, .dtype = TEGULA_INT8, .integer = -3}, TEGULA_INT8, "tl.int8", 0xfd},
      {{.kind = TEGULA_ARG_INTEGER, .dtype = TEGULA_UINT64, .integer = -1}, TEGULA_UINT64, "tl.uint64", UINT64_MAX},
      {REAL(NULL, 1.5), TEGULA_FLOAT32, "tl.float32", 0x3fc00000},
      {{.kind = TEGULA_ARG_REAL, .dtype = TEGULA_FLOAT16, .real = 1.5}, TEGULA_FLOAT16, "tl.float16", 0x3e00},
      {{.kind = TEGULA_ARG_REAL, .dtype = TEGULA_FLOAT64, .real = 0.1},
       TEGULA_FLOAT64,
       "tl.float64",
       0x3fb999999999999a},
  };
  tegula_kernel* kernel = load("keep");
  for (size_t i = 0; i < sizeof cases / sizeof *cases; ++i) {
    uint64_t bits = 0;
    const tegula_tensor* out = upload((tegula_tensor){.dtype = cases[i].dtype});
    const tegula_argument type = {.kind = TEGULA_ARG_EXPRESSION, .text = cases[i].name};
    OK(tegula_launch(kernel, &one, LIST(TENSOR(NULL, out), cases[i].value, type)));
    download(&bits, out);
    CHECK(bits == cases[i].bits);
  }
  tegula_kernel_free(kernel);
}

static void runs_the_grids_programs(void) {
  const tegula_grid grids[] = {{.rank = 2, .shape = {2, 3}}, {.rank = 3, .shape = {2, 5, 10}}, {.rank = 1}};
  const tegula_tensor* out = upload(HOST(NULL, INT32, 1));
  tegula_kernel* kernel = load("count");
  int32_t programs;
  for (int i = 0; i < 3; ++i) OK(tegula_launch(kernel, &grids[i], LIST(TENSOR(NULL, out))));
  download(&programs, out);
  NEAR(programs, 106, 0);
  FAILS(tegula_launch(kernel, &(tegula_grid){.shape = {4}}, LIST(TENSOR(NULL, out))), "its rank is 0");
  FAILS(tegula_launch(kernel, &(tegula_grid){.rank = 1, .shape = {-1}}, LIST(TENSOR(NULL, out))), "(-1, 1, 1)");
  tegula_kernel_free(kernel);
}

static void count_deletion(DLManagedTensor* self) { ++*(int*)self->manager_ctx; }

static void shares_memory_through_dlpack(void) {
  // Each dtype's code and bits in DLPack 1.3's header.
  const uint8_t types[][3] = {{TEGULA_BOOL, 6, 8},      {TEGULA_INT8, 0, 8},        {TEGULA_INT16, 0, 16},
                              {TEGULA_INT32, 0, 32},    {TEGULA_INT64, 0, 64},      {TEGULA_UINT8, 1, 8},
                              {TEGULA_UINT16, 1, 16},   {TEGULA_UINT32, 1, 32},     {TEGULA_UINT64, 1, 64},
                              {TEGULA_FLOAT8E5, 12, 8}, {TEGULA_FLOAT8E4NV, 10, 8}, {TEGULA_FLOAT16, 2, 16},
                              {TEGULA_BFLOAT16, 4, 16}, {TEGULA_FLOAT32, 2, 32},    {TEGULA_FLOAT64, 2, 64}};
  for (int i = 0; i < 15; ++i) {
    double memory[6];
    int64_t shape[] = {2, 3};
    int deleted = 0;
    DLManagedTensor theirs = {{memory, {kDLCPU, 0}, 2, {types[i][1], types[i][2], 2}, shape, NULL, 0},
                              &deleted,
                              count_deletion},
                    *back;
    struct DLManagedTensorVersioned* versioned;
    tegula_array *first, *second;
    FAILS(tegula_array_from_dlpack(&theirs, &first), "2 lanes");
    CHECK(first == NULL);
    theirs.dl_tensor.dtype.lanes = 1;
    OK(tegula_array_from_dlpack(&theirs, &first));
    OK(tegula_array_to_dlpack_versioned(first, &versioned));
    OK(tegula_array_from_dlpack_versioned(versioned, &second));
    const tegula_tensor* seen = tegula_array_tensor(second);
    CHECK(seen->dtype == types[i][0] && seen->device == TEGULA_CPU && seen->rank == 2 && seen->shape[1] == 3);
    OK(tegula_array_to_dlpack(second, &back));
    tegula_array_free(first);
    tegula_array_free(second);
    CHECK(deleted == 0 && back->dl_tensor.data == memory);
    back->deleter(back);
    CHECK(deleted == 1);
  }
}

static void refuses_null(void) {
  const tegula_tensor* x = upload(HOST(NULL, INT32, 1));
  tegula_kernel *kernel = load("count"), *none = kernel;
  tegula_array* array;
  DLManagedTensor* tensor;
  int32_t device;
  int64_t value;
  FAILS(tegula_gpu_count(NULL), "'count' is null");
  FAILS(tegula_device_parse(NULL, &device), "'name' is null");
  FAILS(tegula_device_parse("cpu", NULL), "'device' is null");
  FAILS(tegula_device_describe(TEGULA_CPU, NULL), "'properties' is null");
  FAILS(tegula_copy(x, NULL), "'from' is null");
  FAILS(tegula_copy(&HOST(NULL, INT32, 1), x), "'to' has 1 elements, but its data is null");
  FAILS(tegula_array_new(NULL, &array), "'like' is null");
  FAILS(tegula_array_new(x, NULL), "'array' is null");
  FAILS(tegula_array_from_dlpack(NULL, &array), "is null");
  FAILS(tegula_array_to_dlpack(NULL, &tensor), "'array' is null");
  FAILS(tegula_load(NULL, "count", NULL, 0, &none), "'path' is null");
  CHECK(none == NULL);
  FAILS(tegula_load_source(source, NULL, NULL, 0, &none), "'name' is null");
  FAILS(tegula_load_source(source, "count", NULL, 1, &none), "'options' is null");
  FAILS(tegula_load_source(source, "count", NULL, 0, NULL), "'kernel' is null");
  FAILS(tegula_launch(NULL, &one, NULL, 0), "'kernel' is null");
  FAILS(tegula_warm_up(kernel, NULL, NULL, 0), "'grid' is null");
  FAILS(tegula_launch(kernel, &one, NULL, 1), "'arguments' is null");
  FAILS(tegula_launch(kernel, &one, LIST(TENSOR(NULL, NULL))), "argument 0: 'tensor' is null");
  FAILS(tegula_launch(kernel, &one, LIST(STRING("out", NULL))), "argument 'out': 'text' is null");
  FAILS(tegula_launch(kernel, &one, LIST({.kind = TEGULA_ARG_POINTER, .dtype = TEGULA_INT32})), "pointer is null");
  FAILS(tegula_values_integer(NULL, "n", &value), "'values' is null");
  FAILS(tegula_load_bundle(NULL), "'path' is null");
  FAILS(tegula_load_bundle_bytes(NULL, 9), "'bytes' is null");
  CHECK(tegula_array_tensor(NULL) == NULL && tegula_error_code(NULL) == 0 && tegula_error_message(NULL)[0] == 0);
  tegula_array_free(NULL);
  tegula_kernel_free(NULL);
  tegula_kernel_free(kernel);
}

static void refuses_nonsense(void) {
  tegula_kernel *kernel = load("count"), *none;
  tegula_array* array;
  tegula_argument endless = {.kind = TEGULA_ARG_TUPLE, .integer = 1};
  endless.items = &endless;
  FAILS(tegula_array_new(&(tegula_tensor){.device = TEGULA_CPU}, &array), "'like': 0 is not a dtype");
  FAILS(tegula_array_new(&(tegula_tensor){.rank = 9}, &array), "rank 9");
  FAILS(tegula_array_new(&HOST(NULL, INT8, 2, -3), &array), "negative");
  FAILS(tegula_array_new(&HOST(NULL, INT8, INT64_MAX, 4), &array), "too large");
  FAILS(tegula_launch(kernel, &one, NULL, 0), "no value is given for 'out'");
  FAILS(tegula_launch(kernel, &one, LIST({.integer = 1})), "0 is not a kind");
  FAILS(tegula_launch(kernel, &one, &endless, 1), "nested");
  FAILS(tegula_launch(kernel, &one, &endless, (size_t)-1), "count of 'arguments'");
  FAILS(tegula_launch(kernel, &one, LIST({.kind = TEGULA_ARG_INTEGER, .dtype = TEGULA_UINT8, .integer = 256})), "256");
  FAILS(tegula_launch(kernel, &one, LIST(INTEGER(NULL, 5))), "<source>:22");
  FAILS(tegula_load_source("def (", "count", NULL, 0, &none), "<source>:1");
  FAILS(tegula_load("no/such.py", "count", NULL, 0, &none), "no/such.py");
  FAILS(tegula_load_source(source, "count", LIST(INTEGER("ark", 90)), &none),
        "'ark': use globals, search_path, architecture");
  FAILS(tegula_load_source(source, "count", LIST(STRING("architecture", "90")), &none), "option 'architecture'");
  FAILS(tegula_load_source(source, "count", LIST(INTEGER("architecture", 90), INTEGER("architecture", 80)), &none),
        "twice");
  FAILS(tegula_load_source(source, "count", LIST(TUPLE("globals", INTEGER(NULL, 1))), &none), "must have a name");
  FAILS(tegula_load_bundle("no/such.bundle"), "no/such.bundle");
  FAILS(tegula_load_bundle_bytes(source, sizeof source), "bundle");
  tegula_kernel_free(kernel);
}

const struct CTest launch_tests[] = {
    {"DescribesDevices", describes_devices},
    {"WarmsUpAndLaunchesATunedKernel", warms_up_and_launches_a_tuned_kernel},
    {"LoadsAFileAndItsImports", loads_a_file_and_its_imports},
    {"PassesEveryKindOfArgument", passes_every_kind_of_argument},
    {"GivesNumbersTheirTypes", gives_numbers_their_types},
    {"RunsTheGridsPrograms", runs_the_grids_programs},
    {"SharesMemoryThroughDlPack", shares_memory_through_dlpack},
    {"RefusesNull", refuses_null},
    {"RefusesNonsense", refuses_nonsense},
    {NULL, NULL},
};

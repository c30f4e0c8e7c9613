// Tegula for C99, and for languages that call C. docs/interchange.md is the manual.
//
// A function that can fail returns an error, or null if it succeeds. A handle that it was to make is then null.
// Any thread may call any function. What a call is given need not outlast it, but for the memory of tensors that a GPU
// is still working on. No number here will change, nor any struct that the caller allocates: later releases add
// functions, constants and options.
#ifndef TEGULA_C_H
#define TEGULA_C_H

#include <stddef.h>
#include <stdint.h>

struct DLManagedTensor;
struct DLManagedTensorVersioned;

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif
// NOLINTBEGIN(readability-identifier-naming)

/// Such as "0.1.0".
const char* tegula_version(void);

// Errors

/// Why a call failed. The caller frees it.
typedef struct tegula_error tegula_error;

/// What `tegula_error_code` gives. Later releases may add codes.
enum {
  /// A fault in a kernel, its arguments or the machine, such as an array that does not fit.
  TEGULA_ERROR_FAILED = 1,
  /// A fault in Tegula itself.
  TEGULA_ERROR_INTERNAL = 2,
  /// The host has no memory left for Tegula's own use.
  TEGULA_ERROR_OUT_OF_MEMORY = 3
};

/// 0 for null.
uint32_t tegula_error_code(const tegula_error* error);
/// It lasts as long as the error, and is empty for null.
const char* tegula_error_message(const tegula_error* error);
/// Like the other functions that free, it ignores null.
void tegula_error_free(tegula_error* error);

// Devices

/// A device is a GPU's number, from 0, or this.
enum { TEGULA_CPU = -1 };

/// The library owns it, so that later releases can add fields at its end.
typedef struct tegula_device_properties {
  const char* name;
  uint64_t memory_bytes;
  /// A GPU's multiprocessors, or the threads that the interpreter uses.
  int32_t processors;
  /// 90 for sm_90, and 0 for the CPU.
  int32_t architecture;
} tegula_device_properties;

/// Having no driver is no error: the count is then 0.
tegula_error* tegula_gpu_count(int32_t* count);
/// Reads "auto", "cpu", "cuda" or "cuda:N".
tegula_error* tegula_device_parse(const char* name, int32_t* device);
/// The properties last as long as the process.
tegula_error* tegula_device_describe(int32_t device, const tegula_device_properties** properties);
/// Waits for all the work launched on a device.
tegula_error* tegula_synchronize(int32_t device);

// Tensors and arrays

/// The dtypes.
enum {
  TEGULA_BOOL = 1,
  TEGULA_INT8 = 2,
  TEGULA_INT16 = 3,
  TEGULA_INT32 = 4,
  TEGULA_INT64 = 5,
  TEGULA_UINT8 = 6,
  TEGULA_UINT16 = 7,
  TEGULA_UINT32 = 8,
  TEGULA_UINT64 = 9,
  TEGULA_FLOAT8E4NV = 10,
  TEGULA_FLOAT8E5 = 11,
  TEGULA_FLOAT16 = 12,
  TEGULA_BFLOAT16 = 13,
  TEGULA_FLOAT32 = 14,
  TEGULA_FLOAT64 = 15
};

/// The most dimensions that a tensor may have.
enum { TEGULA_MAX_RANK = 8 };

/// Describes elements that lie one after another in row-major order, in memory that something else owns.
typedef struct tegula_tensor {
  void* data;
  uint32_t dtype;
  /// Where `data` lies. Note that 0 is the first GPU.
  int32_t device;
  int32_t rank;
  int64_t shape[TEGULA_MAX_RANK];
} tegula_tensor;

/// Copies between tensors of one dtype and size, on any devices, after the default stream's work. It waits for the
/// copy.
tegula_error* tegula_copy(const tegula_tensor* to, const tegula_tensor* from);

/// Owns a tensor's memory.
typedef struct tegula_array tegula_array;

/// Allocates zeros with the dtype, device and shape of `like`, whose data is ignored.
tegula_error* tegula_array_new(const tegula_tensor* like, tegula_array** array);
/// It lasts as long as the array, and is null for null.
const tegula_tensor* tegula_array_tensor(const tegula_array* array);
void tegula_array_free(tegula_array* array);

/// The array takes the tensor over, and calls its deleter once. After an error the tensor is still the caller's.
tegula_error* tegula_array_from_dlpack(struct DLManagedTensor* tensor, tegula_array** array);
tegula_error* tegula_array_from_dlpack_versioned(struct DLManagedTensorVersioned* tensor, tegula_array** array);
/// The tensor shares the memory, which lasts until both its deleter is called and the array is freed.
tegula_error* tegula_array_to_dlpack(const tegula_array* array, struct DLManagedTensor** tensor);
tegula_error* tegula_array_to_dlpack_versioned(const tegula_array* array, struct DLManagedTensorVersioned** tensor);

// Arguments

/// The kinds of argument, each with the fields that it reads.
enum {
  TEGULA_ARG_NONE = 1,
  /// `tensor`.
  TEGULA_ARG_TENSOR = 2,
  /// `pointer`, to elements of `dtype`. Having no length, it cannot be checked or restored as a tensor is.
  TEGULA_ARG_POINTER = 3,
  /// `integer`, as `dtype`. If that is 0, it is int32 where it fits, and otherwise int64. A uint64 gives its bits.
  TEGULA_ARG_INTEGER = 4,
  /// `real`, as `dtype`, or as fp32 if that is 0.
  TEGULA_ARG_REAL = 5,
  /// Whether `integer` is other than 0.
  TEGULA_ARG_BOOL = 6,
  /// `dtype`.
  TEGULA_ARG_DTYPE = 7,
  /// `text`.
  TEGULA_ARG_STRING = 8,
  /// `text`, which is Python to evaluate in the kernel's module, such as the name of another function.
  TEGULA_ARG_EXPRESSION = 9,
  /// `items`, of which there are `integer`.
  TEGULA_ARG_TUPLE = 10,
  /// `pointer`, which is a cudaStream_t or a CUstream.
  TEGULA_ARG_STREAM = 11,
  /// `integer`.
  TEGULA_ARG_DEVICE = 12
};

/// A kernel's argument, or an option of a function. Options have names, and one that is None keeps its default.
typedef struct tegula_argument {
  /// Null for an argument that goes by position.
  const char* name;
  uint32_t kind;
  uint32_t dtype;
  int64_t integer;
  double real;
  const tegula_tensor* tensor;
  const char* text;
  const struct tegula_argument* items;
  const void* pointer;
} tegula_argument;

// Triton source

/// A kernel with its compiled variants and tuning results.
typedef struct tegula_kernel tegula_kernel;

/// Reads the `@triton.jit` function of this name from a .py file, with its autotuning, heuristics and defaults.
/// Options: "globals" (a tuple of named values), "search_path" (a tuple of strings) and "architecture".
tegula_error* tegula_load(const char* path, const char* name, const tegula_argument* options, size_t count,
                          tegula_kernel** kernel);
/// The same, from the text of a file.
tegula_error* tegula_load_source(const char* source, const char* name, const tegula_argument* options, size_t count,
                                 tegula_kernel** kernel);
void tegula_kernel_free(tegula_kernel* kernel);

/// A launch's arguments and its config's values, for as long as a grid function runs.
typedef struct tegula_values tegula_values;

/// Reads an integer or a bool.
tegula_error* tegula_values_integer(const tegula_values* values, const char* name, int64_t* value);

/// Sets a grid's three lengths, which start as 1. It is called on the launching thread, for each config that is tried.
/// It returns null, or an error from Tegula, which it gives up and with which the launch fails.
typedef tegula_error* (*tegula_grid_function)(void* context, const tegula_values* values, int64_t* shape);

/// How many programs run: 1 to 3 lengths, or what `function` says if there is one.
typedef struct tegula_grid {
  int32_t rank;
  int64_t shape[3];
  tegula_grid_function function;
  void* context;
} tegula_grid;

/// Arguments go by position or by name. The names "num_warps", "num_stages", "num_copy_warps", "debug", "stream"
/// and "device" are options.
tegula_error* tegula_launch(const tegula_kernel* kernel, const tegula_grid* grid, const tegula_argument* arguments,
                            size_t count);
/// Compiles and tunes as that launch would, but leaves it out.
tegula_error* tegula_warm_up(const tegula_kernel* kernel, const tegula_grid* grid, const tegula_argument* arguments,
                             size_t count);

// Bundles

/// Has launches look in this bundle before they compile or tune.
tegula_error* tegula_load_bundle(const char* path);
/// The same from memory.
tegula_error* tegula_load_bundle_bytes(const void* bytes, size_t size);
/// With 0, a launch that no bundle or cache serves fails with an error that names what it needs.
tegula_error* tegula_allow_compiling(int32_t allowed);

// The kernels that ship, defined in docs/kernels.md. Each has the options "stream" and "workspace" (a tensor). The
// functions that give a workspace's size ignore the tensor's data. kernels.h says what each takes.

/// Counts each value of `bytes` (uint8) into `counts` (256 of int64).
tegula_error* tegula_histogram(const tegula_tensor* bytes, const tegula_tensor* counts, const tegula_argument* options,
                               size_t count);
tegula_error* tegula_histogram_workspace_bytes(const tegula_tensor* bytes, size_t* size);

/// Gives each pixel the label and the size of its 8-connected region, as int32.
tegula_error* tegula_connected_components(const tegula_tensor* images, const tegula_tensor* labels,
                                          const tegula_tensor* sizes, const tegula_argument* options, size_t count);
tegula_error* tegula_connected_components_workspace_bytes(const tegula_tensor* images, size_t* size);

/// Fill the holes, or remove the components, of at most `max_area` pixels. `out` may be `masks`.
tegula_error* tegula_fill_holes(const tegula_tensor* masks, const tegula_tensor* out, int64_t max_area,
                                const tegula_argument* options, size_t count);
tegula_error* tegula_fill_holes_workspace_bytes(const tegula_tensor* masks, size_t* size);
tegula_error* tegula_remove_specks(const tegula_tensor* masks, const tegula_tensor* out, int64_t max_area,
                                   const tegula_argument* options, size_t count);
tegula_error* tegula_remove_specks_workspace_bytes(const tegula_tensor* masks, size_t* size);

/// A linear layer whose weights are hashed into a table.
/// `bias` may be null. Options: "chunk_rows", "chunk_columns", "hash" (a tuple of 8 integers), "scale" and "tf32".
tegula_error* tegula_rzlinear(const tegula_tensor* x, const tegula_tensor* table, const tegula_tensor* bias,
                              const tegula_tensor* y, const tegula_argument* options, size_t count);
/// With the same options. Of the last three tensors, one that is null is not computed.
tegula_error* tegula_rzlinear_gradients(const tegula_tensor* x, const tegula_tensor* table, const tegula_tensor* grad_y,
                                        const tegula_tensor* grad_x, const tegula_tensor* grad_table,
                                        const tegula_tensor* grad_bias, const tegula_argument* options, size_t count);
tegula_error* tegula_rzlinear_workspace_bytes(const tegula_tensor* table, size_t* size);

/// Attention that reads only some blocks of keys in full. Options: "tau" and "scale".
tegula_error* tegula_sol_attention(const tegula_tensor* q, const tegula_tensor* k, const tegula_tensor* v,
                                   const tegula_tensor* out, const tegula_argument* options, size_t count);
tegula_error* tegula_sol_attention_workspace_bytes(const tegula_tensor* q, size_t* size);

// NOLINTEND(readability-identifier-naming)
#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop

#endif

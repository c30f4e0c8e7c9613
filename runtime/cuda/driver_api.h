// The part of the CUDA driver's interface that Tegula uses, declared here so that building needs no CUDA toolkit.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tegula::cuda {

using Status = int;
using Address = std::uint64_t;
using ContextHandle = void*;
using StreamHandle = void*;
using EventHandle = void*;
using LibraryHandle = void*;
using KernelHandle = void*;

inline constexpr Status success = 0;
inline constexpr Status out_of_memory = 2;
inline constexpr Status launch_out_of_resources = 701;
inline constexpr Status assertion_failed = 710;

/// Every entry point is asked for as it was in this version, CUDA 12.0.
inline constexpr int api_version = 12000;

enum class DeviceAttribute { multiprocessors = 16, l2_bytes = 38, major = 75, minor = 76 };
enum class PointerAttribute { device = 9 };
enum class CaptureMode { global, thread_local_, relaxed };
enum class KernelAttribute { max_dynamic_shared_bytes = 8 };
enum class MapElement { uint8 = 0 };
enum class MapSwizzle { bytes32 = 1, bytes64, bytes128 };
enum class MapPromotion { bytes128 = 2 };

/// What the tensor memory accelerator is told of a box.
struct alignas(64) EncodedMap {
  std::uint64_t words[16];
};

/// X(name, parameters...). Each returns a Status.
#define TEGULA_DRIVER_FUNCTIONS(X)                                                                              \
  X(cuInit, unsigned flags)                                                                                     \
  X(cuGetErrorString, Status status, const char** text)                                                         \
  X(cuDeviceGetCount, int* count)                                                                               \
  X(cuDeviceGetName, char* name, int capacity, int device)                                                      \
  X(cuDeviceGetAttribute, int* value, DeviceAttribute attribute, int device)                                    \
  X(cuDeviceTotalMem, std::size_t* bytes, int device)                                                           \
  X(cuDevicePrimaryCtxRetain, ContextHandle* context, int device)                                               \
  X(cuCtxGetCurrent, ContextHandle* context)                                                                    \
  X(cuCtxGetDevice, int* device)                                                                                \
  X(cuCtxPushCurrent, ContextHandle context)                                                                    \
  X(cuCtxPopCurrent, ContextHandle* context)                                                                    \
  X(cuCtxSynchronize, void)                                                                                     \
  X(cuMemAlloc, Address* address, std::size_t bytes)                                                            \
  X(cuMemFree, Address address)                                                                                 \
  X(cuPointerGetAttribute, void* value, PointerAttribute attribute, Address address)                            \
  X(cuMemcpyAsync, Address to, Address from, std::size_t bytes, StreamHandle stream)                            \
  X(cuMemsetD8Async, Address to, unsigned char value, std::size_t bytes, StreamHandle stream)                   \
  X(cuStreamCreate, StreamHandle* stream, unsigned flags)                                                       \
  X(cuStreamDestroy, StreamHandle stream)                                                                       \
  X(cuStreamGetCtx, StreamHandle stream, ContextHandle* context)                                                \
  X(cuStreamIsCapturing, StreamHandle stream, int* capturing)                                                   \
  X(cuStreamSynchronize, StreamHandle stream)                                                                   \
  X(cuThreadExchangeStreamCaptureMode, CaptureMode* mode)                                                       \
  X(cuEventCreate, EventHandle* event, unsigned flags)                                                          \
  X(cuEventDestroy, EventHandle event)                                                                          \
  X(cuEventRecord, EventHandle event, StreamHandle stream)                                                      \
  X(cuEventSynchronize, EventHandle event)                                                                      \
  X(cuEventElapsedTime, float* milliseconds, EventHandle start, EventHandle end)                                \
  X(cuLibraryLoadData, LibraryHandle* library, const void* cubin, void* jit_options, void** jit_values,         \
    unsigned jit_count, void* options, void** values, unsigned count)                                           \
  X(cuLibraryUnload, LibraryHandle library)                                                                     \
  X(cuLibraryGetKernel, KernelHandle* kernel, LibraryHandle library, const char* name)                          \
  X(cuKernelGetFunction, void** function, KernelHandle kernel)                                                  \
  X(cuKernelSetAttribute, KernelAttribute attribute, int value, KernelHandle kernel, int device)                \
  X(cuTensorMapEncodeTiled, EncodedMap* map, MapElement element, unsigned rank, Address base,                   \
    const std::uint64_t* shape, const std::uint64_t* strides, const unsigned* box, const unsigned* steps,       \
    int interleave, MapSwizzle swizzle, MapPromotion promotion, int fill)                                       \
  X(cuLaunchKernel, KernelHandle kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned threads_x, \
    unsigned threads_y, unsigned threads_z, unsigned shared_bytes, StreamHandle stream, void** parameters,      \
    void** extra)

/// The one symbol that is looked up in the library, as `cuGetProcAddress_v2`.
using GetProcAddress = Status(const char* name, void** function, int version, std::uint64_t flags, int* found);

}  // namespace tegula::cuda

// The part of NVRTC's interface that Tegula uses, declared here so that building needs no CUDA toolkit.
#pragma once

#include <cstddef>

namespace tegula::cuda {

using ProgramHandle = void*;

/// X(name, parameters...). Each is a symbol of the library, and returns 0 on success.
#define TEGULA_NVRTC_FUNCTIONS(X)                                                                  \
  X(nvrtcVersion, int* major, int* minor)                                                          \
  X(nvrtcGetNumSupportedArchs, int* count)                                                         \
  X(nvrtcGetSupportedArchs, int* architectures)                                                    \
  X(nvrtcCreateProgram, ProgramHandle* program, const char* source, const char* name, int headers, \
    const char* const* header_texts, const char* const* header_names)                              \
  X(nvrtcDestroyProgram, ProgramHandle* program)                                                   \
  X(nvrtcCompileProgram, ProgramHandle program, int count, const char* const* options)             \
  X(nvrtcGetProgramLogSize, ProgramHandle program, std::size_t* size)                              \
  X(nvrtcGetProgramLog, ProgramHandle program, char* log)                                          \
  X(nvrtcGetPTXSize, ProgramHandle program, std::size_t* size)                                     \
  X(nvrtcGetPTX, ProgramHandle program, char* ptx)                                                 \
  X(nvrtcGetCUBINSize, ProgramHandle program, std::size_t* size)                                   \
  X(nvrtcGetCUBIN, ProgramHandle program, char* cubin)

}  // namespace tegula::cuda

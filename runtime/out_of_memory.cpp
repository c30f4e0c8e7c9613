// LLVM's containers abort when they cannot grow, and the library must never end the process. This has them throw as
// the standard ones do. It reaches only the library's own hidden copy of LLVM.
#include <llvm/Support/ErrorHandling.h>

#include <new>

/// No code refers to this, so CMakeLists.txt names it to the linker, which would otherwise leave the file out.
extern "C" const bool tegula_llvm_throws = [] {
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { throw std::bad_alloc(); });
  return true;
}();

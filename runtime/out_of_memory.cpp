// LLVM's containers abort when they cannot grow, and the library must never end the process. This has them throw as
// the standard ones do. It reaches only the library's own hidden copy of LLVM.
#include <llvm/Support/ErrorHandling.h>

#include <new>

namespace tegula {
namespace {

[[maybe_unused]] const bool installed = [] {
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { throw std::bad_alloc(); });
  return true;
}();

}  // namespace
}  // namespace tegula

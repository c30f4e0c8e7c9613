#include "runtime/store/settings.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/MathExtras.h>

#include <filesystem>

#include "runtime/environment.h"

namespace tegula::store {

namespace fs = std::filesystem;

std::string cache_folder() {
  std::error_code error;
  if (const fs::path chosen = environment("TEGULA_CACHE_DIR"); !chosen.empty()) {
    const fs::path absolute = fs::absolute(chosen, error);
    return error ? chosen : absolute;
  }
  // The XDG specification has a relative path ignored.
  if (const fs::path caches = environment("XDG_CACHE_HOME"); caches.is_absolute()) return caches / "tegula";
  // A service's home is often /nonexistent, which must stay so.
  const fs::path home = environment("HOME");
  return home.is_absolute() && fs::is_directory(home, error) ? home / ".cache/tegula" : "";
}

std::size_t max_cache_bytes() {
  const std::string_view text = environment("TEGULA_CACHE_MB");
  std::size_t megabytes = 1024;
  if (!text.empty() && llvm::StringRef(text).trim().getAsInteger(10, megabytes)) {
    fail("TEGULA_CACHE_MB must be a whole number of megabytes, or 0 for no cache, not '{}'", text);
  }
  return llvm::SaturatingMultiply(megabytes, std::size_t{1} << 20);
}

}  // namespace tegula::store

// The C functions for bundles.
#include <tegula/bundle.h>

#include "errors.h"

using namespace tegula;
using namespace tegula::c;

tegula_error* tegula_load_bundle(const char* path) {
  return guarded([&] { load_bundle(std::string(required(path, "path"))); });
}

tegula_error* tegula_load_bundle_bytes(const void* bytes, size_t size) {
  return guarded([&] { load_bundle(std::span(static_cast<const std::byte*>(required(bytes, "bytes")), size)); });
}

tegula_error* tegula_allow_compiling(int32_t allowed) {
  return guarded([&] { allow_compiling(allowed != 0); });
}

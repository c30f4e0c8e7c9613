// What the kernels demand of their arrays.
#pragma once

#include <tegula/array.h>
#include <tegula/error.h>

#include <string>

namespace tegula::kernels {

/// "int32[16, 288]".
inline std::string describe(const View& view) {
  std::string lengths;
  for (const std::int64_t length : view.shape()) lengths += (lengths.empty() ? "" : ", ") + std::to_string(length);
  return to_string(view.dtype()) + "[" + lengths + "]";
}

/// Refuses the view, saying what it must be, unless `suits` holds.
inline void require(bool suits, const char* must_be, const View& view) {
  if (!suits) throw Error(std::string(must_be) + ", but got " + describe(view));
}

inline bool overlap(const View& a, const View& b) {
  const auto begin = [](const View& view) { return reinterpret_cast<std::uintptr_t>(view.data()); };
  return a.device() == b.device() && begin(a) < begin(b) + b.bytes() && begin(b) < begin(a) + a.bytes();
}

}  // namespace tegula::kernels

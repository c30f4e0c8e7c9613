// What the kernels demand of their arrays.
#pragma once

#include <tegula/array.h>
#include <tegula/error.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <limits>
#include <optional>
#include <sstream>
#include <string>

namespace tegula::kernels {

/// "int32[16, 288]".
inline std::string describe(const View& view) {
  std::string lengths;
  for (const std::int64_t length : view.shape()) lengths += (lengths.empty() ? "" : ", ") + std::to_string(length);
  return to_string(view.dtype()) + "[" + lengths + "]";
}

/// "1e+300", where std::to_string would give every digit.
inline std::string describe(double number) { return (std::ostringstream() << number).str(); }

/// Refuses the view, saying what it must be, unless `suits` holds.
inline void require(bool suits, const char* must_be, const View& view) {
  if (!suits) throw Error(std::string(must_be) + ", but got " + describe(view));
}

inline bool overlap(const View& a, const View& b) {
  const auto begin = [](const View& view) { return reinterpret_cast<std::uintptr_t>(view.data()); };
  return a.device() == b.device() &&
         std::max(begin(a), begin(b)) < std::min(begin(a) + a.bytes(), begin(b) + b.bytes());
}

struct NamedView {
  const char* name;
  std::optional<View> view;
};

/// Refuses a view that differs from `model` in type or shape.
inline void require_like(const char* kernel, const NamedView& given, const NamedView& model) {
  if (!given.view) return;
  if (given.view->dtype() == model.view->dtype() && std::ranges::equal(given.view->shape(), model.view->shape()))
    return;
  throw Error(std::string(kernel) + ": " + given.name + " must have the type and shape of " + model.name + ", " +
              describe(*model.view) + ", but got " + describe(*given.view));
}

/// A kernel of several launches must refuse a mix of devices before the first has written anything.
inline void require_on(const char* kernel, const NamedView& model, std::initializer_list<NamedView> others) {
  for (const NamedView& other : others) {
    if (!other.view || other.view->size() == 0 || other.view->device() == model.view->device()) continue;
    throw Error(std::string(kernel) + ": " + other.name + " must be on " + to_string(model.view->device()) + " with " +
                model.name + ", not on " + to_string(other.view->device()));
  }
}

/// Refuses an output that overlaps an input or another output.
inline void require_apart(const char* kernel, std::initializer_list<NamedView> outputs,
                          std::initializer_list<NamedView> inputs) {
  for (const NamedView& output : outputs) {
    for (const auto& others : {inputs, outputs}) {
      for (const NamedView& other : others) {
        if (&other != &output && output.view && other.view && overlap(*output.view, *other.view))
          throw Error(std::string(kernel) + ": " + output.name + " must not overlap " + other.name);
      }
    }
  }
}

/// Refuses what cannot be labelled.
inline void require_images(const char* kernel, const NamedView& images) {
  const auto must = [&](bool suits, const char* what) {
    if (!suits) require(false, (std::string(kernel) + ": " + images.name + " must " + what).c_str(), *images.view);
  };
  const auto shape = images.view->shape();
  must(shape.size() == 2 || shape.size() == 3 || (shape.size() == 4 && shape[1] == 1),
       "be [H, W], [B, H, W] or [B, 1, H, W]");
  must(images.view->dtype().is_int(), "be integers or booleans");
  must(images.view->size() <= INT32_MAX, "have fewer than 2^31 pixels");
}

inline bool finite_in_fp32(double value) { return std::abs(value) <= std::numeric_limits<float>::max(); }

}  // namespace tegula::kernels

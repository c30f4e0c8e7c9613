// Dtypes, devices and tensors, from what C says of them and back. Each throws Error at nonsense.
#pragma once

#include <tegula/argument.h>
#include <tegula/array.h>
#include <tegula/c.h>

#include <optional>
#include <string_view>

namespace tegula::c {

DType read_dtype(std::uint32_t code);
Device read_device(std::int64_t number);
Argument read_pointer(const void* pointer, std::uint32_t dtype);

/// Makes Views. One reader allocates once, however many tensors it reads.
class TensorReader {
 public:
  TensorReader() { shape_.reserve(View::max_rank); }

  View operator()(const tegula_tensor* tensor, std::string_view name);
  /// Null gives nothing.
  std::optional<View> optional(const tegula_tensor* tensor, std::string_view name);
  /// For a tensor that need have no data yet.
  View layout(const tegula_tensor* tensor, std::string_view name);

 private:
  Shape shape_;
};

tegula_tensor write_tensor(const View& view);

}  // namespace tegula::c

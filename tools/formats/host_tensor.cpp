#include "tools/formats/host_tensor.h"

#include <cstdint>

#include "tools/formats/memory.h"

namespace tegula::tools {

HostTensor HostTensor::zeros(DType dtype, const Shape& shape) {
  std::size_t size = dtype.itemsize();
  for (const std::int64_t length : shape) size *= length;
  if (const auto shortage = memory_shortage(size)) fail("{} {} takes {}", dtype, spell(shape), *shortage);
  return {dtype, shape, Bytes(size)};
}

HostTensor HostTensor::copy_of(const View& view) {
  HostTensor copy = zeros(view.dtype(), Shape(view.shape().begin(), view.shape().end()));
  copy.view().copy_from(view);
  return copy;
}

HostTensor HostTensor::read(InputFile& file, DType dtype, const Shape& shape, std::string_view what) {
  HostTensor tensor{dtype, shape, file.read(checked_bytes(file, dtype, shape), what)};
  // True is not always 1: NumPy keeps the 255 of Pillow's two-level images.
  if (dtype.is_bool()) {
    for (std::uint8_t& byte : tensor.bytes) byte = byte != 0;
  }
  return tensor;
}

std::size_t checked_bytes(const InputFile& file, DType dtype, const Shape& shape) {
  constexpr std::size_t max_rank = 64;  // NumPy's and PyTorch's
  if (shape.size() > max_rank) file.refuse("claims {} dimensions, and the limit is {}", shape.size(), max_rank);
  std::int64_t size = dtype.itemsize();
  bool empty = false;
  for (const std::int64_t length : shape) {
    if (length == 0) {
      empty = true;
    } else if (length < 0 || __builtin_mul_overflow(size, length, &size)) {
      file.refuse("claims the impossible shape {}", spell(shape));
    }
  }
  return empty ? 0 : size;
}

std::string spell(const Shape& shape) { return sformat("[{}]", joined(shape)); }

}  // namespace tegula::tools

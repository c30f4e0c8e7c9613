#pragma once

#include <tegula/array.h>

#include <bit>
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "tools/formats/input_file.h"

namespace tegula::tools {

static_assert(std::endian::native == std::endian::little, "the formats take the host to be little-endian");

/// What the formats read and write: elements of any rank, in row-major order and the host's byte order.
struct HostTensor {
  static HostTensor zeros(DType dtype, const Shape& shape);
  /// A copy of a view on any device.
  static HostTensor copy_of(const View& view);
  /// The next elements of a file. `what` names them in an error.
  static HostTensor read(InputFile& file, DType dtype, const Shape& shape, std::string_view what);

  View view() const { return {bytes.data(), dtype, shape, Device::cpu()}; }

  /// The elements as T, which is as wide as the dtype.
  template <class T>
  std::span<T> as() {
    return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
  }
  template <class T>
  std::span<const T> as() const {
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }

  bool operator==(const HostTensor&) const = default;

  DType dtype;
  Shape shape;
  Bytes bytes;
};

/// Sees a tensor before its elements are read, so that it can refuse a large one at once.
using Preview = std::function<void(DType, const Shape&)>;

/// The bytes that a shape from a file's header takes. The file is refused if no array can have that shape.
std::size_t checked_bytes(const InputFile& file, DType dtype, const Shape& shape);

/// "[2, 3]".
std::string spell(const Shape& shape);

}  // namespace tegula::tools

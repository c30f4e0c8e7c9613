#include <tegula/array.h>

#include <cstring>

#include "dsl/support/format.h"
#include "runtime/cpu/heap.h"
#include "runtime/cuda/context.h"

namespace tegula {

View::View(const void* data, DType dtype, const Shape& shape, Device device)
    : data_(const_cast<void*>(data)), dtype_(dtype), device_(device), rank_(shape.size()) {
  if (dtype.is_ptr()) fail("an array cannot hold {}: keep addresses as int64", dtype);
  if (shape.size() > max_rank)
    fail("an array has at most {} dimensions, but the shape is [{}]", max_rank, joined(shape));
  std::int64_t total = dtype.itemsize();
  for (const std::int64_t length : shape) {
    if (length < 0) fail("the shape [{}] has a negative length", joined(shape));
    if (__builtin_mul_overflow(total, length, &total)) fail("the shape [{}] is too large", joined(shape));
  }
  std::copy(shape.begin(), shape.end(), shape_.begin());
}

View View::slice(std::int64_t first, std::int64_t count) const {
  if (first < 0 || count < 0 || first > size() || count > size() - first) {
    fail("cannot slice {} elements from index {} of an array of {}", count, first, size());
  }
  View part = *this;
  part.data_ = static_cast<char*>(data_) + first * dtype_.itemsize();
  part.rank_ = 1;
  part.shape_[0] = count;
  return part;
}

View View::reshape(const Shape& shape) const {
  const View reshaped(data_, dtype_, shape, device_);
  if (reshaped.size() != size()) fail("cannot reshape {} elements to [{}]", size(), joined(shape));
  return reshaped;
}

View View::reinterpret(DType dtype) const {
  if (dtype.is_ptr() || bytes() % dtype.itemsize() != 0) fail("cannot read {} bytes as elements of {}", bytes(), dtype);
  View other = slice(0, 0);
  other.dtype_ = dtype;
  other.shape_[0] = static_cast<std::int64_t>(bytes()) / dtype.itemsize();
  return other;
}

void View::copy_from(const View& source) const {
  if (source.dtype_ != dtype_ || source.size() != size()) {
    fail("cannot copy {} elements of {} to {} elements of {}", source.size(), source.dtype_, size(), dtype_);
  }
  if (size() == 0) return;
  if (device_.is_cpu() && source.device_.is_cpu()) {
    std::memmove(data_, source.data_, bytes());
    return;
  }
  const cuda::ScopedContext context((source.device_.is_cpu() ? device_ : source.device_).index());
  const cuda::Driver& api = cuda::driver();
  cuda::check(api.cuMemcpyAsync(cuda::address_of(data_), cuda::address_of(source.data_), bytes(), nullptr), "copying");
  cuda::check(api.cuStreamSynchronize(nullptr), "copying");
}

Array::Array(DType dtype, const Shape& shape, Device device) : View(nullptr, dtype, shape, device) {
  if (size() == 0) return;
  if (device.is_cpu()) {
    memory_ = cpu::allocate(bytes());
  } else {
    const cuda::ScopedContext context(device.index());
    memory_ = cuda::allocate(bytes());
  }
  View::operator=(View(memory_.get(), dtype, shape, device));
}

Array::Array(const View& source, Device device)
    : Array(source.dtype(), Shape(source.shape().begin(), source.shape().end()), device) {
  copy_from(source);
}

Array Array::zeros(DType dtype, const Shape& shape, Device device) {
  Array array(dtype, shape, device);
  if (array.size() == 0) return array;
  if (device.is_cpu()) {
    std::memset(array.data(), 0, array.bytes());
  } else {
    const cuda::ScopedContext context(device.index());
    cuda::check(cuda::driver().cuMemsetD8Async(cuda::address_of(array.data()), 0, array.bytes(), nullptr), "clearing");
    cuda::check(cuda::driver().cuStreamSynchronize(nullptr), "clearing");
  }
  return array;
}

Array Array::adopt(const View& view, std::shared_ptr<void> owner) {
  Array array;
  array.View::operator=(view);
  array.memory_ = std::move(owner);
  return array;
}

}  // namespace tegula

// Memory that kernels read and write: views of it, and arrays that own it.
#pragma once

#include <tegula/device.h>
#include <tegula/dtype.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <ranges>
#include <span>
#include <vector>

#pragma GCC visibility push(default)
namespace tegula {

/// Elements that lie one after another in row-major order, in memory that something else owns.
class View {
 public:
  /// The most dimensions that a view may have.
  static constexpr int max_rank = 8;

  /// No elements.
  View() = default;
  /// Elements of any type and shape, from `data` on.
  View(const void* data, DType dtype, const Shape& shape, Device device);
  /// `size` elements, such as those of a cudaMalloc.
  template <Element T>
  View(T* data, std::size_t size, Device device)
      : data_(const_cast<std::remove_cv_t<T>*>(data)),
        dtype_(dtype_of<T>),
        device_(device),
        shape_{static_cast<std::int64_t>(size)} {}
  /// A vector, span or array in host memory, for the CPU.
  template <std::ranges::contiguous_range R>
  requires Element<std::ranges::range_value_t<R>>
  explicit View(R&& host) : View(std::ranges::data(host), std::ranges::size(host), Device::cpu()) {}

  /// The first element's address, on the view's device.
  void* data() const { return data_; }
  DType dtype() const { return dtype_; }
  Device device() const { return device_; }
  /// The span lasts as long as this object.
  std::span<const std::int64_t> shape() const { return {shape_.data(), rank_}; }
  /// How many elements there are, and how many bytes they take.
  std::int64_t size() const {
    std::int64_t product = 1;
    for (const std::int64_t length : shape()) product *= length;
    return product;
  }
  std::size_t bytes() const { return static_cast<std::size_t>(size()) * dtype_.itemsize(); }

  /// `count` elements from `first` on, in one dimension.
  View slice(std::int64_t first, std::int64_t count) const;
  /// The same elements in another shape.
  View reshape(const Shape& shape) const;
  /// The same bytes as elements of another type, in one dimension.
  View reinterpret(DType dtype) const;

  /// Copies the elements of a view of the same dtype and size, on any device, and waits for the copy.
  void copy_from(const View& source) const;

  /// The elements on the host, once the launches on Tegula's streams and the default one are done.
  template <Element T>
  std::vector<T> to_vector() const {
    if constexpr (std::same_as<T, bool>) {
      std::vector<std::uint8_t> bytes(size());
      View(bytes.data(), int1, {size()}, Device::cpu()).copy_from(*this);
      return {bytes.begin(), bytes.end()};
    } else {
      std::vector<T> host(size());
      View(host).copy_from(*this);
      return host;
    }
  }

 private:
  void* data_ = nullptr;
  DType dtype_ = uint8;
  Device device_ = Device::cpu();
  std::size_t rank_ = 1;
  std::array<std::int64_t, max_rank> shape_{};
};

/// A View that owns its memory. Copies share it.
class Array : public View {
 public:
  /// No elements.
  Array() = default;
  /// Elements that are not initialised.
  Array(DType dtype, const Shape& shape, Device device = Device::automatic());
  /// A copy of a view's elements.
  explicit Array(const View& source, Device device = Device::automatic());
  /// A copy of a vector's elements.
  template <Element T>
  explicit Array(const std::vector<T>& host, Device device = Device::automatic())
      : Array(dtype_of<T>, {std::ssize(host)}, device) {
    if constexpr (std::same_as<T, bool>) {
      const std::vector<std::uint8_t> bytes(host.begin(), host.end());
      reinterpret(uint8).copy_from(View(bytes));
    } else {
      copy_from(View(host));
    }
  }

  /// Elements that are all zero.
  static Array zeros(DType dtype, const Shape& shape, Device device = Device::automatic());
  /// A view's own elements, which last as long as `owner`.
  static Array adopt(const View& view, std::shared_ptr<void> owner);

 private:
  std::shared_ptr<void> memory_;
};

}  // namespace tegula
#pragma GCC visibility pop

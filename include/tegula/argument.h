// What a launch is given, and how heuristics and grid functions see it.
#pragma once

#include <tegula/array.h>
#include <tegula/const.h>
#include <tegula/device.h>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#pragma GCC visibility push(default)
namespace tegula {

class Argument;

namespace detail {
/// A number's bits: an integer extended by its sign, or a float as a double.
inline std::uint64_t bits_of(const Argument& number);

/// A launch's names, and the value of each that has one.
struct Slots {
  std::span<const std::string> names;
  std::span<const Argument* const> values;
};
}  // namespace detail

/// One value given to a launch. It refers to strings, shapes and tuples without copying them, so it lasts only for the
/// call.
class Argument {
 public:
  /// What an argument is. Later releases may add kinds.
  enum class Kind : std::uint8_t { none, number, pointer, dtype, string, expression, tuple, stream, device };

  /// None, as are the next three.
  Argument() = default;
  Argument(None) {}
  Argument(std::nullptr_t) {}
  Argument(std::nullopt_t) {}
  /// `float` and `double` give fp32, and an integer the type of its own width and sign, except that `size_t` is int64.
  template <Number T>
  Argument(T number) : kind_(Kind::number), dtype_(dtype_of<T>) {
    if constexpr (std::floating_point<T>) {
      dtype_ = float32;
      bits_ = std::bit_cast<std::uint64_t>(static_cast<double>(number));
    } else {
      bits_ = static_cast<std::uint64_t>(number);
      if (dtype_ == uint64 && bits_ <= INT64_MAX) dtype_ = int64;
    }
  }
  /// A pointer that knows its device, length and shape.
  Argument(const View& view)
      : kind_(Kind::pointer),
        dtype_(view.dtype().pointer()),
        device_(view.device()),
        data_(view.data()),
        bits_(view.bytes()),
        shape_(view.shape()) {}
  /// A raw pointer into the memory of the device that runs the launch.
  template <Element T>
  Argument(T* pointer) : kind_(Kind::pointer), dtype_(dtype_of<T>.pointer()), data_(pointer) {}
  /// A dtype, a string or an Expression, for a compile-time parameter.
  Argument(DType dtype) : kind_(Kind::dtype), dtype_(dtype) {}
  Argument(std::string_view text) : kind_(Kind::string), data_(text.data()), bits_(text.size()) {}
  Argument(const char* text) : Argument(std::string_view(text)) {}
  Argument(const std::string& text) : Argument(std::string_view(text)) {}
  Argument(const Expression& expression) : Argument(expression.text) { kind_ = Kind::expression; }
  /// For the option `stream`: a Stream, a cudaStream_t or a CUstream.
  Argument(const Stream& stream) : kind_(Kind::stream), data_(stream.handle()) {}
  template <class Handle>
  requires(!Element<Handle>) Argument(Handle* stream) : Argument(Stream(stream)) {}
  /// For the option `device`.
  Argument(Device device) : kind_(Kind::device), device_(device) {}
  /// What the Const holds. An integer is int32 if it fits.
  template <std::same_as<Const> T>
  Argument(const T& value) : Argument(from(value)) {}
  /// Its value, or None.
  template <class T>
  Argument(const std::optional<T>& value) : Argument(value ? Argument(*value) : Argument()) {}
  /// A tuple.
  template <class T>
  Argument(const std::vector<T>& items)
      : kind_(Kind::tuple), data_(&items), bits_(items.size()), item_([](const void* tuple, std::size_t i) {
          return Argument((*static_cast<const std::vector<T>*>(tuple))[i]);
        }) {}

  Kind kind() const { return kind_; }
  bool is_none() const { return kind_ == Kind::none; }
  /// The type that a number or a pointer has in the kernel.
  DType dtype() const { return dtype_; }
  /// Where a pointer points, or a stream's handle.
  void* data() const { return const_cast<void*>(data_); }
  /// The device of a view. A raw pointer has none.
  std::optional<Device> device() const { return device_; }
  /// A view's elements, a string's characters or a tuple's items.
  std::size_t size() const { return kind_ == Kind::pointer ? bits_ / dtype_.element_ty().itemsize() : bits_; }
  /// A view's shape.
  std::span<const std::int64_t> shape() const { return shape_; }
  /// An item of a tuple.
  Argument item(std::size_t index) const;

  /// The value of anything but a pointer. `value().as<double>()` reads a float.
  Const value() const;
  /// An integer or a boolean takes part in arithmetic as it is.
  operator std::int64_t() const;

 private:
  friend std::uint64_t detail::bits_of(const Argument& number);
  friend Argument scalar(const Const& value, DType dtype);
  static Argument from(const Const& value);

  Kind kind_ = Kind::none;
  DType dtype_;
  std::optional<Device> device_;
  const void* data_ = nullptr;
  std::uint64_t bits_ = 0;  // a number (floats as double), or a length
  std::span<const std::int64_t> shape_;
  Argument (*item_)(const void*, std::size_t) = nullptr;
};

inline std::uint64_t detail::bits_of(const Argument& number) { return number.bits_; }

/// A number that has the given type in the kernel. Throws Error if an integer type cannot hold it.
Argument scalar(const Const& value, DType dtype);

/// An argument with its name, as `"n"_a = 4` gives it. One with an empty name goes by position.
struct NamedArgument {
  std::string_view name;
  Argument value;
};

/// A launch's arguments and its config's values by name, as heuristics and grid functions see them.
/// They last only for that call.
class Arguments {
 public:
  explicit Arguments(detail::Slots slots) : names_(slots.names), values_(slots.values) {}

  /// Throws Error if nothing has that name.
  const Argument& operator[](std::string_view name) const;
  /// Null if nothing has that name, or if it has no value yet.
  const Argument* find(std::string_view name) const;

 private:
  std::span<const std::string> names_;
  std::span<const Argument* const> values_;
};

namespace detail {
struct Name {
  NamedArgument operator=(const Argument& value) const {  // NOLINT(misc-unconventional-assign-operator)
    return {name, value};
  }

  std::string_view name;
};
}  // namespace detail

namespace literals {
/// `"BLOCK"_a = 1024` gives an argument by name.
constexpr detail::Name operator""_a(const char* name, std::size_t size) { return {{name, size}}; }
}  // namespace literals

}  // namespace tegula
#pragma GCC visibility pop

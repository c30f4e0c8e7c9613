// The types of elements, in kernels and on the host.
#pragma once

#include <tegula/error.h>

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <type_traits>
#include <vector>

#pragma GCC visibility push(default)
namespace tegula {

namespace detail {
enum class NumberKind : std::uint8_t { boolean, signed_integer, unsigned_integer, ieee_float, brain_float, e4m3, e5m2 };
}  // namespace detail

/// The type of one element: a boolean, an integer, a float, or a pointer to one of those.
class DType {
  using Kind = detail::NumberKind;

 public:
  /// `int1`.
  constexpr DType() = default;
  constexpr DType(detail::NumberKind kind, int bits, bool pointer = false)
      : kind_(kind), bits_(static_cast<std::uint8_t>(bits)), pointer_(pointer) {}

  /// Triton's questions of a type. A pointer is none of the other kinds.
  constexpr bool is_ptr() const { return pointer_; }
  constexpr bool is_bool() const { return is(Kind::boolean); }
  constexpr bool is_int_signed() const { return is(Kind::signed_integer); }
  /// As in Triton, a boolean is an unsigned integer of one bit.
  constexpr bool is_int_unsigned() const { return is(Kind::unsigned_integer) || is_bool(); }
  constexpr bool is_int() const { return is_int_signed() || is_int_unsigned(); }
  constexpr bool is_floating() const { return is(Kind::ieee_float) || is(Kind::brain_float) || is_fp8(); }
  constexpr bool is_fp8() const { return is(Kind::e4m3) || is(Kind::e5m2); }

  /// Bits of a value: 1 for a boolean, and 64 for a pointer.
  constexpr int primitive_bitwidth() const { return pointer_ ? 64 : bits_; }
  /// Bytes in memory. A boolean takes one.
  constexpr int itemsize() const { return (primitive_bitwidth() + 7) / 8; }
  /// What a pointer points to. Any other type gives itself.
  constexpr DType element_ty() const { return {kind_, bits_}; }
  /// The type of a pointer to this one, as `tl::pointer_type` gives it.
  constexpr DType pointer() const { return {kind_, bits_, true}; }

  friend constexpr bool operator==(DType, DType) = default;

 private:
  constexpr bool is(Kind kind) const { return !pointer_ && kind_ == kind; }

  Kind kind_ = Kind::boolean;
  std::uint8_t bits_ = 1;
  bool pointer_ = false;
};

/// Triton's name for the type, such as "fp32", "uint8" or "*bf16".
std::string to_string(DType dtype);

/// The lengths of a block's or an array's dimensions. A scalar has none.
using Shape = std::vector<std::int64_t>;

/// Triton's dtypes, which are also in `tl`. `int1` is the boolean, and `float8e4nv` and `float8e5` are e4m3 and e5m2.
inline namespace dtypes {
inline constexpr DType int1{detail::NumberKind::boolean, 1};
inline constexpr DType int8{detail::NumberKind::signed_integer, 8};
inline constexpr DType int16{detail::NumberKind::signed_integer, 16};
inline constexpr DType int32{detail::NumberKind::signed_integer, 32};
inline constexpr DType int64{detail::NumberKind::signed_integer, 64};
inline constexpr DType uint8{detail::NumberKind::unsigned_integer, 8};
inline constexpr DType uint16{detail::NumberKind::unsigned_integer, 16};
inline constexpr DType uint32{detail::NumberKind::unsigned_integer, 32};
inline constexpr DType uint64{detail::NumberKind::unsigned_integer, 64};
inline constexpr DType float8e4nv{detail::NumberKind::e4m3, 8};
inline constexpr DType float8e5{detail::NumberKind::e5m2, 8};
inline constexpr DType float16{detail::NumberKind::ieee_float, 16};
inline constexpr DType bfloat16{detail::NumberKind::brain_float, 16};
inline constexpr DType float32{detail::NumberKind::ieee_float, 32};
inline constexpr DType float64{detail::NumberKind::ieee_float, 64};
}  // namespace dtypes

namespace detail {
template <NumberKind KIND, class Bits>
struct NarrowFloat {
  static constexpr DType dtype{KIND, 8 * sizeof(Bits)};

  NarrowFloat() = default;
  explicit NarrowFloat(double value);
  operator float() const;

  Bits bits = 0;
};
}  // namespace detail

/// The host's floats of fewer than 32 bits. `Float16(1.5)` rounds to nearest even, and an fp8 saturates. Each converts
/// to `float`, and holds its encoding in `bits`.
using Float16 = detail::NarrowFloat<detail::NumberKind::ieee_float, std::uint16_t>;
using BFloat16 = detail::NarrowFloat<detail::NumberKind::brain_float, std::uint16_t>;
using Float8E4 = detail::NarrowFloat<detail::NumberKind::e4m3, std::uint8_t>;
using Float8E5 = detail::NarrowFloat<detail::NumberKind::e5m2, std::uint8_t>;

/// A C++ number that a kernel can hold.
template <class T>
concept Number = std::is_arithmetic_v<T> && sizeof(T) <= 8;

/// A C++ type that has a DType.
template <class T>
concept Element =
    Number<T> || std::same_as<std::remove_cv_t<T>, Float16> || std::same_as<std::remove_cv_t<T>, BFloat16> ||
    std::same_as<std::remove_cv_t<T>, Float8E4> || std::same_as<std::remove_cv_t<T>, Float8E5>;

/// The DType of a C++ type.
template <Element T>
inline constexpr DType dtype_of = [] {
  if constexpr (Number<T>) {
    if (std::same_as<std::remove_cv_t<T>, bool>) return int1;
    if (std::floating_point<T>) return DType(detail::NumberKind::ieee_float, 8 * sizeof(T));
    using Kind = detail::NumberKind;
    return DType(std::is_signed_v<T> ? Kind::signed_integer : Kind::unsigned_integer, 8 * sizeof(T));
  } else {
    return T::dtype;
  }
}();

namespace language {
using namespace dtypes;
using tegula::DType;
using tegula::Shape;

/// The type of a pointer to `element`.
constexpr DType pointer_type(DType element) { return element.pointer(); }

/// The integer type of 1, 8, 16, 32 or 64 bits. That of one bit is `int1`, whatever the sign.
constexpr DType get_int_dtype(int bitwidth, bool is_signed) {
  if (bitwidth == 1) return int1;
  for (const DType dtype : {int8, int16, int32, int64, uint8, uint16, uint32, uint64}) {
    if (dtype.primitive_bitwidth() == bitwidth && dtype.is_int_signed() == is_signed) return dtype;
  }
  throw Error("get_int_dtype: no integer type has " + std::to_string(bitwidth) + " bits");
}
}  // namespace language

}  // namespace tegula
#pragma GCC visibility pop

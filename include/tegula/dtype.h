#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#pragma GCC visibility push(default)
namespace tegula {

/// The type of one element: a boolean, an integer, a float, or a pointer to one of those.
class DType {
 public:
  enum class Kind : std::uint8_t { boolean, signed_integer, unsigned_integer, ieee_float, brain_float, e4m3, e5m2 };

  constexpr DType() = default;
  constexpr DType(Kind kind, int bits, bool pointer = false)
      : kind_(kind), bits_(static_cast<std::uint8_t>(bits)), pointer_(pointer) {}

  constexpr bool is_ptr() const { return pointer_; }
  constexpr bool is_bool() const { return is(Kind::boolean); }
  constexpr bool is_int_signed() const { return is(Kind::signed_integer); }
  /// As in Triton, a boolean is an unsigned integer of one bit.
  constexpr bool is_int_unsigned() const { return is(Kind::unsigned_integer) || is_bool(); }
  constexpr bool is_int() const { return is_int_signed() || is_int_unsigned(); }
  constexpr bool is_floating() const { return is(Kind::ieee_float) || is(Kind::brain_float) || is_fp8(); }
  constexpr bool is_fp8() const { return is(Kind::e4m3) || is(Kind::e5m2); }

  constexpr int primitive_bitwidth() const { return pointer_ ? 64 : bits_; }
  /// Bytes in memory. A boolean takes one.
  constexpr int itemsize() const { return (primitive_bitwidth() + 7) / 8; }
  /// What a pointer points to. Any other type gives itself.
  constexpr DType element_ty() const { return {kind_, bits_}; }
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

inline namespace dtypes {
inline constexpr DType int1{DType::Kind::boolean, 1};
inline constexpr DType int8{DType::Kind::signed_integer, 8};
inline constexpr DType int16{DType::Kind::signed_integer, 16};
inline constexpr DType int32{DType::Kind::signed_integer, 32};
inline constexpr DType int64{DType::Kind::signed_integer, 64};
inline constexpr DType uint8{DType::Kind::unsigned_integer, 8};
inline constexpr DType uint16{DType::Kind::unsigned_integer, 16};
inline constexpr DType uint32{DType::Kind::unsigned_integer, 32};
inline constexpr DType uint64{DType::Kind::unsigned_integer, 64};
inline constexpr DType float8e4nv{DType::Kind::e4m3, 8};
inline constexpr DType float8e5{DType::Kind::e5m2, 8};
inline constexpr DType float16{DType::Kind::ieee_float, 16};
inline constexpr DType bfloat16{DType::Kind::brain_float, 16};
inline constexpr DType float32{DType::Kind::ieee_float, 32};
inline constexpr DType float64{DType::Kind::ieee_float, 64};
}  // namespace dtypes

/// A float of fewer than 32 bits on the host. Making one rounds to nearest even, and an fp8 saturates.
template <DType::Kind KIND, class Bits>
struct NarrowFloat {
  static constexpr DType dtype{KIND, 8 * sizeof(Bits)};

  NarrowFloat() = default;
  explicit NarrowFloat(double value);
  operator float() const;

  Bits bits = 0;
};

using Float16 = NarrowFloat<DType::Kind::ieee_float, std::uint16_t>;
using BFloat16 = NarrowFloat<DType::Kind::brain_float, std::uint16_t>;
using Float8E4 = NarrowFloat<DType::Kind::e4m3, std::uint8_t>;
using Float8E5 = NarrowFloat<DType::Kind::e5m2, std::uint8_t>;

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
    if (std::floating_point<T>) return DType(DType::Kind::ieee_float, 8 * sizeof(T));
    return DType(std::is_signed_v<T> ? DType::Kind::signed_integer : DType::Kind::unsigned_integer, 8 * sizeof(T));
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
}  // namespace language

}  // namespace tegula
#pragma GCC visibility pop

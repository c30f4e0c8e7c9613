#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

namespace tegula {

/// The type of one element: a boolean, an integer, a float, or a pointer to one of those.
class DType {
 public:
  enum class Kind : std::uint8_t { boolean, signed_integer, unsigned_integer, ieee_float, brain_float };

  constexpr DType() = default;
  constexpr DType(Kind kind, int bits, bool pointer = false)
      : kind_(kind), bits_(static_cast<std::uint8_t>(bits)), pointer_(pointer) {}

  constexpr bool is_ptr() const { return pointer_; }
  constexpr bool is_bool() const { return is(Kind::boolean); }
  constexpr bool is_int_signed() const { return is(Kind::signed_integer); }
  /// As in Triton, a boolean is an unsigned integer of one bit.
  constexpr bool is_int_unsigned() const { return is(Kind::unsigned_integer) || is_bool(); }
  constexpr bool is_int() const { return is_int_signed() || is_int_unsigned(); }
  constexpr bool is_floating() const { return is(Kind::ieee_float) || is(Kind::brain_float); }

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
inline constexpr DType float16{DType::Kind::ieee_float, 16};
inline constexpr DType bfloat16{DType::Kind::brain_float, 16};
inline constexpr DType float32{DType::Kind::ieee_float, 32};
inline constexpr DType float64{DType::Kind::ieee_float, 64};
}  // namespace dtypes

/// An fp16 number on the host. Making one rounds to nearest even.
struct Float16 {
  Float16() = default;
  explicit Float16(double value);
  operator float() const;

  std::uint16_t bits = 0;
};

/// A bf16 number on the host. Making one rounds to nearest even.
struct BFloat16 {
  BFloat16() = default;
  explicit BFloat16(double value);
  operator float() const;

  std::uint16_t bits = 0;
};

/// A C++ number that a kernel can hold.
template <class T>
concept Number = std::is_arithmetic_v<T> && sizeof(T) <= 8;

/// A C++ type that has a DType.
template <class T>
concept Element =
    Number<T> || std::same_as<std::remove_cv_t<T>, Float16> || std::same_as<std::remove_cv_t<T>, BFloat16>;

/// The DType of a C++ type.
template <Element T>
inline constexpr DType dtype_of = [] {
  using Plain = std::remove_cv_t<T>;
  constexpr int bits = 8 * sizeof(T);
  if (std::same_as<Plain, bool>) return int1;
  if (std::same_as<Plain, BFloat16>) return bfloat16;
  if (!std::integral<Plain>) return DType(DType::Kind::ieee_float, bits);
  return DType(std::is_signed_v<Plain> ? DType::Kind::signed_integer : DType::Kind::unsigned_integer, bits);
}();

namespace language {
using namespace dtypes;
using tegula::DType;
using tegula::Shape;

/// The type of a pointer to `element`.
constexpr DType pointer_type(DType element) { return element.pointer(); }
}  // namespace language

}  // namespace tegula

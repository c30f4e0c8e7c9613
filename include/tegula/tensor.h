// The values of a kernel, and their operators.
#pragma once

#include <tegula/const.h>
#include <tegula/dtype.h>
#include <tegula/error.h>

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#pragma GCC visibility push(default)
namespace tegula {

namespace detail {
class Trace;

struct All {};

/// One subscript of a Tensor: `tl::all` keeps a dimension and `tl::none` adds one of length 1.
struct Subscript {
  Subscript(All, Location at = Location::current()) : adds_dimension(false), location(at) {}
  Subscript(None, Location at = Location::current()) : adds_dimension(true), location(at) {}

  bool adds_dimension;
  Location location;
};
}  // namespace detail

/// The options of `Tensor::to` and `tl::cast`.
struct CastOptions {
  /// "rtne" (the default) or "rtz", for a float that is narrowed.
  std::string_view fp_downcast_rounding{};
  /// Keeps the bits instead of the value.
  bool bitcast = false;
};

/// A variable of a kernel that holds a run-time scalar or block. Its dtype and shape are known while tracing.
/// It has no conversion to bool: branch on it with TL_IF.
class Tensor {
 public:
  /// An unset variable, to be assigned before it is read.
  Tensor();
  /// What a parameter holds if the caller passed None.
  Tensor(None);
  /// A run-time scalar of the literal's own type.
  Tensor(const Const& literal, Location at = Location::current());
  template <Number T>
  Tensor(T literal, Location at = Location::current()) : Tensor(Const(literal), at) {}

  /// A copy is another variable with the same value, and costs nothing at run time.
  Tensor(const Tensor& other);
  Tensor& operator=(const Tensor& other);
  ~Tensor();

  /// The elements' type, the dimensions, and how many elements there are.
  DType dtype(Location at = Location::current()) const;
  Shape shape(Location at = Location::current()) const;
  std::int64_t numel(Location at = Location::current()) const;

  /// Whether the caller passed None for this parameter.
  bool operator==(None) const;
  bool operator!=(None none) const { return !(*this == none); }

  /// The elements converted to another type.
  Tensor to(DType dtype, const CastOptions& options = {}, Location at = Location::current()) const;

  /// `a(tl::all, tl::none)` is Python's `a[:, None]`.
  template <std::convertible_to<detail::Subscript>... Rest>
  Tensor operator()(detail::Subscript first, Rest... rest) const {
    return subscript({first, rest...});
  }

 private:
  friend class detail::Trace;

  Tensor subscript(std::initializer_list<detail::Subscript> subscripts) const;

  std::uint64_t trace_ = 0;
  std::uint32_t variable_ = 0;
};

/// What an operation takes: a Tensor or a weakly typed literal, with the line that it stands on.
/// A helper of your own may take one too. It refers to the Tensor, so use it for parameters only.
class Operand {
 public:
  Operand(const Tensor& tensor, Location at = Location::current()) : tensor_(&tensor), location_(at) {}
  Operand(None, Location at = Location::current()) : location_(at) {}
  template <class T>
  requires Number<T> || std::same_as<T, Const> Operand(const T& literal, Location at = Location::current())
      : literal_(literal), location_(at) {}

  /// Whether it is a host value, None included, and not a Tensor.
  bool is_literal() const { return tensor_ == nullptr; }
  bool is_none() const { return tensor_ ? *tensor_ == None{} : literal_.is_none(); }
  /// That host value.
  const Const& literal() const { return literal_; }
  /// The Tensor, or the literal as a scalar of its own type.
  Tensor tensor() const { return tensor_ ? *tensor_ : Tensor(literal_, location_); }
  /// The line that it stands on.
  Location location() const { return location_; }

 private:
  const Tensor* tensor_ = nullptr;
  Const literal_;
  Location location_;
};

/// Element by element, with Triton's promotion and broadcasting. Integers wrap, and a pointer counts in elements.
Tensor operator+(const Operand& a, const Operand& b);
Tensor operator-(const Operand& a, const Operand& b);
Tensor operator*(const Operand& a, const Operand& b);
/// Between integers it truncates, as C++ does. `tl::true_divide` always gives a float.
Tensor operator/(const Operand& a, const Operand& b);
/// The remainder has the sign of a.
Tensor operator%(const Operand& a, const Operand& b);
/// Bitwise, on integers. `>>` keeps the sign of a signed one.
Tensor operator&(const Operand& a, const Operand& b);
Tensor operator|(const Operand& a, const Operand& b);
Tensor operator^(const Operand& a, const Operand& b);
Tensor operator<<(const Operand& a, const Operand& b);
Tensor operator>>(const Operand& a, const Operand& b);
/// Comparisons give `int1`.
Tensor operator==(const Operand& a, const Operand& b);
Tensor operator!=(const Operand& a, const Operand& b);
Tensor operator<(const Operand& a, const Operand& b);
Tensor operator<=(const Operand& a, const Operand& b);
Tensor operator>(const Operand& a, const Operand& b);
Tensor operator>=(const Operand& a, const Operand& b);
/// Both sides are always evaluated.
Tensor operator&&(const Operand& a, const Operand& b);
Tensor operator||(const Operand& a, const Operand& b);
/// Negation, and the bitwise and the logical not.
Tensor operator-(const Operand& x);
Tensor operator~(const Operand& x);
Tensor operator!(const Operand& x);

/// `a += b` is `a = a + b`, so it may change a's dtype and shape.
inline Tensor& operator+=(Tensor& a, const Operand& b) { return a = Operand(a, b.location()) + b; }
inline Tensor& operator-=(Tensor& a, const Operand& b) { return a = Operand(a, b.location()) - b; }
inline Tensor& operator*=(Tensor& a, const Operand& b) { return a = Operand(a, b.location()) * b; }
inline Tensor& operator/=(Tensor& a, const Operand& b) { return a = Operand(a, b.location()) / b; }
inline Tensor& operator%=(Tensor& a, const Operand& b) { return a = Operand(a, b.location()) % b; }
inline Tensor& operator&=(Tensor& a, const Operand& b) { return a = Operand(a, b.location()) & b; }
inline Tensor& operator|=(Tensor& a, const Operand& b) { return a = Operand(a, b.location()) | b; }
inline Tensor& operator^=(Tensor& a, const Operand& b) { return a = Operand(a, b.location()) ^ b; }
inline Tensor& operator<<=(Tensor& a, const Operand& b) { return a = Operand(a, b.location()) << b; }
inline Tensor& operator>>=(Tensor& a, const Operand& b) { return a = Operand(a, b.location()) >> b; }

namespace language {
using tegula::Tensor;

/// Python's `:` in a subscript.
inline constexpr detail::All all;
}  // namespace language

}  // namespace tegula
#pragma GCC visibility pop

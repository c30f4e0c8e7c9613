#pragma once

#include <tegula/const.h>
#include <tegula/dtype.h>
#include <tegula/error.h>

#include <cstdint>
#include <initializer_list>
#include <string_view>

#pragma GCC visibility push(default)
namespace tegula {

class Operand;
class Trace;

/// The type of `tl::all`, Python's `:`.
struct All {};

/// One subscript of a Tensor: `tl::all` keeps a dimension and `tl::none` adds one of length 1.
struct Subscript {
  Subscript(All, Location at = Location::current()) : adds_dimension(false), location(at) {}
  Subscript(None, Location at = Location::current()) : adds_dimension(true), location(at) {}

  bool adds_dimension;
  Location location;
};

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
  Tensor(None);
  /// A run-time scalar of the literal's own type.
  Tensor(const Const& literal, Location at = Location::current());
  template <Number T>
  Tensor(T literal, Location at = Location::current()) : Tensor(Const(literal), at) {}

  Tensor(const Tensor& other);
  Tensor& operator=(const Tensor& other);
  ~Tensor();

  DType dtype(Location at = Location::current()) const;
  Shape shape(Location at = Location::current()) const;
  std::int64_t numel(Location at = Location::current()) const;

  /// Whether the caller passed None for this parameter.
  bool operator==(None) const;
  bool operator!=(None none) const { return !(*this == none); }

  Tensor to(DType dtype, const CastOptions& options = {}, Location at = Location::current()) const;

  /// `a(tl::all, tl::none)` is Python's `a[:, None]`.
  template <std::convertible_to<Subscript>... Rest>
  Tensor operator()(Subscript first, Rest... rest) const {
    return subscript({first, rest...});
  }

 private:
  friend class Trace;

  Tensor subscript(std::initializer_list<Subscript> subscripts) const;

  std::uint64_t trace_ = 0;
  std::uint32_t variable_ = 0;
};

/// What an operation takes: a Tensor or a weakly typed literal, with the line that it stands on.
/// It refers to the Tensor, so use it for parameters only.
class Operand {
 public:
  Operand(const Tensor& tensor, Location at = Location::current()) : tensor_(&tensor), location_(at) {}
  Operand(None, Location at = Location::current()) : location_(at) {}
  template <class T>
  requires Number<T> || std::same_as<T, Const> Operand(const T& literal, Location at = Location::current())
      : literal_(literal), location_(at) {}

  bool is_literal() const { return tensor_ == nullptr; }
  bool is_none() const { return tensor_ ? *tensor_ == None{} : literal_.is_none(); }
  const Const& literal() const { return literal_; }
  /// The Tensor, or the literal as a scalar of its own type.
  Tensor tensor() const { return tensor_ ? *tensor_ : Tensor(literal_, location_); }
  Location location() const { return location_; }

 private:
  const Tensor* tensor_ = nullptr;
  Const literal_;
  Location location_;
};

Tensor operator+(const Operand& a, const Operand& b);
Tensor operator-(const Operand& a, const Operand& b);
Tensor operator*(const Operand& a, const Operand& b);
/// Between integers it truncates, as C++ does. `tl::true_divide` always gives a float.
Tensor operator/(const Operand& a, const Operand& b);
Tensor operator%(const Operand& a, const Operand& b);
Tensor operator&(const Operand& a, const Operand& b);
Tensor operator|(const Operand& a, const Operand& b);
Tensor operator^(const Operand& a, const Operand& b);
Tensor operator<<(const Operand& a, const Operand& b);
Tensor operator>>(const Operand& a, const Operand& b);
Tensor operator==(const Operand& a, const Operand& b);
Tensor operator!=(const Operand& a, const Operand& b);
Tensor operator<(const Operand& a, const Operand& b);
Tensor operator<=(const Operand& a, const Operand& b);
Tensor operator>(const Operand& a, const Operand& b);
Tensor operator>=(const Operand& a, const Operand& b);
/// Both sides are always evaluated.
Tensor operator&&(const Operand& a, const Operand& b);
Tensor operator||(const Operand& a, const Operand& b);
Tensor operator-(const Operand& x);
Tensor operator~(const Operand& x);
Tensor operator!(const Operand& x);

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

inline constexpr All all;
}  // namespace language

}  // namespace tegula
#pragma GCC visibility pop

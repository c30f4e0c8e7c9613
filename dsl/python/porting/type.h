// What the porter knows of a value: enough to choose its C++ type, and the spelling that keeps Python's meaning.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "dsl/python/evaluator/value.h"

namespace tegula::python::porting {

enum class Kind : std::uint8_t {
  nothing,  // what a store gives

  // Known while the kernel is traced.
  none,
  boolean,
  integer,
  real,
  text,
  dtype,
  constant,  // a tl::Const, which may be any of those

  tensor,
  either,       // a Tensor or a host number, as a host condition decides
  tensor_type,  // `x.type`, whose code is that of x
  block_pointer,
  descriptor,
  function,

  tuple,  // of a known length
  tensors,
  shape,
  constants,

  // In heuristics, and in functions that prune configs.
  argument,
  arguments,
  config,
  configs,
};

/// A function that is passed as a value. Its C++ is known only once a call of it has been ported.
struct Closure {
  Value function;
  /// That call, with numbered holes for its arguments.
  std::string call{};
  std::size_t arity = 0;
};

struct Type {
  enum class Sign : std::uint8_t { any, not_negative, positive };

  Kind kind = Kind::nothing;
  /// An integer is an int64 and not an int.
  bool is_wide = false;
  Sign sign = Sign::any;
  /// A tensor or a dtype is sure to be floating.
  bool is_floating = false;
  std::vector<Type> items{};
  /// A tuple of Tensors is a std::array, or one of integers a tl::Shape, and not a std::tuple.
  bool is_array = false;
  std::shared_ptr<Closure> closure{};

  bool is(Kind other) const { return kind == other; }
  bool is_host() const { return kind >= Kind::none && kind <= Kind::constant; }
  bool is_whole() const { return is(Kind::boolean) || is(Kind::integer); }
  bool is_number() const { return is_whole() || is(Kind::real); }
  bool is_sequence() const { return (kind >= Kind::tuple && kind <= Kind::constants) || is(Kind::configs); }
  /// Whether it is a tuple whose items are all of this kind.
  bool is_tuple_of(Kind item) const;

  friend bool operator==(const Type&, const Type&) = default;
};

inline Type wide_integer(Type::Sign sign = Type::Sign::any) { return {Kind::integer, true, sign}; }
inline Type tensor(bool is_floating = false) { return {.kind = Kind::tensor, .is_floating = is_floating}; }
inline Type tuple_of(std::vector<Type> items) { return {.kind = Kind::tuple, .items = std::move(items)}; }

/// A tuple as a variable holds it best. Any other type stays as it is.
Type as_array(Type type);
/// The type of the items of a sequence of any length.
Type item_of(const Type& sequence);
/// A type that holds the values of both, if there is one.
std::optional<Type> join(const Type& a, const Type& b);

/// The C++ type.
std::string spell(const Type& type);
/// For a message, such as "a tuple of 2".
std::string to_string(const Type& type);

}  // namespace tegula::python::porting

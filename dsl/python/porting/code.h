// A C++ expression, and how to put expressions together.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "dsl/python/evaluator/evaluator.h"
#include "dsl/python/porting/type.h"

namespace tegula::python::porting {

/// How tightly C++ binds, the tightest first.
enum class Level : std::uint8_t {
  primary,
  unary,
  product,
  sum,
  shift,
  comparison,
  bit_and,
  bit_xor,
  bit_or,
  and_,
  or_,
  conditional,
};

struct Code {
  Type type;
  std::string text{};
  Level level = Level::primary;
  /// Its value, if that is the same at every launch.
  std::optional<Value> known{};
  /// The items of a tuple that is written out, or the condition and the two sides of an `either`.
  std::vector<Code> parts{};

  bool is(Kind kind) const { return type.is(kind); }
  bool is_display() const { return is(Kind::tuple) && parts.size() == type.items.size(); }
  /// Whether it is a word or a number, which costs nothing to write twice.
  bool is_simple() const;
  /// The value of `true` or `false`.
  std::optional<bool> as_flag() const;
  std::optional<Int> as_index() const;
};

inline bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

using Codes = std::vector<Code>;

/// Gives up on a value that C++ has no literal for.
Code literal(const Value& value);
std::string quoted(std::string_view text);
Code display(Codes items);

Code parenthesized(Code code);
/// `object.member`.
Code member(Type type, const Code& object, std::string_view member);
Code call_of(Type type, std::string_view function, std::span<const Code> arguments);
inline Code call_of(Type type, std::string_view function, std::initializer_list<Code> arguments) {
  return call_of(std::move(type), function, std::span(arguments));
}
/// `{a, b}`, after the name of its type if one is given.
Code braced(Type type, std::span<const Code> items, std::string_view name = {});

// These add the parentheses that C++ needs, and those that its compilers ask for.
Code prefix(Type type, std::string_view symbol, const Code& operand);
Code infix(Type type, const Code& left, std::string_view symbol, const Code& right);
Code ternary(Type type, const Code& condition, const Code& then, const Code& otherwise);

}  // namespace tegula::python::porting

// The functions of `triton.language`, and how C++ takes their arguments.
#pragma once

#include <map>

#include "dsl/python/evaluator/evaluator.h"

namespace tegula::python::porting {

/// What a parameter takes in C++.
enum class Slot : std::uint8_t {
  operand,
  /// An operand whose numbers are all integers.
  pointer,
  /// An integer that is small, such as an axis.
  integer,
  /// The same, which is None if it is not given.
  optional_integer,
  flag,
  text,
  dtype,
  shape,
  /// A std::vector<int>.
  integers,
  /// Tensors in braces.
  tensors,
  /// The same, all integers.
  indices,
  function,
};

struct Rule {
  enum class Gives : std::uint8_t {
    tensor,
    floats,
    like_first,
    like_dtype,
    nothing,
    two,
    four,
    block_pointer,
    descriptor,
    integer
  };
  enum class Memory : std::uint8_t { untouched, read, written };

  struct Parameter {
    /// Triton's.
    std::string name;
    Slot slot;
    /// What stands in its place if it is left out and a later one is not.
    std::string otherwise;
    /// Whether it goes in braces at the end.
    bool is_option;
  };

  std::string spelling;
  std::vector<Parameter> parameters;
  Gives gives;
  Memory memory;

  const Parameter* find(std::string_view parameter) const;
};

/// Null if there is none. A load or a store through a block pointer is "load_block" or "store_block".
const Rule* find_rule(std::string_view name);
/// The function that a tensor's, a block pointer's or a descriptor's method stands for.
std::optional<Value> find_method(std::string_view type, std::string_view name);

/// For each parameter that is given, the places of its arguments. Only a starred one may have several.
using Binding = std::map<std::string, std::vector<std::size_t>, std::less<>>;
/// An argument's keyword is empty if it is given by position.
Binding bind_arguments(const Function& function, const std::vector<std::string>& keywords);

}  // namespace tegula::python::porting

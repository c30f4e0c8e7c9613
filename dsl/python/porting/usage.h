// How a function uses its parameters. A `tl.constexpr` may be anything, but often its uses leave it only one type.
// A guess that is too narrow fails the launch, and never changes a result.
#pragma once

#include <map>

#include "dsl/python/porting/type.h"
#include "dsl/python/porting/variables.h"

namespace tegula::python::porting {

enum class Use : std::uint8_t {
  other,
  /// It is a condition.
  truth,
  /// It is tested for being equal to an integer.
  mode,
  /// It is added to what must be a float.
  real,
  integer,
  /// A block's length is made from it, but it may be far larger.
  extent,
  /// It is an axis, a block's length, or a part of one.
  size,
  /// It is a block's length itself.
  length,
  dtype,
  text,
  sequence,
  none,
};

class Usage {
 public:
  /// `is_sure` if the use does not depend on a compile-time condition. Otherwise the value may well be None.
  void note(Use use, bool is_sure) { uses_[use] |= is_sure; }
  bool has(Use use) const { return uses_.contains(use); }
  bool surely_has(Use use) const { return has(use) && uses_.at(use); }
  const std::map<Use, bool>& all() const { return uses_; }

  /// The type of a constexpr that is used so. `samples` are values that the file gives it.
  Type constant_type(const Values& samples = {}) const;

  friend bool operator==(const Usage&, const Usage&) = default;

 private:
  bool has_only(std::initializer_list<Use> allowed) const;

  std::map<Use, bool> uses_;
};

/// By the name of each parameter.
using Usages = std::map<std::string, Usage>;

/// Remembers what it has found.
class UsageFinder {
 public:
  const Usages& of(const Function& function);

 private:
  class Walk;

  std::map<const Node*, Usages> found_;
};

/// Whether the parameter, or the variable that the statement assigns, is annotated `tl.constexpr`.
bool is_annotated_constant(const Function& function, const Node& annotation);

}  // namespace tegula::python::porting

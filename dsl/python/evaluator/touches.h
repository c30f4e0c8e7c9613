// What a statement may do, as far as its text shows. The bodies of functions that it defines do not count.
#pragma once

#include <initializer_list>
#include <set>
#include <string_view>

#include "dsl/python/syntax/tree.h"

namespace tegula::python {

struct Touches {
  using NameSet = std::set<std::string_view>;

  explicit Touches(const Node& statement);
  /// The names that assigning to the target binds.
  static NameSet of_target(const Node& target);
  /// The parameters and variables of a `def`.
  static NameSet of_function(const Node& definition);

  /// `from m import *` binds "*".
  NameSet bound;
  /// The names of objects that it changes in place, as `x[0] = 1` and `x.append(1)` do.
  NameSet changed;
  /// The arguments of calls that are made only for their effect.
  NameSet handed_over;
  /// The counters of its loops.
  NameSet counters;
  NameSet mentioned;

 private:
  void visit(const Node& node);
  void note_arguments(const Node& call);
  void note_target(const Node& target, NameSet& names);
  void note_change(const Node& object);
};

bool has_any(const Node& node, std::initializer_list<Syntax> kinds);

/// Whether any name in it has "jit" in it, as the decorators of Triton code mostly do.
bool says_jit(const Node& node);

/// Whether it may return, yield, or leave a loop that is around it.
bool may_leave(const Node& statement);

/// What a chain of attributes starts with.
const Node& root_of(const Node& chain);

/// The name that one `alias` of an import binds.
std::string_view bound_name(const Node& alias);

}  // namespace tegula::python

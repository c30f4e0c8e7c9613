// Python's syntax tree, with one kind of node.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tegula::python {

/// A comment gives the node's text in quotes and its children in (). `x?` is a node that may be `absent`.
enum class Syntax : std::uint8_t {
  absent,

  name,  // "identifier"
  none,
  true_,
  false_,
  ellipsis,
  integer,    // "digits" in lower case, with any 0x, 0o or 0b and no underscores
  real,       // "digits", likewise
  imaginary,  // "digits"
  string,     // "characters", with escapes decoded and neighbours joined
  bytes,      // likewise
  formatted,  // (string or field...)
  field,      // "r, s, a or nothing" (value, formatted?). `{x=}` becomes a string and a field

  tuple,           // (items...)
  list,            // (items...)
  set,             // (items...)
  dict,            // (pair or double_starred...)
  pair,            // (key, value)
  starred,         // (value)
  double_starred,  // (value)
  comprehension,   // "list, set, dict or generator" (item or pair, clause...)
  clause,          // (target, iterable, conditions...)

  unary,        // "-, +, ~ or not" (operand)
  binary,       // "operator" (left, right)
  logical,      // "and or or" (operands...)
  comparison,   // (first, relation...)
  relation,     // "operator", such as "<" or "is not" (right)
  conditional,  // (test, then, otherwise)
  named,        // (name, value) is `:=`
  lambda,       // (parameters, value)
  attribute,    // "name" (object)
  subscript,    // (object, index)
  slice,        // (start?, stop?, step?)
  call,         // (function, arguments...), which may be starred, double_starred or keyword
  keyword,      // "name" (value)
  await,        // (value)
  yield,        // (value?)
  yield_from,   // (value)

  block,        // (statements...)
  expression,   // (value)
  assign,       // (value, targets...)
  augmented,    // "operator" without its = (target, value)
  annotated,    // (target, annotation, value?)
  type_alias,   // (name, value)
  del,          // (targets...)
  global,       // (names...)
  nonlocal,     // (names...)
  import,       // (alias...)
  import_from,  // "module" with its leading dots (alias...)
  alias,        // "dotted name, or *" (name?)
  pass,
  break_,
  continue_,
  return_,  // (value?)
  raise,    // (exception?)
  assert_,  // (test, message?)

  if_,      // (test, block, block). An `else` that is left out is an empty block, here and below
  while_,   // (test, block, block)
  for_,     // (target, iterable, block, block)
  try_,     // (block, else block, finally block, handler...)
  handler,  // "name or nothing" (type?, block)
  with,     // (block, item...)
  item,     // (manager, target?)
  match,    // (subject, case_...)
  case_,    // (pattern, guard?, block). A pattern is the expression that it looks like, with `named` for `as`

  function,    // "name" (tuple of decorators, parameters, block). It spans from `def` on
  class_,      // "name" (tuple of decorators, tuple of bases and keywords, block)
  parameters,  // (parameter...)
  parameter,   // "name" (annotation?, default?)
  keyword_only_parameter,
  starred_parameter,
  double_starred_parameter,
};

struct Node {
  Syntax kind = Syntax::absent;
  /// Its bytes in Source::text.
  std::uint32_t begin = 0, end = 0;
  std::string text{};
  std::vector<Node> children{};
  /// How many levels lie below it.
  int height = 0;

  const Node& operator[](std::size_t child) const { return children[child]; }
  bool is_absent() const { return kind == Syntax::absent; }
};

}  // namespace tegula::python

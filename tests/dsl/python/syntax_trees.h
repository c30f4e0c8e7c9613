// Syntax trees as text.
#pragma once

#include <iterator>

#include "dsl/python/syntax/parser.h"
#include "dsl/support/format.h"

namespace tegula::python {

/// `(kind:text children...)`. A name stands alone, and `?` is absent.
inline std::string outline(const Node& node) {
  // clang-format off
  static constexpr std::string_view kinds[] = {
      "absent", "name", "none", "true", "false", "ellipsis", "integer", "real", "imaginary", "string", "bytes",
      "formatted", "field", "tuple", "list", "set", "dict", "pair", "starred", "double_starred", "comprehension",
      "clause", "unary", "binary", "logical", "comparison", "relation", "conditional", "named", "lambda", "attribute",
      "subscript", "slice", "call", "keyword", "await", "yield", "yield_from", "block", "expression", "assign",
      "augmented", "annotated", "type_alias", "del", "global", "nonlocal", "import", "import_from", "alias", "pass",
      "break", "continue", "return", "raise", "assert", "if", "while", "for", "try", "handler", "with", "item", "match",
      "case", "function", "class", "parameters", "parameter", "keyword_only_parameter", "starred_parameter",
      "double_starred_parameter"};
  // clang-format on
  static_assert(std::size(kinds) == static_cast<std::size_t>(Syntax::double_starred_parameter) + 1);
  if (node.is_absent()) return "?";
  if (node.kind == Syntax::name) return node.text;
  std::string text = sformat("({}{}{}", kinds[static_cast<int>(node.kind)], node.text.empty() ? "" : ":", node.text);
  for (const Node& child : node.children) (text += ' ') += outline(child);
  return text + ')';
}

inline std::string outline_of_module(std::string_view bytes) {
  return joined(parse_module(Source("a.py", bytes)).children, outline, " ");
}

}  // namespace tegula::python

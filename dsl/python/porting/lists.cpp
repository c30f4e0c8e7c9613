#include "dsl/python/porting/lists.h"

#include <llvm/ADT/STLExtras.h>

#include "dsl/python/survey.h"

namespace tegula::python::porting {
namespace {

bool is_name(const Node& node, std::string_view name) { return node.kind == Syntax::name && node.text == name; }

/// Whether a statement gives the name a list that is not new, or keeps its list under another name.
bool may_share(const Node& node, std::string_view name) {
  if (node.kind == Syntax::assign) {
    const bool is_target =
        llvm::any_of(llvm::drop_begin(node.children), [&](const Node& target) { return is_name(target, name); });
    const bool is_new = node[0].kind == Syntax::list || node[0].kind == Syntax::comprehension;
    return is_target ? !is_new || node.children.size() > 2 : is_name(node[0], name);
  }
  return llvm::any_of(node.children, [&](const Node& child) { return may_share(child, name); });
}

bool is_append(const Function& function, const Node& node) {
  if (node.kind != Syntax::expression || node[0].kind != Syntax::call || node[0].children.size() != 2) return false;
  const Node& callee = node[0][0];
  return callee.kind == Syntax::attribute && callee.text == "append" && callee[0].kind == Syntax::name &&
         std::ranges::count(function.parameters().children, callee[0].text, &Node::text) == 0 &&
         !may_share(function.node->children.back(), callee[0].text);
}

bool is_filter(const Function& function, const Node& node) {
  return node.kind == Syntax::call && node.children.size() == 3 && is_name(node[0], "filter") &&
         node[1].kind == Syntax::lambda && node[1][0].children.size() == 1 &&
         resolve(function, node[0]).kind == Meaning::Kind::builtin;
}

}  // namespace

void respell_lists(const Function& function, Node& body) {
  for (Node& child : body.children) respell_lists(function, child);
  const auto make = [&](Syntax kind, std::string text, std::vector<Node> children = {}) {
    return Node{kind, body.begin, body.end, std::move(text), std::move(children)};
  };
  if (is_append(function, body)) {
    body = make(Syntax::augmented, "+", {body[0][0][0], make(Syntax::list, {}, {body[0][1]})});
  } else if (is_filter(function, body)) {
    const Node item = make(Syntax::name, body[1][0][0].text);
    body = make(Syntax::comprehension, "list", {item, make(Syntax::clause, {}, {item, body[2], body[1][1]})});
  }
}

}  // namespace tegula::python::porting

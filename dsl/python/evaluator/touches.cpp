#include "dsl/python/evaluator/touches.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace tegula::python {
namespace {

constexpr std::string_view changing_methods[] = {"add",        "append", "clear",   "discard", "extend",
                                                 "insert",     "pop",    "popitem", "reverse", "remove",
                                                 "setdefault", "sort",   "update"};

bool is_definition(const Node& node) {
  return node.kind == Syntax::function || node.kind == Syntax::lambda || node.kind == Syntax::class_;
}

bool leaves_loop(const Node& node) {
  if (node.kind == Syntax::for_ || node.kind == Syntax::while_) return leaves_loop(node.children.back());
  if (node.kind == Syntax::break_ || node.kind == Syntax::continue_) return true;
  return !is_definition(node) && std::ranges::any_of(node.children, leaves_loop);
}

}  // namespace

Touches::Touches(const Node& statement) { visit(statement); }

Touches::NameSet Touches::of_target(const Node& target) {
  Touches touches(target);
  touches.note_target(target, touches.bound);
  return touches.bound;
}

Touches::NameSet Touches::of_function(const Node& definition) {
  NameSet names = Touches(definition.children.back()).bound;
  for (const Node& parameter : definition[definition.kind == Syntax::lambda ? 0 : 1].children)
    names.insert(parameter.text);
  return names;
}

void Touches::visit(const Node& node) {
  switch (node.kind) {
    case Syntax::name: mentioned.insert(node.text); break;
    case Syntax::expression: note_arguments(node[0]); break;
    case Syntax::call:
      if (node[0].kind == Syntax::attribute && std::ranges::count(changing_methods, node[0].text) > 0)
        note_change(node[0]);
      break;
    case Syntax::alias: bound.insert(bound_name(node)); break;
    case Syntax::assign:
    case Syntax::del:
      for (std::size_t i = node.kind == Syntax::assign; i < node.children.size(); ++i) note_target(node[i], bound);
      break;
    case Syntax::annotated:
      if (!node[2].is_absent()) note_target(node[0], bound);
      break;
    case Syntax::augmented: note_change(node[0]); [[fallthrough]];
    case Syntax::named:
    case Syntax::case_:
    case Syntax::type_alias: note_target(node[0], bound); break;
    case Syntax::for_:
      note_target(node[0], bound);
      note_target(node[0], counters);
      break;
    case Syntax::item: note_target(node[1], bound); break;
    case Syntax::lambda: return;
    case Syntax::function:
    case Syntax::class_:
      bound.insert(node.text);
      visit(node[0]);
      return visit(node[1]);
    default: break;
  }
  for (const Node& child : node.children) visit(child);
}

void Touches::note_arguments(const Node& call) {
  if (call.kind != Syntax::call || call[0].text == "print") return;
  for (const Node& argument : llvm::drop_begin(call.children)) {
    const Node& value = argument.kind == Syntax::keyword ? argument[0] : argument;
    if (value.kind == Syntax::name) handed_over.insert(value.text);
  }
}

void Touches::note_target(const Node& target, NameSet& names) {
  if (target.kind == Syntax::name) names.insert(target.text);
  if (target.kind == Syntax::attribute || target.kind == Syntax::subscript) return note_change(target[0]);
  for (const Node& part : target.children) note_target(part, names);
}

void Touches::note_change(const Node& object) {
  if (object.kind == Syntax::name) changed.insert(object.text);
  if (object.kind == Syntax::attribute || object.kind == Syntax::subscript) note_change(object[0]);
}

bool has_any(const Node& node, std::initializer_list<Syntax> kinds) {
  if (std::ranges::count(kinds, node.kind) > 0) return true;
  return !is_definition(node) &&
         std::ranges::any_of(node.children, [&](const Node& child) { return has_any(child, kinds); });
}

bool says_jit(const Node& node) {
  return node.text.find("jit") != std::string::npos || std::ranges::any_of(node.children, says_jit);
}

bool may_leave(const Node& statement) {
  return has_any(statement, {Syntax::return_, Syntax::yield, Syntax::yield_from}) || leaves_loop(statement);
}

const Node& root_of(const Node& chain) { return chain.kind == Syntax::attribute ? root_of(chain[0]) : chain; }

std::string_view bound_name(const Node& alias) {
  return alias[0].is_absent() ? std::string_view(alias.text).substr(0, alias.text.find('.')) : alias[0].text;
}

}  // namespace tegula::python

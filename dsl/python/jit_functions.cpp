// Finds the jit functions of a module, wherever they are defined.
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>

#include "dsl/python/evaluator/syntax_walk.h"
#include "dsl/python/evaluator/touches.h"
#include "dsl/python/survey.h"

namespace tegula::python {
namespace {

bool speaks_triton(const Node& node) {
  constexpr std::string_view words[] = {"constexpr", "program_id", "arange", "load", "store"};
  return llvm::is_contained(words, node.text) || std::ranges::any_of(node.children, speaks_triton);
}

bool imports_from_triton(const Node& node, std::string_view name) {
  const bool is_import = node.kind == Syntax::import || node.kind == Syntax::import_from;
  return std::ranges::any_of(node.children, [&](const Node& child) {
    if (!is_import) return imports_from_triton(child, name);
    const std::string origin = (node.kind == Syntax::import ? child.text : node.text) + ".";
    return bound_name(child) == name && origin.starts_with("triton.");
  });
}

class Finder {
 public:
  explicit Finder(Module& module) : module_(module) { visit(module.tree(), {}); }

  std::vector<JitFunction> found;

 private:
  /// Where a statement stands.
  struct Place {
    std::string prefix{};
    const Node* maker = nullptr;
    std::shared_ptr<Scope> variables{};
  };

  void visit(const Node& node, const Place& place) {
    if (node.kind == Syntax::class_)
      return visit(node[2], {place.prefix + node.text + ".", place.maker, place.variables});
    if (node.kind == Syntax::assign) return visit_assignment(node, place);
    if (node.kind != Syntax::function) {
      for (const Node& child : node.children) visit(child, place);
    } else if (!add_definition(node, place) && has_any(node[2], {Syntax::function, Syntax::class_})) {
      visit(node[2], {place.prefix + node.text + ".", &node, enter(node, place.variables)});
    }
  }

  /// `kernel = triton.jit(function)`.
  void visit_assignment(const Node& node, const Place& place) {
    if (place.maker || node[0].kind != Syntax::call || node[1].kind != Syntax::name || !says_jit(node[0])) return;
    const std::string name = place.prefix + node[1].text;
    const Value value = look_up(name);
    const Function* function = wrapped_function(value);
    if (function && function->is_jit && function->module == &module_ && !has(name, function->node))
      add({name, function->node, value});
  }

  bool add_definition(const Node& node, const Place& place) {
    // Evaluating every decorator of a project would take long.
    if (node[0].children.empty() || !(says_jit(node[0]) || speaks_triton(node))) return false;
    const std::string name = place.prefix + node.text;
    const Value own = place.maker ? define(node, place.variables) : look_up(name);
    const Function* holder = wrapped_function(own);
    const bool holds = holder && holder->node == &node;
    if (!holds && !says_jit(node[0])) return false;
    if (!is_triton_code(wrapped_function(holds ? own : define(node, place.variables)))) return false;
    // Another definition of the name may be the one that holds.
    if (has(name, &node) || (!holds && holder && holder->module == &module_ && is_triton_code(holder))) return true;
    const bool is_replaced = !holds && !own.is_unknown() && !own.is<None>();
    add({name, &node, holds ? own : explain_absence(name, node, own), place.maker, is_replaced});
    return true;
  }

  Value explain_absence(const std::string& name, const Node& definition, const Value& instead) const {
    const Location at = evaluator().locate(module_.source(), definition);
    const std::string why = message_at(at, sformat("the file does not end up defining {} as this function", name));
    return make_unknown(instead.is_unknown() ? why + "\n" + instead.as<Object>()->unknown : why);
  }

  /// If its decorators were stepped over, it is told by their names and by where its names come from.
  bool is_triton_code(const Function* function) const {
    if (!function || function->is_jit || function->unread.empty()) return function && function->is_jit;
    return says_jit((*function->node)[0]) && llvm::any_of(Touches((*function->node)[2]).mentioned, [&](auto name) {
             return imports_from_triton(module_.tree(), name);
           });
  }

  bool has(const std::string& name, const Node* node) const { return names_.contains(name) || nodes_.contains(node); }

  void add(JitFunction function) {
    names_.insert(function.name);
    nodes_.insert(function.node);
    found.push_back(std::move(function));
  }

  Value look_up(const std::string& name) {
    evaluator().progress = {};
    return attempt([&] {
      llvm::SmallVector<llvm::StringRef> parts;
      llvm::StringRef(name).split(parts, '.');
      Value value = module_.find_final(parts[0]).value_or(None());
      for (const llvm::StringRef part : llvm::drop_begin(parts)) value = attribute(value, part);
      return value;
    });
  }

  Value define(const Node& definition, const std::shared_ptr<Scope>& variables) {
    const Frame among(Frame::Kind::host, module_, module_.source(), std::make_shared<Scope>(Scope{{}, variables}));
    evaluator().progress = {};
    return attempt([&] { return define_function(definition); });
  }

  /// The variables of a function that nobody has called. Only its imports and definitions are known.
  std::shared_ptr<Scope> enter(const Node& maker, const std::shared_ptr<Scope>& outer) {
    const auto scope = std::make_shared<Scope>(Scope{{}, outer});
    evaluator().note_captured(scope);
    const Frame inside(Frame::Kind::host, module_, module_.source(), scope);
    for (const std::string_view name : Touches::of_function(maker))
      scope->names.set(name, make_missing(sformat("{} is known only once {}() is called", name, maker.text)));
    const std::function<void(const Node&)> run = [&](const Node& node) {
      const bool binds =
          node.kind == Syntax::import || node.kind == Syntax::import_from || node.kind == Syntax::function;
      if (binds) attempt([&] { return execute(node), Value(); });
      if (!binds && node.kind != Syntax::class_) std::ranges::for_each(node.children, std::cref(run));
    };
    run(maker[2]);
    return scope;
  }

  Module& module_;
  std::set<std::string> names_;
  std::set<const Node*> nodes_;
};

}  // namespace

std::vector<JitFunction> jit_functions(Module& module) { return Finder(module).found; }

}  // namespace tegula::python

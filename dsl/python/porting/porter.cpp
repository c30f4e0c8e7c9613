#include "dsl/python/porting/porter.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include "dsl/python/porting/kernels.h"
#include "dsl/python/survey.h"

namespace tegula::python {
namespace {

using namespace porting;

struct Chosen {
  Values kernels, helpers;
};

Chosen choose_one(Module& main, std::string_view name) {
  const Value found = find_kernel(main, name);
  const JitFunction function{std::string(name), wrapped_function(found)->node, found};
  return Roles().note(main, {&function, 1})[0].gives_result ? Chosen{{}, {found}} : Chosen{{found}, {}};
}

Chosen choose_all(Unit& unit, Module& main) {
  const std::vector<JitFunction> functions = jit_functions(main);
  Roles roles;
  const std::vector<Roles::Candidate> candidates = roles.note(main, functions);
  Chosen chosen;
  for (const auto& [function, candidate] : llvm::zip(functions, candidates)) {
    if (function.function() && !function.maker) {
      (roles.is_kernel(candidate) ? chosen.kernels : chosen.helpers).push_back(function.decorated);
    } else {
      unit.note(sformat("{} is left out, as importing the file does not define it", function.name));
    }
  }
  if (chosen.kernels.empty() && chosen.helpers.empty())
    fail("{} defines no @triton.jit function as it is imported", main.source().path());
  return chosen;
}

/// For a helper that nothing calls, whose parameters' types are then a guess.
void port_helper(Unit& unit, const Function& function) {
  std::vector<Type> types;
  for (const Node& parameter : function.parameters().children) {
    const Usage& usage = unit.usage.of(function).at(parameter.text);
    const Value* given = function.defaults.find(parameter.text);
    const bool is_constant = is_annotated_constant(function, parameter[0]) || usage.has(Use::text) ||
                             usage.has(Use::dtype) || usage.has(Use::extent) || usage.has(Use::size) ||
                             usage.has(Use::length);
    types.push_back(is_constant ? usage.constant_type(given ? Values{*given} : Values())
                    : usage.has(Use::sequence) || parameter.kind == Syntax::starred_parameter ? Type{Kind::tensors}
                                                                                              : tensor());
  }
  unit.helper(function, types);
  unit.keep(function);
}

/// The file's own first comments, such as its licence, and its docstring.
Lines opening(Unit& unit, const Module& main) {
  const Source& source = main.source();
  const Node& tree = main.tree();
  Lines lines = CommentReader(source, unit.comments(source), 0).before(tree.children.empty() ? 0 : tree[0].begin);
  std::erase_if(lines, [](const Line& line) {
    return line.comment.starts_with("//!") || line.comment.find("coding:") != std::string::npos;
  });
  if (const Node* docstring = docstring_of(tree)) append(lines, comments_of(docstring->text));
  if (!lines.empty()) lines.push_back({.comment = "//"});
  lines.push_back({.comment = comment_of(
                       sformat(" Ported from {} by `tegula port`.", llvm::sys::path::filename(source.path()).str()))});
  return lines;
}

Lines preamble(const Lines& body) {
  const auto has = [&](std::string_view text) {
    return llvm::any_of(body, [&](const Line& line) { return line.code.find(text) != std::string::npos; });
  };
  Lines lines = {{0, "#include <tegula/tegula.h>"}, {}};
  if (has("std::ranges") || has("std::clamp") || has("std::max")) lines.push_back({0, "#include <algorithm>"});
  if (has("std::gcd") || has("std::lcm") || has("std::reduce")) lines.push_back({0, "#include <numeric>"});
  if (!lines.back().code.empty()) lines.emplace_back();
  append(lines, {{0, "namespace tl = tegula::language;"}, {0, "using namespace tegula::literals;"}});
  if (has("Operand(")) lines.push_back({0, "using tegula::Operand;"});
  append(lines, {{0, "using tl::Tensor;"}, {}, {0, "namespace {"}, {}});
  return lines;
}

}  // namespace

Port port(Input input, std::string_view name) {
  const std::shared_ptr<Evaluator> owner = open_input(std::move(input));
  const Evaluator::Use use(*owner);
  Module& main = owner->importer.main();
  Unit unit;
  const auto [kernels, helpers] = name.empty() ? choose_all(unit, main) : choose_one(main, name);

  std::string faults;
  for (const Value& kernel : kernels) unit.reserve_kernel(*wrapped_function(kernel));
  for (const Value& kernel : kernels) {
    owner->progress = {};
    try {
      port_kernel(unit, owner, kernel);
    } catch (const Error& error) {
      faults +=
          sformat("{}cannot port {}\n{}", faults.empty() ? "" : "\n", wrapped_function(kernel)->name, error.what());
    }
  }
  if (!faults.empty())
    fail("{}{}", faults, kernels.size() > 1 ? "\nTo port one kernel alone, give FILE.py:KERNEL" : "");
  for (const Value& helper : helpers) {
    const Function& function = *wrapped_function(helper);
    owner->progress = {};
    try {
      if (!unit.keep(function)) port_helper(unit, function);
    } catch (const Error& error) {
      if (kernels.empty() && helpers.size() == 1) throw;
      unit.note(sformat("the helper {} is left out. No kernel here calls it, and it cannot be ported alone\n{}",
                        function.name, error.what()));
    }
  }

  const Lines body = unit.lines(main.source());
  Lines lines = opening(unit, main);
  append(lines, preamble(body));
  append(lines, body);
  append(lines, {{}, {0, "}", "// namespace"}});
  return {to_string(lines), unit.notes()};
}

}  // namespace tegula::python

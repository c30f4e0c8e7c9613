#include "dsl/python/porting/translator.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>

#include "dsl/python/evaluator/touches.h"
#include "dsl/python/porting/lists.h"
#include "dsl/python/porting/returns.h"

namespace tegula::python::porting {
namespace {

constexpr int most_passes = 20;

void mark_if_unused(Lines& lines, const std::string& declaration, const std::vector<std::string>& names) {
  const auto line = std::ranges::find(lines, declaration, &Line::code);
  if (line == lines.end()) return;
  const auto is_read = [&](const std::string& name) {
    return std::any_of(line + 1, lines.end(), [&](const Line& later) { return is_read_in(later.code, name); });
  };
  if (llvm::none_of(names, is_read)) line->code.insert(0, "[[maybe_unused]] ");
}

}  // namespace

Ported port_function(Unit& unit, const Function& function, const std::vector<Type>& parameters, Role role) {
  Node body = function.node->children.back();
  if (function.node->kind == Syntax::lambda)
    body = {Syntax::block, body.begin, body.end, {}, {{Syntax::return_, body.begin, body.end, {}, {body}}}};
  if (!is_jit(function)) respell_lists(function, body);
  // Errors keep the places of nodes by their addresses, so these must last.
  const Node& plain = unit.bodies.emplace_back(std::move(body));
  if (std::optional<Ported> ported = Translator(unit, function, plain, parameters, role).run()) return *ported;

  int number = 1;
  const Touches touches(plain);
  while (touches.mentioned.contains(spell_name("result", number)) ||
         std::ranges::count(function.parameters().children, spell_name("result", number), &Node::text) > 0)
    ++number;
  const Node& changed = unit.bodies.emplace_back(with_one_return(function, plain, spell_name("result", number)));
  if (std::optional<Ported> ported = Translator(unit, function, changed, parameters, role).run()) return *ported;
  function.source->refuse(function.node->begin, function.node->end,
                          "this helper returns both from a loop and from a run-time branch. Assign a result instead");
}

Translator::Translator(Unit& unit, const Function& function, const Node& body, const std::vector<Type>& parameters,
                       Role role)
    : unit_(unit),
      function_(function),
      body_(body),
      parameters_(parameters),
      role_(role),
      frame_(Frame::Kind::host, *function.module, *function.source,
             std::make_shared<Scope>(Scope{{}, function.closure})),
      variables_(function, body),
      comments_(*function.source, {}, 0) {}

std::optional<Ported> Translator::run() {
  const Step step(*function_.node);
  for (int passes = 0; passes < most_passes; ++passes) {
    const Learned before = learned_;
    try {
      Ported ported = pass();
      if (returns_from_branch_) return std::nullopt;
      if (learned_ == before) return ported;
    } catch (const Error&) {
      if (returns_from_branch_) return std::nullopt;
      if (learned_ == before) throw;
    }
  }
  give_up("the types of this function's variables do not settle");
}

Ported Translator::pass() {
  comments_ = CommentReader(*function_.source, unit_.comments(*function_.source), function_.node->begin);
  names_.clear();
  locals_.clear();
  Ported ported;
  ported.body = nested([&] {
    const std::vector<Node>& nodes = function_.parameters().children;
    for (const auto& [node, type] : llvm::zip(nodes, parameters_)) {
      if (node.kind != Syntax::double_starred_parameter) ported.parameters.push_back(parameter(node, type));
    }
    for (const auto& [node, type] : llvm::zip(nodes, parameters_)) {
      const Variable& variable = *variables_.find(node);
      // Triton hands `early_config_prune` the arguments twice, the second time as keywords.
      if (node.kind == Syntax::double_starred_parameter)
        parameter_codes_[&variable] = {type, ported.parameters.back().name};
      const Code& given = parameter_codes_.at(&variable);
      const auto replaced = learned_.replaced.find(&variable);
      if (replaced == learned_.replaced.end() && spell(learn(variable, type)) == spell(type)) {
        names_[&variable] = given.text;
      } else {
        declare(variable, replaced == learned_.replaced.end() || replaced->second ? given : literal(None()));
      }
    }
    const Node end{Syntax::absent, body_.end, body_.end};
    if (!block(body_) && learned_.result && !learned_.result->is(Kind::nothing)) return_statement(end);
  });
  ported.result = learned_.result.value_or(Type());
  ported.locals = locals_;
  ported.memory = memory_;
  // What is computed from an `auto` would need `.template as<T>()`.
  const auto reads_result = [](const Line& line) { return line.code.find(").as<") != std::string::npos; };
  ported.needs_its_types = needs_its_types_ || llvm::any_of(ported.body, reads_result);
  return ported;
}

Ported::Parameter Translator::parameter(const Node& node, const Type& type) {
  const std::string name = role_ == Role::kernel ? spell_name(node.text) : fresh(node.text, true);
  scope_.push_back({node.text, name, type, 0, !type.is(Kind::arguments)});
  locals_.insert(name);
  unit_.note_local(name);
  parameter_codes_[variables_.find(node)] = type.is(Kind::none) ? literal(None()) : Code{type, name};
  Lines before = comments_.before(node.begin);
  return {name, spell(type), std::move(before), comments_.beside(node.end)};
}

Lines Translator::nested(const std::function<void()>& write, bool is_traced) {
  Lines outer = std::exchange(lines_, {});
  const std::size_t declared = scope_.size();
  traced_depth_ += is_traced;
  const auto leave = llvm::make_scope_exit([&] {
    lines_ = std::move(outer);
    scope_.resize(declared);
    traced_depth_ -= is_traced;
  });
  write();
  std::map<std::string, std::vector<std::string>> names_by_statement;
  for (const Declared& each : llvm::drop_begin(scope_, declared)) {
    if (!each.statement.empty()) names_by_statement[each.statement].push_back(each.name);
  }
  for (const auto& [declaration, names] : names_by_statement) mark_if_unused(lines_, declaration, names);
  while (!lines_.empty() && lines_[0].code.empty() && lines_[0].comment.empty()) lines_.erase(lines_.begin());
  return lines_;
}

void Translator::emit_block(const std::string& header, const Lines& body, const std::string& comment) {
  lines_.push_back({0, header + " {", comment});
  append(lines_, body, 1);
  emit("}");
}

void Translator::emit_else(const Lines& body) {
  if (body.empty()) return;
  lines_.pop_back();
  const auto is_within = [](const Line& line) { return line.depth > 0 || line.code.starts_with('}'); };
  const bool is_one_branch = (body[0].code.starts_with("if (") || body[0].code.starts_with("TL_IF (")) &&
                             llvm::all_of(llvm::drop_begin(body), is_within);
  if (!is_one_branch) return emit_block("} else", body);
  const std::size_t first = lines_.size();
  append(lines_, body);
  lines_[first].code.insert(0, "} else ");
}

Code Translator::alone(const std::function<Code()>& write) {
  Code code;
  if (!nested([&] { code = write(); }).empty())
    give_up("in C++ this takes statements of its own, which cannot stand here. Assign its parts to variables first");
  return code;
}

}  // namespace tegula::python::porting

// Blocks, branches and returns.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include "dsl/python/porting/translator.h"

namespace tegula::python::porting {

bool Translator::block(const Node& node) {
  bool leaves = false;
  for (const Node& each : node.children) {
    const bool is_docstring = &node == &body_ && each.kind == Syntax::expression && &each[0] == docstring_of(node);
    if (leaves) return comments_.before(node.children.back().end), true;
    append(lines_, comments_.before(each.begin));
    if (is_docstring) continue;
    if (each.begin != each.end && comments_.follows_blank_line(each.begin)) lines_.emplace_back();
    for (const Variable* variable : variables_.hoisted_to(each)) declare(*variable, std::nullopt);
    const std::size_t written = lines_.size();
    try {
      leaves = statement(each);
    } catch (const Error& error) {
      // Python too would fail on getting here. But it looks at no branch that is not taken.
      const bool is_pythons = dynamic_cast<const Raised*>(&error) != nullptr;
      if (reach_ == Reach::always || (reach_ == Reach::perhaps && !is_pythons)) throw;
      lines_.resize(written);
      return leave_out(each, node.children.back(), error), true;
    }
  }
  if (function_.node->kind == Syntax::function) append(lines_, comments_.closing(node));
  return leaves;
}

void Translator::leave_out(const Node& first, const Node& last, const Error& why) {
  const Source& source = *function_.source;
  if (reach_ != Reach::never)
    unit_.note(sformat("a branch of {} is left out, and fails if it is taken\n{}", function_.name, why.what()));
  const std::uint32_t start = first.begin - static_cast<std::uint32_t>(comments_.column_of(first.begin));
  append(lines_,
         comments_of(sformat("Not ported:\n{}", source.text().substr(start, std::max(last.end, first.end) - start))));
  comments_.before(last.end);
  emit(sformat("throw tegula::Error({});", quoted(sformat("{} takes a branch that is not ported", function_.name))));
}

bool Translator::statement(const Node& node) {
  const Step step(node);
  statement_ = &node;
  accesses_.clear();
  if (node.kind == Syntax::if_) return branch(node);
  if (node.kind == Syntax::for_ || node.kind == Syntax::while_) return loop(node), false;

  append(lines_, comments_.before(node.end));
  const std::size_t first = lines_.size();
  const bool leaves = simple_statement(node);
  const std::string beside = function_.node->kind == Syntax::function ? comments_.beside(node.end) : "";
  if (!beside.empty() && (lines_.size() == first || !lines_[first].comment.empty()))
    lines_.push_back({.comment = beside});
  else if (!beside.empty())
    lines_[first].comment = beside;
  return leaves;
}

bool Translator::simple_statement(const Node& node) {
  switch (node.kind) {
    case Syntax::pass: return false;
    case Syntax::assign:
    case Syntax::annotated: return assignment(node), false;
    case Syntax::augmented: return augmented(node), false;
    case Syntax::return_: return return_statement(node[0]), true;
    case Syntax::raise: {
      const bool has_message = node[0].kind == Syntax::call && node[0].children.size() == 2;
      const std::string text = has_message ? message(node[0][1]).text : quoted(function_.source->text_of(node));
      return emit(sformat("throw tegula::Error({});", text)), true;
    }
    case Syntax::assert_: {
      Codes given = {condition(node[0])};
      if (!node[1].is_absent()) given.push_back(message(node[1]));
      if (is_jit(function_)) return emit(call_of({}, "tl::device_assert", given).text + ";"), false;
      const std::string text = given.size() == 2 ? given[1].text : quoted(function_.source->text_of(node));
      return emit(sformat("if ({}) throw tegula::Error({});", port_unary("not", given[0]).text, text)), false;
    }
    case Syntax::break_:
    case Syntax::continue_:
      if (native_loop_depth_ != traced_depth_) give_up("Triton has no `break` or `continue` at run time");
      return emit(node.kind == Syntax::break_ ? "break;" : "continue;"), false;
    case Syntax::expression: break;
    default: give_up("the porter does not know this kind of statement");
  }
  if (node[0].kind == Syntax::string) return append(lines_, comments_of(node[0].text)), false;
  if (node[0].kind == Syntax::ellipsis) return false;
  const Code value = expression(node[0]);
  if (value.is(Kind::block_pointer)) give_up("this gives a new block pointer, and changes none. Assign the result");
  const bool may_be_dropped =
      !accesses_.empty() || value.is(Kind::nothing) || (value.is(Kind::tensor) && !value.text.starts_with("tl::cdiv"));
  if (!value.is_simple()) emit(sformat(may_be_dropped ? "{};" : "static_cast<void>({});", value.text));
  return false;
}

void Translator::return_statement(const Node& value) {
  if (role_ == Role::kernel) {
    if (!value.is_absent() && value.kind != Syntax::none) give_up("a kernel gives no result");
    return emit(traced_depth_ > 0 ? "tl::return_();" : "return;");
  }
  if (is_in_traced_loop_) give_up("a helper cannot return from within a run-time loop");
  returns_from_branch_ |= traced_depth_ > 0;
  Code result = value.is_absent() ? literal(None()) : as_value(expression(value));
  if (result.is(Kind::function)) give_up("the porter cannot follow a function that is a result");
  if (result.is(Kind::nothing) && !result.text.empty()) emit(result.text + ";");
  if (result.is(Kind::nothing)) result = literal(None());
  if (role_ == Role::heuristic) learned_.result = Type{Kind::constant};

  Type type = result.is(Kind::tensor_type) ? Type{Kind::dtype}
              : is_jit(function_)          ? materialized(result.type)
                                           : result.type;
  if (learned_.result && !learned_.result->is(Kind::nothing)) {
    const std::optional<Type> both = join(*learned_.result, type);
    if (!both && type.is(Kind::none) && value.begin == value.end)
      return emit(sformat("throw tegula::Error(\"{} gives no result\");", function_.name));
    if (!both) give_up("the result is {} here and {} elsewhere, and no C++ type holds both", type, *learned_.result);
    type = *both;
  } else if (type.is(Kind::none)) {
    learned_.result = Type();
    return emit("return;");
  }
  learned_.result = type;
  const bool is_rebuilt = result.is(Kind::tuple) && spell(result.type) != spell(type);
  emit(sformat("return {};", convert(is_rebuilt ? repeatable(result) : result, type).text));
}

Lines Translator::arm(const Node& node, const Code& test, bool side, bool& leaves) {
  const Reach reach = !test.known ? Reach::perhaps : truth(*test.known) == side ? Reach::always : Reach::never;
  const llvm::SaveAndRestore<Reach> inner(reach_, test.is(Kind::tensor) ? reach_ : std::max(reach_, reach));
  return nested([&] { leaves = block(node); }, !test.is(Kind::boolean));
}

bool Translator::branch(const Node& node) {
  append(lines_, comments_.before(node[0].end));
  const Code test = condition(node[0]);
  if (const std::optional<bool> is_taken = test.as_flag()) {
    // The types of the arguments decide it.
    if (!*is_taken) comments_.before(node[1].end);
    const bool leaves = block(node[*is_taken ? 1 : 2]);
    comments_.before(node.end);
    return leaves;
  }
  const std::string beside = comments_.beside(node[0].end);
  const bool is_traced = !test.is(Kind::boolean);
  std::array<bool, 2> leaves{};
  Lines then = arm(node[1], test, true, leaves[0]);
  const bool has_elif = node[2].children.size() == 1 && function_.source->text_of(node[2][0]).starts_with("elif");
  if (has_elif) append(then, comments_.before(node[2].begin));
  const Lines otherwise = arm(node[2], test, false, leaves[1]);

  if (test.is(Kind::either) && otherwise.empty() && test.parts[2].as_flag() == false) {
    const Lines inner = nested([&] { emit_block(sformat("TL_IF ({})", test.parts[1].text), then); });
    emit_block(sformat("if ({})", test.parts[0].text), inner, beside);
  } else {
    emit_block(sformat("{} ({})", is_traced ? "TL_IF" : "if", test.text), then, beside);
    emit_else(otherwise);
  }
  return leaves[0] && leaves[1];
}

}  // namespace tegula::python::porting

#include "codegen/cuda/instructions.h"

#include "dsl/ir/printer.h"

namespace tegula::codegen {

using namespace ir;

namespace {

void emit_call(Scope& scope, std::string_view function, std::string_view argument = {}) {
  scope.out.line(sformat("{}({});", scope.prelude.use(function), argument));
}

std::string spell_operands(Scope& scope, const Op& op) {
  return joined(op.operands, [&](Value value) { return scope.at(value).text; });
}

/// Whether the instruction adds to the sums in step r.
std::string adds(const Multiply& multiply) {
  if (multiply.fresh_steps == 0) return "true";
  return multiply.fresh_steps == multiply.steps() ? "false" : sformat("r >= {}", multiply.fresh_steps);
}

void emit_instructions(Scope& scope, const Op& op) {
  const auto text = [&](Value value) { return scope.at(value).text; };
  const int count = scope.size(op.operands[0]);
  const std::string function = scope.prelude.use(op, scope.function().dtype(op.operands[2]));
  std::string pointer = text(op.operands[0]);
  if (op.access.scratch && op.access.shared) pointer = sformat("{}({})", scope.prelude.use("in_shared"), pointer);
  const std::string mask = text(op.operands[1]);
  if (op.is_atomic() && op.access.width == 1) {
    const std::string values = joined(ArrayRef<Value>(op.operands).drop_front(2), text);
    const std::string call = sformat("{}({}, {}, {})", function, pointer, values, mask);
    return scope.uses(op.result()) > 0 ? scope.define(op.result(), call) : scope.for_registers(count, call + ";");
  }
  if (op.opcode == Opcode::load) scope.define(op.result(), text(op.operands[2]));
  const std::string arguments = op.opcode == Opcode::load ? sformat("{}, {}", scope.address(op.result()), pointer)
                                                          : sformat("{}, {}", pointer, scope.address(op.operands[2]));
  scope.for_registers(count, sformat("{}<{}>({}, {});", function, op.access.width, arguments, mask), op.access.width);
}

}  // namespace

std::string spell_call(Scope& scope, const Op& op, std::string_view function) {
  const std::string numbers = op.numbers.empty() ? "" : sformat("<{}>", joined(op.numbers));
  return sformat("{}{}({})", scope.prelude.use(function), numbers, spell_operands(scope, op));
}

void emit_box(Scope& scope, const Op& op) {
  scope.out.line(sformat("{}<{}, {}>(maps.at[{}], {});", scope.prelude.use(to_string(op.opcode)), op.numbers[1],
                         op.numbers[2], op.numbers[0], spell_operands(scope, op)));
}

void emit_access(Scope& scope, const Op& op) {
  const std::string_view order = op.access.order;
  if (!op.is_atomic() || op.access.shared || order == "relaxed" || scope.size(op.operands[0]) == op.access.width) {
    return emit_instructions(scope, op);
  }
  // Each ordered instruction would have fences of its own. The elements are in no order, so they can share them.
  Op relaxed = op;
  relaxed.access.order = "relaxed";
  if (order != "acquire") scope.out.line(scope.prelude.use_fence("release", op.access.scope) + "();");
  emit_instructions(scope, relaxed);
  if (order != "release") scope.out.line(scope.prelude.use_fence("acquire", op.access.scope) + "();");
}

void emit_copy_async(Scope& scope, const Op& op) {
  const std::string arguments =
      joined(std::array{3, 0, 1, 2}, [&](int index) { return scope.at(op.operands[index]).text; });
  const std::string call = sformat("{}<{}>({});", scope.prelude.use("copy_async"), op.access.width, arguments);
  scope.for_registers(scope.size(op.operands[0]), call, op.access.width);
}

void emit_pairs(Scope& scope, const Op& op) {
  const std::string function = scope.prelude.use(sformat("to_{}_pair", c_type(scope.function().dtype(op.result()))));
  const std::string first = scope.at(op.operands[0]).text;
  const std::string second = scope.at(op.operands[0], {"r + 1", Expression::Binding::sum}).text;
  scope.define(op.result());
  scope.for_registers(scope.size(op.result()),
                      sformat("{}({}, {}, {});", function, scope.address(op.result()), first, second), 2);
}

void emit_multiply(Scope& scope, const Op& op, bool in_flight, bool left_lasts) {
  const Multiply multiply = Multiply::from(op);
  const bool is_wgmma = multiply.method == DotMethod::wgmma;
  const auto is_descriptor = [&](Value value) { return scope.function().dtype(value) == uint64; };

  const Value sums = op.operands[2];
  if (multiply.continues) {
    scope.bind(op.result(), scope.variable(sums));
  } else {
    scope.define(op.result(), scope.at(sums).text);
  }

  SmallVector<std::string> arguments;
  const auto pass = [&](Value value, const Multiply::Operand& operand) {
    const Expression index = spell_linear({"r"}, Numbers(operand.registers.begin(), operand.registers.end()));
    if (is_descriptor(value)) return arguments.push_back(scope.at(value, index).text);
    if (!is_wgmma) return arguments.push_back(scope.address(value, index));
    const std::string name = scope.variable(value);
    emit_call(scope, value == op.result() && !in_flight ? "renew" : "pin", name);
    arguments.push_back(sformat("&{}[{}]", name, index.text));
  };
  pass(op.result(), multiply.sums);
  pass(op.operands[0], multiply.a);
  pass(op.operands[1], multiply.b);
  if (is_wgmma) arguments.push_back(adds(multiply));

  const std::string function = scope.prelude.use(multiply, is_descriptor(op.operands[0]));
  if (is_wgmma) emit_call(scope, "begin_products");
  scope.for_registers(multiply.steps(), sformat("{}({});", function, joined(arguments)));
  if (!is_wgmma) return;
  emit_call(scope, "commit_products");
  if (left_lasts && !is_descriptor(op.operands[0])) emit_call(scope, "hold", scope.variable(op.operands[0]));
}

void emit_wait(Scope& scope, const Op& op) {
  scope.out.line(sformat("{}<{}>();", scope.prelude.use(to_string(op.opcode)), op.numbers[0]));
  for (auto [sums, result] : llvm::zip(op.operands, op.results)) {
    scope.bind(result, scope.variable(sums));
    emit_call(scope, "pin", scope.variable(result));
  }
}

void emit_assembly(Scope& scope, const Op& op) {
  const auto bound = [&](ArrayRef<Value> values, std::string_view mode) {
    return joined(values, [&](Value value) {
      return sformat(R"("{}{}"({}))", mode, register_constraint(scope.function().dtype(value)), scope.at(value).text);
    });
  };
  for (const Value result : op.results) scope.define(result);
  const std::string parts =
      sformat("{} : {} : {}", string_literal(op.texts[0]), bound(op.results, "="), bound(op.operands, ""));
  scope.for_registers(scope.size(op.result()),
                      sformat(op.numbers[0] ? "asm({});" : R"(asm volatile({} : "memory");)", parts));
}

void emit_report(Scope& scope, const Op& op) {
  const std::string which = scope.at(op.operands[0]).text;
  std::string format = string_literal(op.texts[0]);
  if (op.texts.size() > 1) {
    const std::string table = scope.new_name();
    scope.out.line(sformat("static const char* const {}[] = {{{}}};", table, joined(op.texts, string_literal)));
    format = sformat("{}[{} - 1]", table, which);
  }
  const std::string values =
      joined(ArrayRef<Value>(op.operands).drop_front(), [&](Value value) { return scope.at(value).text; });
  scope.for_registers(scope.size(op.operands[0]),
                      sformat("if ({}) {}({}{}, {});", which, scope.prelude.use(to_string(op.opcode)),
                              op.opcode == Opcode::stop ? "__FILE__, __LINE__, " : "", format, values));
}

}  // namespace tegula::codegen

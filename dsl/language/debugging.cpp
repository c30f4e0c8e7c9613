#include <tegula/language.h>

#include <cstdio>

#include "dsl/language/messages.h"
#include "dsl/language/rules.h"

namespace tegula::language {

using ir::Opcode;
using ir::Value;

namespace {

/// As in Triton: a space comes first, and a colon before any value.
std::string punctuated(std::string prefix, bool has_values) {
  if (has_values && !prefix.ends_with(": ")) {
    if (prefix.ends_with(' ')) prefix.pop_back();
    prefix += ": ";
  }
  return prefix.size() > 2 && !prefix.starts_with(' ') ? ' ' + prefix : prefix;
}

/// The value in a type that printf takes, and the conversion that prints it.
std::pair<Value, std::string> printable(Value value, bool hex) {
  const DType dtype = type_of(value).dtype;
  const int bits = dtype.primitive_bitwidth();
  if (dtype.is_ptr()) return {bitcast(value, uint64), "0x%llx"};
  if (hex && bits == 1) return {convert(value, uint64), "0x%llx"};
  if (hex) return {convert(bitcast(value, integer_type(bits, false)), uint64), sformat("0x%0{}llx", bits / 4)};
  if (dtype.is_floating()) return {convert(value, float64), "%f"};
  return {convert(value, int64), dtype.is_int_signed() ? "%lld" : "%llu"};
}

/// The format takes the whereabouts, and then the values.
void append_print(const std::string& format, const ir::Numbers& shape, ir::ArrayRef<Value> values = {}) {
  ir::Op op{Opcode::print, {builder().broadcast(constant(true, int1), shape)}};
  op.operands.append(whereabouts(builder(), shape));
  llvm::append_range(op.operands, values);
  op.texts = {sformat("pid (%u, %u, %u){}\n", format)};
  builder().append(std::move(op));
}

}  // namespace

void device_print(std::string_view prefix, const std::vector<Tensor>& values, const PrintOptions& options,
                  Location at) {
  const Call call(at);
  const std::string words = as_format(punctuated(std::string(prefix), !values.empty()));
  if (values.empty()) append_print(words, {});
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto [value, conversion] = printable(as_value(values[i]), options.hex);
    const ir::Numbers shape = type_of(value).shape;
    const std::string index =
        joined(shape, [](std::int64_t length) { return sformat("%{}u", std::to_string(length - 1).size()); });
    const std::string operand = values.size() > 1 ? sformat("(operand {}) ", i) : "";
    append_print(sformat(" idx ({}){}{}{}", index, words, operand, conversion), shape, value);
  }
}

void device_assert(const Operand& condition, std::string_view message, const Operand& mask) {
  const Call call(condition);
  if (!Trace::current().options.debug) return;
  const Tensor broken =
      compute("device_assert", Opcode::bit_and, {as_value(!condition), mask_or_true("device_assert", mask)});
  append_stop(builder(), as_value(broken), Complaint{builder().location, "assertion failed", std::string(message)});
}

void static_print(std::string_view text) {
  const std::string line = sformat("{}\n", text);
  std::fwrite(line.data(), 1, line.size(), stdout);
}

}  // namespace tegula::language

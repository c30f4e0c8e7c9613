#include "dsl/ir/printer.h"

#include <unordered_map>

#include "dsl/ir/libdevice.h"
#include "dsl/support/format.h"

namespace tegula::ir {
namespace {

std::string spell(const Access& access) {
  std::string text;
  for (const std::string_view word : {access.order, access.scope, access.cache, access.eviction}) {
    if (!word.empty()) text += sformat(".{}", word);
  }
  if (access.shared) text += ".shared";
  if (access.matrices != Access::Matrices::none)
    text += access.matrices == Access::Matrices::plain ? ".m8n8" : ".m8n8.trans";
  if (access.width > 1) text += sformat(".v{}", access.width);
  return text;
}

class Printer {
 public:
  explicit Printer(const Function& function) : function_(function) {}

  std::string print() {
    for (auto [value, name] : llvm::zip(function_.body.arguments, function_.parameter_names)) names_[value] = name;
    text_ = sformat("kernel {}", function_.name);
    print(function_.body, "");
    return text_ + "\n";
  }

 private:
  std::string use(ArrayRef<Value> values) {
    return joined(values, [&](Value value) { return "%" + (names_.count(value) ? names_[value] : "?"); });
  }

  std::string define(ArrayRef<Value> values) {
    return joined(values, [&](Value value) {
      if (!names_.count(value)) names_[value] = std::to_string(next_name_++);
      return sformat("{}: {}", use(value), function_.type(value));
    });
  }

  void print(const Region& region, const std::string& indent) {
    if (!region.arguments.empty()) text_ += sformat("{}({})", indent.empty() ? "" : " ", define(region.arguments));
    text_ += " {\n";
    for (const Op& op : region.ops) print(op, indent + "  ");
    if (!region.yields.empty()) text_ += sformat("{}  yield {}\n", indent, use(region.yields));
    text_ += indent + "}";
  }

  void print(const Op& op, const std::string& indent) {
    text_ += indent;
    if (!op.results.empty()) text_ += define(op.results) + " = ";
    text_ += sformat("{}{}", op.opcode, spell(op.access));
    if (!op.operands.empty()) text_ += " " + use(op.operands);
    if (op.opcode == Opcode::constant) {
      text_ += sformat(" {}", decode(op.numbers[0], function_.dtype(op.result())));
    } else if (op.opcode == Opcode::libdevice) {
      text_ += sformat(" [{}]", libdevice_overloads()[op.numbers[0]].cuda);
    } else if (!op.numbers.empty()) {
      text_ += sformat(" [{}]", joined(op.numbers));
    }
    for (const std::string& text : op.texts) text_ += " " + string_literal(text);
    for (const Region& region : op.regions) print(region, indent);
    text_ += "\n";
  }

  const Function& function_;
  std::unordered_map<Value, std::string> names_;
  int next_name_ = 0;
  std::string text_;
};

}  // namespace

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char c : text) {
    if (c == '\n') {
      literal += "\\n";
    } else if (c < ' ' || c > '~') {
      literal += sformat("\\{:03o}", static_cast<int>(c));
    } else {
      literal += sformat(c == '"' || c == '\\' || c == '?' ? "\\{}" : "{}", static_cast<char>(c));
    }
  }
  return literal + '"';
}

std::string to_string(const Function& function) { return Printer(function).print(); }

}  // namespace tegula::ir

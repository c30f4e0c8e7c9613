#include "dsl/python/porting/code.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <cmath>

namespace tegula::python::porting {
namespace {

Level level_of(std::string_view symbol) {
  static const std::map<std::string_view, Level> levels = {
      {"*", Level::product}, {"/", Level::product}, {"%", Level::product}, {"+", Level::sum},
      {"-", Level::sum},     {"<<", Level::shift},  {">>", Level::shift},  {"&", Level::bit_and},
      {"^", Level::bit_xor}, {"|", Level::bit_or},  {"&&", Level::and_},   {"||", Level::or_}};
  return levels.contains(symbol) ? levels.at(symbol) : Level::comparison;
}

bool needs_parentheses(const Code& operand, Level around, bool is_right) {
  const bool is_on_bits = around == Level::shift || (around >= Level::bit_and && around <= Level::bit_or);
  if (operand.level == Level::unary) return operand.text[0] == '!' && (is_on_bits || around == Level::comparison);
  if (operand.level == around) return is_right || around == Level::comparison;
  if (operand.level == Level::primary) return false;
  return operand.level > around || is_on_bits || operand.level == Level::and_;
}

std::string text_of(const Code& code, bool in_parentheses) {
  charge(code.text.size() / bytes_a_step / 4);  // it is soon freed
  return in_parentheses ? "(" + code.text + ")" : code.text;
}

Code integer_literal(Int number) {
  if (number < INT64_MIN || number > UINT64_MAX) give_up("{} does not fit in 64 bits", Value(number));
  // C++ would compute modulo 2^64 with an unsigned number, where a Const is checked.
  if (number > INT64_MAX) return {{Kind::constant}, sformat("tl::Const({}U)", Value(number))};
  const Type::Sign sign = number > 0 ? Type::Sign::positive : number == 0 ? Type::Sign::not_negative : Type::Sign::any;
  const Type type{Kind::integer, number > INT32_MAX || number <= INT32_MIN, sign};
  return {type, number == INT64_MIN ? "INT64_MIN" : to_string(Value(number))};
}

std::string spell_real(double number) {
  if (std::isnan(number)) return "std::numeric_limits<double>::quiet_NaN()";
  if (std::isinf(number)) return number < 0 ? "-tl::inf" : "tl::inf";
  return to_string(Const(number));
}

std::string spell_dtype(DType dtype) {
  if (dtype.is_ptr()) return sformat("tl::pointer_type({})", spell_dtype(dtype.element_ty()));
  if (dtype == bfloat16) return "tl::bfloat16";
  const std::string name = to_string(dtype);
  return name.starts_with("fp") ? "tl::float" + name.substr(2) : "tl::" + name;
}

Code spell_value(const Value& value) {
  if (known(value).is<None>()) return {{Kind::none}, "tl::none"};
  if (const auto* flag = value.as<bool>()) return {{Kind::boolean}, *flag ? "true" : "false"};
  if (const auto* number = value.as<Int>()) return integer_literal(*number);
  if (const auto* number = value.as<double>()) return {{Kind::real}, spell_real(*number)};
  if (const auto* text = value.as<std::string>()) return {{Kind::text}, quoted(*text)};
  if (const auto* dtype = value.as<DType>())
    return {{.kind = Kind::dtype, .is_floating = dtype->is_floating()}, spell_dtype(*dtype)};
  if (const auto* sequence = value.as<Sequence>(); sequence && !sequence->type.is<Class>()) {
    Codes items;
    for (const Value& item : sequence->items) items.push_back(literal(item));
    return display(std::move(items));
  }
  if (wrapped_function(value))
    return {{.kind = Kind::function, .closure = std::make_shared<Closure>(Closure{value})}, {}};
  if (value.is<Instance>()) {
    // A member of an IntEnum is its number, and one of torch's dtypes is Triton's.
    if (const std::optional<Value> number = call_special(value, "__index__")) return spell_value(*number);
    // The dtypes of other makers' GPUs are only names, which equal no dtype.
    const bool is_torchs = is_instance(value, evaluator().stand_in("torch", "dtype"));
    if (is_torchs && attribute(value, "element").is<DType>()) return spell_value(attribute(value, "element"));
    if (is_torchs || is_instance(value, evaluator().stand_in("triton.language", "dtype")))
      return spell_value(attribute(value, "name"));
  }
  give_up("{} has no counterpart in C++", value);
}

}  // namespace

bool Code::is_simple() const {
  return llvm::all_of(text,
                      [](char c) { return llvm::isAlnum(c) || !llvm::isASCII(c) || c == '_' || c == ':' || c == '.'; });
}

std::optional<bool> Code::as_flag() const {
  return text == "true" || text == "false" ? std::optional(text == "true") : std::nullopt;
}

std::optional<Int> Code::as_index() const {
  return known && known->is<Int>() ? std::optional(*known->as<Int>()) : std::nullopt;
}

Code literal(const Value& value) {
  const Step step;
  Code code = spell_value(value);
  if (code.text.starts_with('-')) code.level = Level::unary;
  if (code.type.is_host() && !value.is<Instance>()) code.known = value;
  return code;
}

std::string quoted(std::string_view text) {
  std::string spelled = "\"";
  for (const char& c : text) {
    const bool may_be_trigraph = c == '?' && spelled.back() == '?';
    if (c == '\n') {
      spelled += &c == &text.back() ? "\\n" : "\\n\" \"";  // each line is a literal, so that the text can be folded
    } else if (c == '"' || c == '\\' || may_be_trigraph) {
      spelled += {'\\', c};
    } else {
      spelled += llvm::isPrint(c) ? std::string{c} : sformat("\\{:03o}", static_cast<unsigned char>(c));
    }
  }
  // A plain literal would end at a NUL.
  return text.find('\0') == std::string_view::npos ? spelled + '"'
                                                   : sformat("std::string({}\", {})", spelled, text.size());
}

Code display(Codes items) {
  Type type = tuple_of({});
  for (const Code& item : items) type.items.push_back(item.type);
  Code code = braced(type, items, spell(type));
  check_length(code.text.size());
  charge(code.text.size());
  code.parts = std::move(items);
  return code;
}

Code parenthesized(Code code) {
  code.text = text_of(code, code.level != Level::primary);
  code.level = Level::primary;
  return code;
}

Code member(Type type, const Code& object, std::string_view member) {
  return {std::move(type), sformat("{}.{}", parenthesized(object).text, member)};
}

Code call_of(Type type, std::string_view function, std::span<const Code> arguments) {
  return {std::move(type), sformat("{}({})", function, joined(arguments, std::mem_fn(&Code::text)))};
}

Code braced(Type type, std::span<const Code> items, std::string_view name) {
  return {std::move(type), sformat("{}{{{}}}", name, joined(items, std::mem_fn(&Code::text)))};
}

Code prefix(Type type, std::string_view symbol, const Code& operand) {
  return {std::move(type), std::string(symbol) + parenthesized(operand).text, Level::unary};
}

Code infix(Type type, const Code& left, std::string_view symbol, const Code& right) {
  const Level level = level_of(symbol);
  return {std::move(type),
          sformat("{} {} {}", text_of(left, needs_parentheses(left, level, false)), symbol,
                  text_of(right, needs_parentheses(right, level, true))),
          level};
}

Code ternary(Type type, const Code& condition, const Code& then, const Code& otherwise) {
  return {std::move(type),
          sformat("{} ? {} : {}", text_of(condition, condition.level == Level::conditional),
                  text_of(then, then.level == Level::conditional), otherwise.text),
          Level::conditional};
}

}  // namespace tegula::python::porting

#include "dsl/python/evaluator/text.h"

#include <llvm/ADT/StringExtras.h>

#include <cctype>
#include <charconv>
#include <cmath>

#include "dsl/python/evaluator/evaluator.h"
#include "dsl/python/evaluator/objects.h"
#include "dsl/python/tracing/tracing.h"
#include "dsl/support/utf8.h"

namespace tegula::python {
namespace {

/// Of a format. More could ask for a huge width.
constexpr std::ptrdiff_t most_digits = 6;

std::string paid(std::string text) {
  check_length(text.size());
  charge(text.size() / bytes_a_step);
  return text;
}

std::string spell(Int number) {
  std::string digits;
  for (Int rest = number; rest != 0 || digits.empty(); rest /= 10) {
    digits.insert(digits.begin(), static_cast<char>('0' + std::abs(static_cast<int>(rest % 10))));
  }
  return number < 0 ? "-" + digits : digits;
}

std::string spell(const Sequence& sequence) {
  const std::string items = paid(joined(Values(sequence.items)));
  if (sequence.kind == Sequence::Kind::list) return "[" + items + "]";
  if (sequence.kind == Sequence::Kind::set) return "{" + items + "}";
  const std::string name = sequence.type.is<Class>() ? sequence.type.as<Class>()->name : "";
  return name + "(" + items + (sequence.items.size() == 1 ? ",)" : ")");
}

/// A number's text in lower case, without its spaces, underscores and sign.
std::string magnitude(std::string_view text, bool& is_negative) {
  charge(text.size() / 8);
  std::string plain;
  for (const unsigned char c : text) {
    if (!std::isspace(c) && c != '_') plain += static_cast<char>(std::tolower(c));
  }
  is_negative = plain.starts_with('-');
  return plain.substr(is_negative || plain.starts_with('+') ? 1 : 0);
}

}  // namespace

std::string to_string(const Value& value) {
  const Step step;
  if (value.is<None>()) return "None";
  if (const auto* flag = value.as<bool>()) return *flag ? "True" : "False";
  if (const auto* number = value.as<Int>()) return spell(*number);
  if (const auto* number = value.as<double>()) return to_string(Const(*number));
  if (value.is<std::string>()) return "'" + to_text(value) + "'";
  if (const auto* dtype = value.as<DType>()) return to_string(*dtype);
  if (const auto* traced = value.as<RunTime>()) return spell_type(*traced);
  if (const auto* sequence = known(value).as<Sequence>()) return spell(*sequence);
  if (const auto* dict = value.as<Dict>()) {
    const auto spell_entry = [](const auto& entry) { return sformat("{}: {}", entry.first, entry.second); };
    return "{" + paid(joined(Dict::Entries(dict->entries()), spell_entry)) + "}";
  }
  if (const auto* function = value.as<Function>()) return sformat("<function {}>", function->name);
  if (const auto* type = value.as<Class>()) return sformat("<class {}>", type->name);
  if (const auto* module = value.as<Module>()) return sformat("<module {}>", module->name);
  if (const std::optional<Value> text = call_special(value, "__repr__")) return to_text(*text);
  return sformat("<{} object>", class_of(value).as<Class>()->name);
}

std::string format_value(const Value& value, std::string_view specification) {
  if (specification.empty()) {
    if (value.is<std::string>()) return to_text(value);
    const std::optional<Value> text = call_special(value, "__str__");
    return text ? to_text(*text) : to_string(value);
  }
  const std::string pattern = sformat("{{:{}}}", specification);
  if (llvm::count_if(specification, llvm::isDigit) <= most_digits &&
      specification.find_first_of("{}") == std::string_view::npos) {
    const std::string text = format_value(value);
    try {
      if (!value.is_number()) return sformat(pattern, text);
      if (value.is<double>() || specification.ends_with('f')) return sformat(pattern, to_real(value));
      return sformat(pattern, static_cast<std::int64_t>(to_integer(value)));
    } catch (const std::runtime_error&) {
      // fmt has most of Python's specifications, but not this one.
    }
  }
  give_up("the format '{}' is not supported", specification);
}

Values characters(std::string_view text) {
  Values all;
  for (std::size_t first = 0, end = 1; first < text.size(); first = end++) {
    while (end < text.size() && !starts_character(text[end])) ++end;
    charge(2);
    all.emplace_back(std::string(text.substr(first, end - first)));
  }
  return all;
}

Int parse_integer(std::string_view text, int base) {
  bool is_negative = false;
  std::string digits = magnitude(text, is_negative);
  const int prefixed = digits.starts_with("0x") ? 16 : digits.starts_with("0o") ? 8 : digits.starts_with("0b") ? 2 : 0;
  if (base == 0) base = prefixed ? prefixed : 10;
  if (base == prefixed) digits.erase(0, 2);
  if (digits.empty()) raise_error("ValueError", "'{}' is not an integer", text);
  Int number = 0;
  for (const char c : digits) {
    const int digit = c >= '0' && c <= '9' ? c - '0' : c >= 'a' && c <= 'z' ? c - 'a' + 10 : base;
    if (digit >= base) raise_error("ValueError", "'{}' is not an integer", text);
    if (__builtin_mul_overflow(number, base, &number) || __builtin_add_overflow(number, digit, &number)) {
      give_up("this integer needs more than 128 bits");
    }
  }
  return is_negative ? -number : number;
}

double parse_real(std::string_view text) {
  bool is_negative = false;
  const std::string digits = magnitude(text, is_negative);
  double number = 0;
  const auto [end, fault] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (fault == std::errc::invalid_argument || end != digits.data() + digits.size() || digits.starts_with('-')) {
    raise_error("ValueError", "'{}' is not a number", text);
  }
  if (fault == std::errc::result_out_of_range) number = digits.find("e-") == std::string::npos ? HUGE_VAL : 0;
  return is_negative ? -number : number;
}

}  // namespace tegula::python

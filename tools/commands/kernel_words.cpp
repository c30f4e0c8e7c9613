#include "tools/commands/kernel_words.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <optional>

#include "dsl/python/reader.h"
#include "dsl/python/syntax/parser.h"
#include "dsl/support/dtype_names.h"
#include "dsl/support/format.h"

namespace tegula::tools {
namespace {

using llvm::StringRef;

constexpr int oldest_architecture = 75;

template <class... A>
[[noreturn]] void refuse(std::string_view pattern, const A&... arguments) {
  throw WrongCall(sformat(pattern, arguments...));
}

/// Words with dots between them, of which the first is no number: `gelu`, `Mode.FAST` or `pointers.0`.
bool is_dotted_name(StringRef text) {
  const auto is_letter = [](char c) { return llvm::isAlnum(c) || c == '_' || !llvm::isASCII(c); };
  llvm::SmallVector<StringRef> words;
  text.split(words, '.');
  return llvm::all_of(words, [&](StringRef word) { return !word.empty() && llvm::all_of(word, is_letter); }) &&
         !llvm::isDigit(text.front());
}

std::optional<Const> try_to_evaluate(std::string_view text) {
  try {
    return python::evaluate_text(text);
  } catch (const Error&) {
    return std::nullopt;
  }
}

PointerTo parse_pointer(const std::string& text) {
  const std::string element = text.substr(1);
  if (const std::optional<DType> dtype = element_named(element)) return {*dtype};
  const std::optional<Const> value = try_to_evaluate(element.starts_with("tl.") ? element : "tl." + element);
  if (value && std::holds_alternative<DType>(value->variant())) return {value->as<DType>()};
  refuse("'{}' is not a pointer to one of {}", text,
         joined(short_dtype_names, [](const auto& entry) { return entry.first; }));
}

Given parse_value(const std::string& name, const std::string& text) {
  if (text.empty() || text == "@") refuse("'{}={}' has no value", name, text);
  if (text.starts_with('@')) return ArrayFile{text.substr(1)};
  if (text.starts_with('*')) return parse_pointer(text);
  try {
    return python::evaluate_text(text);
  } catch (const Error& error) {
    if (!is_dotted_name(text)) refuse("the value of {}: {}", name, error.what());
    return Const(Expression{text});
  }
}

std::map<std::string, Given> parse_assignments(const std::vector<std::string>& words) {
  std::map<std::string, Given> values;
  for (const std::string& word : words) {
    const std::size_t sign = word.find('=');
    const std::string name = word.substr(0, sign);
    if (sign == word.npos || !is_dotted_name(name)) refuse("'{}' is not NAME=VALUE", word);
    if (!values.emplace(name, parse_value(name, word.substr(sign + 1))).second) refuse("'{}' is given twice", name);
  }
  return values;
}

/// Cuts at the commas that are outside brackets. As in Python, one may end the list.
std::vector<std::string> split_at_commas(StringRef text) {
  std::vector<std::string> parts(1);
  int depth = 0;
  for (const char c : text.trim()) {
    if (StringRef("([{").contains(c)) ++depth;
    if (StringRef(")]}").contains(c)) --depth;
    if (c == ',' && depth == 0) {
      parts.emplace_back();
    } else if (c != ' ' || !parts.back().empty()) {
      parts.back() += c;
    }
  }
  if (parts.size() > 1 && parts.back().empty()) parts.pop_back();
  return parts;
}

std::vector<std::string> parse_grid(const std::string& text) {
  std::vector<std::string> lengths = split_at_commas(text);
  if (lengths.size() > 3 || llvm::is_contained(lengths, "")) refuse("the grid '{}' is not X[,Y[,Z]]", text);
  for (const std::string& length : lengths) {
    try {
      python::parse_expression(python::Source("--grid", length));
    } catch (const Error& error) {
      refuse("{}", error.what());
    }
    const std::optional<Const> value = try_to_evaluate(length);
    if (!value) continue;  // it needs the arguments
    const auto* number = std::get_if<std::int64_t>(&value->variant());
    if (!number || *number < 0) refuse("the grid's length '{}' is not a whole number", length);
  }
  return lengths;
}

}  // namespace

KernelWords::KernelWords(const KernelOptions& options)
    : values(parse_assignments(options.values)), loading{.search_path = options.search_path} {
  const auto [path, function] = StringRef(options.kernel).rsplit(':');
  if (path.empty() || !is_dotted_name(function)) refuse("'{}' is not FILE.py:KERNEL", options.kernel);
  file = path;
  name = function;
  loading.globals = parse_globals(options.globals);
  if (options.grid) grid = parse_grid(*options.grid);
}

Config parse_globals(const std::vector<std::string>& words) {
  Config globals;
  for (const auto& [global, given] : parse_assignments(words)) {
    if (!std::holds_alternative<Const>(given)) refuse("the global {} cannot be an array or a pointer", global);
    globals.entries.push_back({global, std::get<Const>(given)});
  }
  return globals;
}

int parse_architecture(const std::string& text) {
  StringRef digits = text;
  digits.consume_front("sm_");
  digits.consume_back("a");
  int number = 0;
  if (digits.size() > 3 || digits.getAsInteger(10, number) || number < oldest_architecture) {
    refuse("'{}' is not an architecture from sm_{} on, such as sm_90", text, oldest_architecture);
  }
  return number;
}

Stage parse_stage(const std::string& text) {
  if (text == "ir") return Stage::ir;
  if (text == "cuda") return Stage::cuda;
  if (text == "ptx") return Stage::ptx;
  if (text == "cubin") return Stage::cubin;
  refuse("'{}' is not ir, cuda, ptx or cubin", text);
}

}  // namespace tegula::tools

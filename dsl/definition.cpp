#include <llvm/ADT/StringExtras.h>
#include <tegula/detail/definition.h>

#include "dsl/support/format.h"
#include "dsl/support/reserved.h"

namespace tegula {

Config::Config(std::initializer_list<NamedArgument> named) {
  for (const auto& [name, given] : named) {
    entries.push_back({std::string(name), given.value()});
    if (given.kind() == Argument::Kind::number) entries.back().dtype = given.dtype();
  }
}

const Const& Config::operator[](std::string_view name) const {
  for (const Entry& entry : entries) {
    if (entry.name == name) return entry.value;
  }
  fail("the config {{{}}} has no '{}'", *this, name);
}

std::string to_string(const Config& config) {
  return joined(config.entries, [](const Config::Entry& entry) { return sformat("{}={}", entry.name, entry.value); });
}

std::vector<std::string> detail::parameter_names(std::string_view declarations) {
  const auto is_letter = [](char c) { return llvm::isAlnum(c) || c == '_' || !llvm::isASCII(c); };
  std::vector<std::string> names;
  std::string word;  // the last one outside brackets
  int depth = 0;
  char previous = ' ';
  for (const char c : declarations) {
    if (c == '<' || c == '(' || c == '[') ++depth;
    if (c == '>' || c == ')' || c == ']') --depth;
    if (depth == 0 && c == ',') names.push_back(word);
    if (depth == 0 && is_letter(c)) word = (is_letter(previous) ? word : "") + c;
    previous = c;
  }
  if (!word.empty()) names.push_back(word);
  for (std::string& name : names) {
    if (name.ends_with('_') && is_reserved(name)) name.pop_back();
    if (name.ends_with("___") && is_the_systems(name.substr(0, name.size() - 3))) name.resize(name.size() - 3);
  }
  return names;
}

}  // namespace tegula

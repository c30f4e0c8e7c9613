#include "dsl/python/porting/lines.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "dsl/python/syntax/unicode.h"
#include "dsl/support/format.h"

namespace tegula::python::porting {
namespace {

using llvm::StringRef;

constexpr std::size_t columns = 120;
constexpr std::size_t step = 2, continuation = 4;
/// A line goes on under its opening bracket, if that is no further right.
constexpr std::size_t last_aligned_column = 48;

bool is_letter(char c) { return llvm::isAlnum(c) || c == '_' || !llvm::isASCII(c); }

/// Not a control character, nor one that turns the direction of text, of which compilers warn.
bool is_shown(char32_t code) {
  const bool turns = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return code == '\t' || (code >= ' ' && code != 0x7f && !turns);
}

/// Where the string or the comment that starts here ends, or else the next place.
std::size_t skip(StringRef code, std::size_t at) {
  if (code.substr(at).startswith("/*")) return code.find("*/", at) + 2;
  if (code[at++] != '"') return at;
  while (code[at] != '"') at += code[at] == '\\' ? 2 : 1;
  return at + 1;
}

/// A space at which a line may be folded.
struct Fold {
  std::size_t place;
  /// It grows with the depth of the brackets, and with how tightly the operator binds.
  std::size_t cost;
  /// Just after the innermost open bracket, or 0.
  std::size_t opening;
};

std::vector<Fold> folds_of(StringRef code) {
  static constexpr std::pair<StringRef, std::size_t> after[] = {{",", 0},  {";", 0},  {" ||", 2}, {" &&", 3}, {" |", 3},
                                                                {" &", 3}, {" +", 4}, {" -", 4},  {" *", 7},  {" /", 7},
                                                                {" <", 5}, {" >", 5}, {"=", 7}};
  constexpr std::size_t cost_of_depth = 8;
  std::vector<Fold> folds;
  std::vector<std::size_t> openings = {0};
  for (std::size_t at = 0; at < code.size(); at = skip(code, at)) {
    if (StringRef("([{").contains(code[at])) openings.push_back(at + 1);
    if (StringRef(")]}").contains(code[at]) && openings.size() > 1) openings.pop_back();
    if (code[at] != ' ') continue;
    const auto add = [&](std::size_t cost) {
      folds.push_back({at, cost + cost_of_depth * openings.size(), openings.back()});
    };
    const auto* found =
        llvm::find_if(after, [&](const auto& entry) { return code.take_front(at).endswith(entry.first); });
    if (found != std::end(after)) add(found->second);
    if (code.substr(at).startswith(" ? ") || code.substr(at).startswith(" : ")) add(1);
    if (code.substr(at - 1).startswith("\" \"")) add(0);
  }
  return folds;
}

std::string fold(StringRef code, std::size_t indent) {
  const std::vector<Fold> folds = folds_of(code);
  // Where each of the lines so far starts: its place in the code, and its column.
  std::vector<std::pair<std::size_t, std::size_t>> starts = {{0, indent}};
  const auto column_of = [&](std::size_t place) {
    const auto start = *llvm::find_if(llvm::reverse(starts), [&](const auto& each) { return each.first <= place; });
    return start.second + place - start.first;
  };
  std::string text(indent, ' ');
  while (true) {
    const std::size_t start = starts.back().first;
    const Fold* best = nullptr;
    const auto score = [&](const Fold& each) {
      return each.cost + (columns - std::min(columns, column_of(each.place))) / 16;
    };
    for (const Fold& each : folds) {
      if (each.place <= start) continue;
      if (best && column_of(each.place) > columns) break;
      if (!best || score(each) <= score(*best)) best = &each;
      if (code.substr(each.place - 1).startswith("\" \"")) {
        best = &each;
        break;
      }
    }
    const bool is_between_strings = best && code.substr(best->place - 1).startswith("\" \"");
    if (!best || (column_of(code.size()) <= columns && !is_between_strings)) return text + code.substr(start).str();
    const bool aligns = best->opening > 0 && column_of(best->opening) <= last_aligned_column;
    starts.emplace_back(best->place + 1, aligns ? column_of(best->opening) : indent + continuation);
    text += code.slice(start, best->place).str() + '\n' + std::string(starts.back().second, ' ');
  }
}

}  // namespace

void append(Lines& lines, const Lines& more, int deeper) {
  for (const Line& line : more) lines.push_back({line.depth + deeper, line.code, line.comment});
}

std::string to_string(const Lines& lines) {
  std::string text;
  for (const auto& [depth, code, comment] : lines) {
    const std::size_t indent = depth * step;
    const bool is_beside = !code.empty() && indent + code.size() + 2 + comment.size() <= columns;
    if (!comment.empty() && !is_beside) text += std::string(indent, ' ') + comment + (code.empty() ? "" : "\n");
    if (!code.empty()) text += fold(code, indent);
    text += is_beside && !comment.empty() ? sformat("  {}\n", comment) : "\n";
  }
  return text;
}

std::vector<std::string_view> names_in(std::string_view code) {
  std::vector<std::string_view> names;
  for (std::size_t at = 0; at < code.size();) {
    const std::string_view word = StringRef(code).substr(at).take_while(is_letter);
    const std::string_view before = code.substr(0, at);
    if (!word.empty() && !before.ends_with('.') && !before.ends_with("::") && !before.ends_with('"'))
      names.push_back(word);
    at = word.empty() ? skip(code, at) : at + word.size();
  }
  return names;
}

bool is_read_in(std::string_view code, std::string_view name) {
  if (code.starts_with(name) && code.substr(name.size()).starts_with(" = ")) code.remove_prefix(name.size());
  return code.find(name) != std::string_view::npos && llvm::is_contained(names_in(code), name);
}

std::string comment_of(std::string_view text, std::string_view slashes) {
  std::string plain;
  while (!text.empty()) {
    const Character next = first_character(text);
    plain += next.size > 0 && is_shown(next.code) ? text.substr(0, next.size) : " ";
    text.remove_prefix(std::max<std::size_t>(next.size, 1));
  }
  const StringRef trimmed = StringRef(plain).rtrim();
  // A backslash at the end would take the next line into the comment, and so might its trigraph.
  const bool goes_on = trimmed.endswith("\\") || trimmed.endswith("?\?/");
  return sformat("{}{}{}", slashes, std::string_view(trimmed), goes_on ? " //" : "");
}

Lines comments_of(std::string_view text, std::string_view slashes) {
  llvm::SmallVector<StringRef> parts;
  StringRef(text).rtrim().split(parts, '\n');
  std::size_t margin = text.size();
  for (const StringRef part : llvm::drop_begin(parts)) margin = std::min(margin, part.find_first_not_of(" \t"));
  Lines lines;
  for (const StringRef& part : parts) {
    const StringRef content = &part == parts.begin() ? part.ltrim() : part.substr(margin);
    if (!lines.empty() || !content.trim().empty())
      lines.push_back({.comment = comment_of(" " + content.str(), slashes)});
  }
  return lines;
}

}  // namespace tegula::python::porting

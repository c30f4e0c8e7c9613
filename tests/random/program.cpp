#include "tests/random/program.h"

#include <algorithm>
#include <set>
#include <sstream>

#include "dsl/support/format.h"

namespace tegula::test::random {
namespace {

const std::map<std::string, std::string_view> helpers{
    {"compose",
     "(gain, bias, next_gain, next_bias):\n"
     "    return gain * next_gain, bias * next_gain + next_bias\n"},
    {"restart",
     "(total, cut, next_total, next_cut):\n"
     "    return tl.where(next_cut, next_total, total + next_total), cut | next_cut\n"},
    {"lesser",
     "(a, a_tag, b, b_tag):\n"
     "    first = (a < b) | ((a == b) & (a_tag < b_tag))\n"
     "    return tl.where(first, a, b), tl.where(first, a_tag, b_tag)\n"},
    {"common", "(a, b):\n    return a & b\n"},
    {"odd_part",
     "(x):\n"
     "    while (x != 0) & ((x & 1) == 0):\n"
     "        x = x >> 1\n"
     "    return x\n"}};

std::string print(const std::vector<Statement>& body, const std::string& indent, Reader reader) {
  if (body.empty()) return indent + "pass\n";
  std::string text;
  for (const Statement& statement : body) {
    std::istringstream lines(statement.text);
    for (std::string line; std::getline(lines, line);) text += indent + line + "\n";
    if (statement.body) text += print(*statement.body, indent + "    ", reader);
    if (statement.is_ordered && reader == Reader::triton) text += indent + "tl.debug_barrier()\n";
  }
  return text;
}

std::set<std::string> words_in_body(const Program& program) {
  const std::vector<std::string> words = words_of(print(program.body, "", Reader::tegula));
  return {words.begin(), words.end()};
}

/// Takes each program to its own part of the buffers.
std::string prologue(const Program& program) {
  std::string text;
  for (const auto& [name, buffer] : program.buffers) {
    if (buffer.split && program.programs() > 1) text += sformat("    {} += pid * {}\n", name, buffer.size);
  }
  if (text.empty() && !words_in_body(program).contains("pid")) return text;
  return "    pid = tl.program_id(0) + tl.program_id(1) * tl.num_programs(0)\n" + text;
}

}  // namespace

std::vector<std::string> words_of(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace_if(
      spaced, [](unsigned char c) { return !std::isalnum(c) && c != '_'; }, ' ');
  std::istringstream words(spaced);
  return {std::istream_iterator<std::string>(words), {}};
}

std::string spell(DType dtype) {
  if (dtype.is_fp8()) return dtype == float8e5 ? "tl.float8e5" : "tl.float8e4nv";
  if (dtype == bfloat16) return "tl.bfloat16";
  const char* kind = dtype.is_floating() ? "float" : dtype.is_int_signed() || dtype.is_bool() ? "int" : "uint";
  return sformat("tl.{}{}", kind, dtype.primitive_bitwidth());
}

Program trimmed(Program program) {
  const std::set<std::string> words = words_in_body(program);
  const auto is_unused = [&](const auto& entry) { return !words.contains(entry.first); };
  std::erase_if(program.buffers, is_unused);
  std::erase_if(program.numbers, is_unused);
  return program;
}

std::string source_of(const Program& program, Reader reader) {
  const std::set<std::string> words = words_in_body(program);
  std::string text = words.contains("tegula") ? "import tegula\n" : "";
  text += "import triton\nimport triton.language as tl\n";
  for (const auto& [name, rest] : helpers) {
    if (words.contains(name)) text += sformat("\n@triton.jit\ndef {}{}", name, rest);
  }
  std::vector<std::string> parameters;
  for (const auto& entry : program.buffers) parameters.push_back(entry.first);
  for (const auto& entry : program.numbers) parameters.push_back(entry.first);
  return sformat("{}\n@triton.jit\ndef made_up({}):\n{}{}", text, joined(parameters), prologue(program),
                 print(program.body, "    ", reader));
}

}  // namespace tegula::test::random

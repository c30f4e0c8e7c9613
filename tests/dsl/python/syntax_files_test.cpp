// Files as people save them, and as they break them.
#include <gtest/gtest.h>

#include "tests/dsl/python/syntax_trees.h"
#include "tests/support/errors.h"

namespace tegula::python {
namespace {

using namespace std::string_view_literals;

struct Mistake {
  std::string_view bytes;
  int line;
  std::string_view words;
};

void expect_refused(std::initializer_list<Mistake> mistakes) {
  for (const Mistake& mistake : mistakes) {
    const auto parse = [&] { parse_module(Source("a.py", mistake.bytes)); };
    EXPECT_TRUE(test::fails_at({"a.py", mistake.line}, parse, {mistake.words})) << mistake.bytes.substr(0, 100);
  }
}

std::string repeated(std::string_view text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST(SyntaxOfFiles, TheWayOfSavingMakesNoDifference) {
  for (const std::string_view bytes : {
           "if a:\n    b = '''é\n'''\n    pass\n",
           "if a:\r\n    b = '''é\r\n'''\r\n    pass\r\n",
           "if a:\r    b = '''é\r'''\r    pass\r",
           "\xef\xbb\xbfif a:\n\tb = '''é\n'''\n\tpass",
           "\f\nif a:  # 注释\n# b\n\n        \n  b \\\r\n= (\n'é\\n'\n      )\n\f  pass\n     # c",
           "#!/usr/bin/python\n# -*- coding: Latin_1 -*-\nif a: b = '\xe9\\n'; pass",
           "# vim: set fileencoding=utf-8 :\nif a: b = 'é\\n'; pass",
           "\n\n# coding: latin-1 comes too late here\nif a: b = 'é\\n'; pass",
       }) {
    EXPECT_EQ(outline_of_module(bytes), "(if a (block (assign (string:é\n) b) (pass)) (block))") << bytes;
  }
}

TEST(SyntaxOfFiles, OtherAlphabetsAndEncodings) {
  EXPECT_EQ(outline_of_module("größe = α_1 + 块"), "(assign (binary:+ α_1 块) größe)");
  EXPECT_EQ(outline_of_module("# coding: cp1252\n'\x80'"), "(expression (string:€))");
  EXPECT_EQ(outline_of_module("# coding=gbk\n'\xd6\xd0'"), "(expression (string:中))");
}

TEST(SyntaxOfFiles, AFileMayBeEmpty) {
  for (const std::string_view bytes : {"", "\xef\xbb\xbf", "  ", "# a"}) EXPECT_EQ(outline_of_module(bytes), "");
}

TEST(SyntaxOfFiles, RefusesWhatIsNotText) {
  expect_refused({
      {"a\nb = '\0'"sv, 2, "NUL"},
      {"a\n\n# \xe9", 3, "0xe9 is not UTF-8"},
      {"'\xc0\x80'", 1, "not UTF-8"},
      {"'\xed\xa0\x80'", 1, "not UTF-8"},
      {"\xff\xfe#\0"sv, 1, "UTF-16"},
      {"# coding: klingon", 1, "'klingon'"},
      {"# coding: ascii\n'é'", 1, "'ascii'"},
      {"\xef\xbb\xbf# coding: latin-1", 1, "byte-order mark"},
  });
}

TEST(SyntaxErrors, ShowTheLineWithACaret) {
  const auto parse = [] { parse_module(Source("a.py", "if a:\r\n\té = f(b cd)\r\n")); };
  EXPECT_TRUE(test::fails_with(parse, {"a.py:2: invalid syntax: expected ',' or ')', found 'cd'\n"
                                       "    é = f(b cd)\n"
                                       "            ^~"}));
}

TEST(SyntaxErrors, InTokens) {
  expect_refused({
      {"a = (\nb,\n", 1, "'(' was never closed"},
      {"a = (\nb]", 2, "']' does not match the '(' on line 1"},
      {"a)", 1, "unmatched ')'"},
      {"a\nb = 'c\n'", 2, "never closed"},
      {"a\n'''b\n\n", 2, "never closed"},
      {"a = 010", 1, "0o"},
      {"a = 1__0", 1, "invalid number"},
      {"a = 0b12", 1, "invalid number"},
      {"a = 1e", 1, "invalid number"},
      {"a = $", 1, "U+0024"},
      {"f(a，b)", 1, "U+FF0C"},
      {"a\u00a0= b", 1, "U+00A0"},
      {"a \\ \nb", 1, "backslash"},
      {"a \\", 1, "ends after a backslash"},
      {R"('\x4')", 1, R"(invalid \x escape)"},
      {R"('\U00110000')", 1, R"(invalid \U escape)"},
      {"b'é'", 1, "ASCII"},
      {"b'a' 'b'", 1, "cannot be joined"},
      {"f'a}'", 1, "single '}'"},
      {"f'{}'", 1, "expected an expression"},
      {"f'{a:b'", 1, "'{' was never closed"},
      {"f'{a!x}'", 1, "r, s or a"},
  });
}

TEST(SyntaxErrors, InIndentation) {
  expect_refused({
      {"a\n  b", 2, "unexpected indent"},
      {"if a:\nb", 2, "expected an indented block"},
      {"if a:\n", 1, "the end of the file"},
      {"if a:\n    b\n  c", 3, "matches no enclosing block"},
      {"if a:\n\tb\n        c", 3, "tabs and spaces"},
      {"if a:\n    if b:\n\tc", 3, "tabs and spaces"},
  });
}

TEST(SyntaxErrors, InGrammar) {
  expect_refused({
      {"print 'a'", 1, "found a string"},
      {"if a = b: pass", 1, "expected ':'"},
      {"a + not b", 1, "found 'not'"},
      {"a, f() = b", 1, "cannot assign"},
      {"del *a", 1, "found '*'"},
      {"del [a, 1]", 1, "cannot delete"},
      {"a, b += c", 1, "can be updated"},
      {"a, b: c", 1, "can be annotated"},
      {"(*a)", 1, "comma"},
      {"[*a for a in b]", 1, "cannot unpack"},
      {"f(a=b,\n  c)", 2, "positional argument"},
      {"f(a, b for b in c)", 1, "parentheses"},
      {"def f(a=b, /, c): pass", 1, "needs a default"},
      {"def f(*, **a): pass", 1, "bare '*'"},
      {"def f(**a, b): pass", 1, "expected ')'"},
      {"try: pass\na", 2, "'except' or 'finally'"},
      {"try: pass\nexcept A: pass\nexcept* B: pass", 3, "both"},
      {"match a:\n  case B(c=d, e): pass", 2, "positional pattern"},
      {"match a:\n  case 1 + 2: pass", 2, "imaginary"},
      {"match a:\n  case {**b, 1: c}: pass", 2, "last"},
  });
  EXPECT_TRUE(test::fails_with([] { parse_expression(Source("N", "a = b")); }, {"N:1", "end of the expression"}));
}

TEST(SyntaxErrors, AFileCutAnywhereParsesOrNamesALine) {
  const std::string_view whole =
      "@a(b=[1e-3, 0x1f])\ndef é(c: d = '\\x41', *e):\n\twith (f as g):\n\t\tmatch h:\n\t\t\tcase {1: i}: \\\n"
      " return f'''{j!r:{k}}\\N{BULLET}''' <= l[::2]  # m\n";
  EXPECT_EQ(parse_module(Source("a.py", whole))[0].text, "é");
  for (std::size_t size = 0; size < whole.size(); ++size) {
    try {
      parse_module(Source("a.py", whole.substr(0, size)));
    } catch (const Error& error) {
      EXPECT_EQ(std::string_view(error.what()).substr(0, 5), "a.py:");
    }
  }
}

TEST(SyntaxDepth, LongChainsParse) {
  const auto height = [](const std::string& text) { return parse_module(Source("a.py", text))[0].height; };
  EXPECT_EQ(height("a" + repeated("+a", 3000)), 3001);
  EXPECT_EQ(height("if a: pass\n" + repeated("elif a: pass\n", 1500)), 3002);
  EXPECT_EQ(height(repeated("[", 200) + repeated("]", 200)), 200);
  EXPECT_EQ(height("a" + repeated(" or a", 10000)), 2);
}

TEST(SyntaxDepth, DeeperTreesAreRefused) {
  constexpr int many = 20000;
  std::string blocks;
  for (int i = 0; i < 200; ++i) blocks += repeated(" ", i) + "if a:\n";
  expect_refused({
      {"a" + repeated("+a", many), 1, "4000 levels"},
      {"a" + repeated(".a()", many), 1, "4000 levels"},
      {repeated("(", 10) + "a" + repeated(repeated("+a", 1000) + ")", 10), 1, "4000 levels"},
      {repeated("-", many) + "a", 1, "1000 levels"},
      {repeated("a**", many) + "a", 1, "1000 levels"},
      {repeated("lambda a=", many), 1, "1000 levels"},
      {repeated("a if a else ", many) + "a", 1, "1000 levels"},
      {repeated("(", many), 1, "200 deep"},
      {repeated("f'{", many), 1, "200 deep"},
      {blocks, 101, "100 deep"},
  });
  const std::string arms = "if a: pass\n" + repeated("elif a: pass\n", many);
  EXPECT_TRUE(test::fails_with([&] { parse_module(Source("a.py", arms)); }, {"4000 levels"}));
}

}  // namespace
}  // namespace tegula::python

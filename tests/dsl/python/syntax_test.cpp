// Python 3.12 accepts and refuses the same sources, and its `ast` module gives the same trees in other words.
#include <gtest/gtest.h>

#include "dsl/python/syntax/parser.h"
#include "tests/dsl/python/syntax_trees.h"

namespace tegula::python {
namespace {

using Examples = std::initializer_list<std::pair<std::string_view, std::string_view>>;

void expect_expressions(Examples examples) {
  for (const auto& [text, tree] : examples) EXPECT_EQ(outline(parse_expression(Source("a.py", text))), tree) << text;
}

void expect_statements(Examples examples) {
  for (const auto& [text, tree] : examples) EXPECT_EQ(outline_of_module(text), tree) << text;
}

TEST(Syntax, OperatorsBindAsInPython) {
  expect_expressions({
      {"a - b - c * d // e", "(binary:- (binary:- a b) (binary:// (binary:* c d) e))"},
      {"a | b ^ c & d << e + f @ g",
       "(binary:| a (binary:^ b (binary:& c (binary:<< d (binary:+ e (binary:@ f g))))))"},
      {"-a ** -b ** c * d", "(binary:* (unary:- (binary:** a (unary:- (binary:** b c)))) d)"},
      {"await a.b ** c", "(binary:** (await (attribute:b a)) c)"},
      {"a or b and not c == d or e", "(logical:or a (logical:and b (unary:not (comparison c (relation:== d)))) e)"},
      {"a < b & c is not d not in e",
       "(comparison a (relation:< (binary:& b c)) (relation:is not d) (relation:not in e))"},
      {"(a < b) < c", "(comparison (comparison a (relation:< b)) (relation:< c))"},
      {"a if b else c if d else e", "(conditional b a (conditional d c e))"},
      {"lambda a, b=c: a, d", "(tuple (lambda (parameters (parameter:a ? ?) (parameter:b ? c)) a) d)"},
  });
}

TEST(Syntax, CallsAndSubscripts) {
  expect_expressions({
      {"f(a, b := c, k=d, *e, **g,)", "(call f a (named b c) (keyword:k d) (starred e) (double_starred g))"},
      {"f(a for a in b)", "(call f (comprehension:generator a (clause a b)))"},
      {"a[:, None].b", "(attribute:b (subscript a (tuple (slice ? ? ?) (none))))"},
      {"a[b:c:d][::e][...]", "(subscript (subscript (subscript a (slice b c d)) (slice ? ? e)) (ellipsis))"},
      {"a[*b]", "(subscript a (tuple (starred b)))"},
  });
}

TEST(Syntax, Displays) {
  expect_expressions({
      {"(), (a), (a,), [], {}, {a}", "(tuple (tuple) a (tuple a) (list) (dict) (set a))"},
      {"{a: True, **b}", "(dict (pair a (true)) (double_starred b))"},
      {"[a for a, *b in c if d if e async for f in g]",
       "(comprehension:list a (clause (tuple a (starred b)) c d e) (clause f g))"},
      {"{a: b for a in c}", "(comprehension:dict (pair a b) (clause a c))"},
      {"{a := b for b in c}", "(comprehension:set (named a b) (clause b c))"},
      {"(yield), (yield a, b), (yield from c)", "(tuple (yield ?) (yield (tuple a b)) (yield_from c))"},
  });
}

TEST(Syntax, Numbers) {
  expect_expressions({
      {"1_000, 0X_fE, 0o17, 0B1_0, 00",
       "(tuple (integer:1000) (integer:0xfe) (integer:0o17) (integer:0b10) (integer:00))"},
      {"1., .5, 1_0E-3, 09.5, 2J", "(tuple (real:1.) (real:.5) (real:10e-3) (real:09.5) (imaginary:2))"},
      {"1..real", "(attribute:real (real:1.))"},
      {"1if 2else 3", "(conditional (integer:2) (integer:1) (integer:3))"},
  });
}

TEST(Syntax, Strings) {
  expect_expressions({
      {R"('a' "b" '''c'"
d''' u'')",
       "(string:abc'\"\nd)"},
      {R"('\n\t\\\'\101\x42\xe9\u20ac\U0001F600\q\N{BULLET}')", "(string:\n\t\\'ABé€😀\\q\\N{BULLET})"},
      {"'a\\\nb'", "(string:ab)"},
      {R"(R'\n\'')", R"((string:\n\'))"},
      {R"(b'\xe9\u20ac' Rb'\x')", "(bytes:\xe9\\u20ac\\x)"},
  });
}

TEST(Syntax, FormattedStrings) {
  expect_expressions({
      {"'a{' f'{{{b}}}' 'c'", "(formatted (string:a{{) (field b ?) (string:}c))"},
      {"f'{a!s:>{b}.{c}}'", "(formatted (field:s a (formatted (string:>) (field b ?) (string:.) (field c ?))))"},
      {"f'{a = }{b=:c}'", "(formatted (string:a = ) (field:r a ?) (string:b=) (field b (formatted (string:c))))"},
      {"f'{a['}']}{f'{b}'}'", "(formatted (field (subscript a (string:})) ?) (field (formatted (field b ?)) ?))"},
      {"f'{a # '}\n}'", "(formatted (field a ?))"},
      {"f'{a=# b\n}'", "(formatted (string:a=\n) (field:r a ?))"},
      {"f'{a:=5}{a!=b}'", "(formatted (field a (formatted (string:=5))) (field (comparison a (relation:!= b)) ?))"},
      {R"(f'\N{BULLET}' rf'\N{a}\{b}')", R"((formatted (string:\N{BULLET}\N) (field a ?) (string:\) (field b ?)))"},
  });
}

TEST(Syntax, SimpleStatements) {
  expect_statements({
      {"a = b, *c = *d, e", "(assign (tuple (starred d) e) a (tuple b (starred c)))"},
      {"a.b //= c; d: e; f: g = h;", "(augmented:// (attribute:b a) c) (annotated d e ?) (annotated f g h)"},
      {"import a.b as c, d", "(import (alias:a.b c) (alias:d ?))"},
      {"from ....a.b import (c as d, e,)", "(import_from:....a.b (alias:c d) (alias:e ?))"},
      {"from . import *", "(import_from:. (alias:* ?))"},
      {"del a, (b, c); global d, e; nonlocal f", "(del a (tuple b c)) (global d e) (nonlocal f)"},
      {"return; return *a, b; raise; raise c from d", "(return ?) (return (tuple (starred a) b)) (raise ?) (raise c)"},
      {"assert a; assert b, c; break; continue", "(assert a ?) (assert b c) (break) (continue)"},
      {"type A[T: int, *U, **V] = B", "(type_alias A B)"},
  });
}

TEST(Syntax, CompoundStatements) {
  expect_statements({
      {"if a: pass\nelif b:\n  break\nelse: continue",
       "(if a (block (pass)) (block (if b (block (break)) (block (continue)))))"},
      {"while a := b:\n  if c: pass\nelse: break",
       "(while (named a b) (block (if c (block (pass)) (block))) (block (break)))"},
      {"async for a, in *b, c: pass", "(for (tuple a) (tuple (starred b) c) (block (pass)) (block))"},
      {"try: pass\nexcept* A as b: break\nfinally: continue",
       "(try (block (pass)) (block) (block (continue)) (handler:b A (block (break))))"},
      {"with (a as b, c,): pass", "(with (block (pass)) (item a b) (item c ?))"},
      {"with (a, b) as c, d: pass", "(with (block (pass)) (item (tuple a b) c) (item d ?))"},
      {"async with (a := b): pass", "(with (block (pass)) (item (named a b) ?))"},
  });
}

TEST(Syntax, Definitions) {
  expect_statements({
      {"@a.b\n@c\nasync def f[T](d, /, e: T = g) -> T: pass",
       "(function:f (tuple (attribute:b a) c) (parameters (parameter:d ? ?) (parameter:e T g)) (block (pass)))"},
      {"def f(*a: *T, b=c, d, **e): pass",
       "(function:f (tuple) (parameters (starred_parameter:a (starred T) ?) (keyword_only_parameter:b ? c) "
       "(keyword_only_parameter:d ? ?) (double_starred_parameter:e ? ?)) (block (pass)))"},
      {"def f(*, a): pass", "(function:f (tuple) (parameters (keyword_only_parameter:a ? ?)) (block (pass)))"},
      {"@a\nclass B[T](C, d=e): pass", "(class:B (tuple a) (tuple C (keyword:d e)) (block (pass)))"},
  });
}

TEST(Syntax, MatchAndSoftKeywords) {
  expect_statements({
      {"match a:\n  case [b, *_] | None as c if d: pass",
       "(match a (case (named c (binary:| (list b (starred _)) (none))) d (block (pass))))"},
      {"match (a), b:\n  case c.D(e, f=-1+2j), {'g': (h), **i}: pass",
       "(match (tuple a b) (case (tuple (call (attribute:D c) e (keyword:f (binary:+ (unary:- (integer:1)) "
       "(imaginary:2)))) (dict (pair (string:g) h) (double_starred i))) ? (block (pass))))"},
      {"match(a); match[b]: case = type", "(expression (call match a)) (annotated (subscript match b) case type)"},
      {"type = type(_)", "(assign (call type _) type)"},
  });
}

TEST(Syntax, NodesSpanTheirText) {
  const Source source("a.py", "@jit\ndef f():\n  return (a + b) * c  # d\n\n\ng = 1\n");
  const Node module = parse_module(source);
  const auto text_of = [&](const Node& node) { return source.text().substr(node.begin, node.end - node.begin); };
  const Node& product = module[0][2][0][0];
  EXPECT_EQ(text_of(module[0]), "def f():\n  return (a + b) * c");
  EXPECT_EQ(text_of(product), "(a + b) * c");
  EXPECT_EQ(text_of(product[0]), "a + b");
  EXPECT_EQ(source.line_of(module[0].begin), 2);
  EXPECT_EQ(source.line_of(module[1].begin), 6);
  EXPECT_EQ(source.site(module[0].begin, module[0].end).part, "def f():");
}

}  // namespace
}  // namespace tegula::python

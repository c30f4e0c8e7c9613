// The expected trees are those of Python's own `ast` module, in the terms of tree.h.
#include <gtest/gtest.h>

#include "dsl/python/syntax/parser.h"

namespace tegula::python {
namespace {

TEST(Syntax, GivesABlock) { EXPECT_EQ(parse_module(Source("a.py", "pass"))[0].kind, Syntax::pass); }

}  // namespace
}  // namespace tegula::python

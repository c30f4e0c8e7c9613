#include "dsl/ir/verifier.h"

#include "tests/codegen/traced.h"

namespace tegula::test {
namespace {

using ir::Opcode;

ir::Function sample() {
  return traced(
      [](const Tensor& p, const Tensor&, const Tensor& n) {
        Tensor total = n;
        TL_WHILE (total < n) total = total * total;
        tl::store(p, total);
      },
      int32);
}

TEST(Printer, ShowsTypesRegionsAndParameterNames) {
  EXPECT_EQ(to_string(sample()), R"(kernel probe(%p: *int32, %q: *int32, %n: int32) {
  %0: int32 = loop %n (%1: int32) {
    %2: int1 = lt %1, %n
    exit_unless %2, %1
    %3: int32 = mul %1, %1
    yield %3
  }
  %4: int1 = constant True
  store %p, %4, %0
}
)");
}

std::string complaint_after(const std::function<void(ir::Function&, ir::Op& loop, ir::Op& store)>& damage) {
  ir::Function function = sample();
  damage(function, function.body.ops.front(), function.body.ops.back());
  try {
    ir::verify(function, "damage");
  } catch (const InternalError& error) {
    return error.what();
  }
  return "none";
}

TEST(Verifier, FindsEachKindOfDamage) {
  using testing::HasSubstr;
  EXPECT_EQ(complaint_after([](auto&, auto&, auto&) {}), "none");
  EXPECT_THAT(complaint_after([](auto&, auto& loop, auto& store) { store.operands[2] = loop.nexts()[0]; }),
              testing::AllOf(HasSubstr("after damage, store"), HasSubstr("not defined")));
  EXPECT_THAT(complaint_after([](auto&, auto&, auto& store) { store.operands.pop_back(); }), HasSubstr("operands"));
  EXPECT_THAT(complaint_after([](auto&, auto&, auto& store) { store.operands[2] = store.operands[1]; }),
              HasSubstr("types differ"));
  EXPECT_THAT(complaint_after([](auto&, auto& loop, auto&) { loop.regions[0].ops[2].opcode = Opcode::pow; }),
              HasSubstr("element type"));
  EXPECT_THAT(
      complaint_after([](auto&, auto& loop, auto&) { loop.regions[0].yields = loop.regions[0].ops[0].results; }),
      HasSubstr("changes type"));
  EXPECT_THAT(complaint_after([](auto& function, auto&, auto&) { function.types[2].shape = {3}; }),
              HasSubstr("power of two"));
}

}  // namespace
}  // namespace tegula::test

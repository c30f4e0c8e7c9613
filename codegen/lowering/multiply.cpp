#include "codegen/lowering/multiply.h"

namespace tegula::codegen {
namespace {

constexpr DType dtypes[] = {float8e4nv, float8e5, float16, bfloat16, float32, float64, int8, int32};

}  // namespace

Multiply Multiply::from(const ir::Op& op) {
  const std::int64_t* next = op.numbers.begin();
  const auto take = [&] { return static_cast<int>(*next++); };
  Multiply multiply{static_cast<DotMethod>(take()), take(), take(), take() != 0, {}, {}, {}};
  const int step_bits = take();
  for (Operand* operand : {&multiply.a, &multiply.b, &multiply.sums}) {
    *operand = {dtypes[take()], take() != 0};
    for (int bit = 0; bit < step_bits; ++bit) operand->registers.push_back(take());
  }
  return multiply;
}

ir::Numbers Multiply::numbers() const {
  ir::Numbers all = {static_cast<int>(method), columns, fresh_steps, continues ? 1 : 0, std::ssize(sums.registers)};
  for (const Operand* operand : {&a, &b, &sums}) {
    all.append({llvm::find(dtypes, operand->dtype) - dtypes, operand->transposed ? 1 : 0});
    llvm::append_range(all, operand->registers);
  }
  return all;
}

}  // namespace tegula::codegen

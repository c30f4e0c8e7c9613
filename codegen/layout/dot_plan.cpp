#include "codegen/layout/dot_plan.h"

namespace tegula::codegen {

using namespace ir;

namespace {

/// The bits of one axis that nothing has taken yet. Past the end there are zeros, which repeat the block.
struct Axis {
  LinearMap bits;

  int size() const { return static_cast<int>(bits.size()); }
  LinearMap take(int count) {
    LinearMap taken(bits.begin(), bits.begin() + std::min(count, size()));
    bits.erase(bits.begin(), bits.begin() + taken.size());
    taken.resize(count);
    return taken;
  }
  std::uint32_t take_lowest() { return take(1).front(); }
  std::uint32_t take_highest() { return bits.empty() ? 0 : bits.pop_back_val(); }
};

LinearMap joined(std::initializer_list<ArrayRef<std::uint32_t>> parts) {
  LinearMap all;
  for (const ArrayRef<std::uint32_t> part : parts) llvm::append_range(all, part);
  return all;
}

/// A tensor core's instruction is 32 bytes deep.
int instruction_depth_bits(DType dtype) { return ir::log2(32 / dtype.itemsize()); }

/// The fragments of PTX's m16n8 instructions, which wgmma shares: four lanes a row, and a word a lane along k.
void lay_out_fragments(DotPlan& plan, Axis& m, Axis& n, Axis& k, DType dtype) {
  const bool is_wide = dtype == float64;
  const LinearMap word = k.take(is_wide ? 0 : ir::log2(4 / dtype.itemsize()));
  const LinearMap quad = k.take(2);
  const LinearMap second_word = k.take(is_wide ? 0 : 1);
  const LinearMap rows = m.take(3);
  const LinearMap lower_rows = m.take(1);
  const LinearMap columns = n.take(3);
  plan.a.instruction = {joined({word, lower_rows, second_word}), joined({quad, rows})};
  plan.b.instruction = {joined({word, second_word}), joined({quad, columns})};
  plan.sums.instruction = {joined({columns[0], lower_rows}), joined({columns[1], columns[2], rows})};
  plan.columns = 8;
}

}  // namespace

int words_for_dots(const Function& function, const Region& body, llvm::function_ref<bool(Value)> is_outer) {
  int words = 0;
  walk(body, [&](const Op& op) {
    if (op.opcode != Opcode::dot) return;
    const Type& left = function.type(op.operands[0]);
    words += function.type(op.result()).size();
    if (is_outer(op.operands[0])) words += left.size() * left.dtype.itemsize() / 4;
  });
  return words;
}

DotMethod choose_method(const Function& function, const Op& dot, DotMethod best, int thread_bits) {
  const Type& a = function.type(dot.operands[0]);
  const Type& sums = function.type(dot.result());
  const bool is_ieee = a.dtype == float32 && dot.numbers[0] == 0;
  if (is_ieee || ir::log2(a.shape.back()) < instruction_depth_bits(a.dtype)) return DotMethod::fma;
  const std::int64_t rows = sums.shape.end()[-2];
  const bool suits_wgmma = a.dtype != float64 && thread_bits >= warp_group_bits && rows >= 64 && sums.shape.back() >= 8;
  return std::min(best, suits_wgmma ? DotMethod::wgmma : DotMethod::mma);
}

DotPlan::DotPlan(const Function& function, const Op& dot, int thread_bits) : choice(DotChoice::from(dot)) {
  const Type& left = function.type(dot.operands[0]);
  const Type& result = function.type(dot.result());
  const std::int64_t rows = result.shape.end()[-2];
  const std::int64_t batches = result.size() / rows / result.shape.back();
  const Type terms{result.dtype, {batches, rows, result.shape.back(), left.shape.back()}};
  Axis batch{axis_bits(terms, 0)};
  Axis m{axis_bits(terms, 1)};
  Axis n{axis_bits(terms, 2)};
  Axis k{axis_bits(terms, 3)};
  depth_bits = k.size();
  a.element = without_axis(terms, 2);
  b.element = invert(joined({n.bits, k.bits, batch.bits}), terms.index_bits());
  sums.element = without_axis(terms, 3);

  if (choice.method == DotMethod::fma) {
    sums.instruction.threads = n.take(std::min(n.size(), std::max(3, lane_bits - m.size())));
    llvm::append_range(sums.instruction.threads, m.take(lane_bits - sums.instruction.thread_bits()));
    a.instruction = b.instruction = sums.instruction;
  } else {
    lay_out_fragments(*this, m, n, k, left.dtype);
  }

  const bool is_wgmma = choice.method == DotMethod::wgmma;
  for (int bit = lane_bits; bit < thread_bits; ++bit) {
    const bool in_group = is_wgmma && bit < warp_group_bits;
    const bool by_rows = m.size() > 0 && (is_wgmma || choice.rows_first || m.size() >= n.size());
    const std::uint32_t image = batch.size() > 0 && !in_group ? batch.take_lowest()
                                : by_rows                     ? m.take_lowest()
                                                              : n.take_highest();
    for (Block* block : {&a, &b, &sums}) block->instruction.threads.push_back(image);
  }

  if (is_wgmma) {
    const LinearMap wider = n.take(std::min(n.size(), ir::log2(choice.most_columns / columns)));
    llvm::append_range(sums.instruction.registers, wider);
    llvm::append_range(b.instruction.registers, wider);
    columns <<= wider.size();
  }
  across = joined({n.bits, m.bits, batch.bits});
  along = k.bits;
}

Layout DotPlan::layout(const Block& block, ArrayRef<std::uint32_t> steps) const {
  return Layout{joined({block.instruction.registers, across, steps}), block.instruction.threads}.through(block.element);
}

}  // namespace tegula::codegen

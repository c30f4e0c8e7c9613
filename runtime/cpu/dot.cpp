#include "runtime/cpu/blocks.h"

namespace tegula::cpu {

using namespace ir;

namespace {

/// Only the bits in `kept` count.
template <class T>
std::vector<T> numbers(Frame& frame, Value block, Cell kept = ~Cell{0}) {
  const DType dtype = frame.function().dtype(block);
  std::vector<T> all(frame.size(block));
  std::transform(frame[block], frame[block] + all.size(), all.begin(), [&](Cell cell) {
    return std::is_integral_v<T> ? static_cast<T>(cell) : static_cast<T>(to_real(cell & kept, dtype));
  });
  return all;
}

/// Adds the products to each sum in the order of k.
template <class T>
void dot_in(Frame& frame, const Op& op) {
  const Cell kept = op.numbers[0] ? tf32_bits : ~Cell{0};
  const std::vector<T> a = numbers<T>(frame, op.operands[0], kept);
  const std::vector<T> b = numbers<T>(frame, op.operands[1], kept);
  std::vector<T> sums = numbers<T>(frame, op.operands[2]);

  const Type& type = frame.function().type(op.result());
  const std::size_t rows = type.shape.end()[-2];
  const std::size_t columns = type.shape.back();
  const std::size_t depth = frame.function().type(op.operands[0]).shape.back();
  for (std::size_t row = 0; row < sums.size() / columns; ++row) {
    T* __restrict sum = &sums[row * columns];
    for (std::size_t k = 0; k < depth; ++k) {
      const T factor = a[row * depth + k];
      const T* __restrict terms = &b[(row / rows * depth + k) * columns];
      for (std::size_t column = 0; column < columns; ++column) sum[column] += factor * terms[column];
    }
  }
  llvm::transform(sums, frame[op.result()], [&](T sum) {
    return std::is_integral_v<T> ? wrap(static_cast<Cell>(sum), int32) : from_real(sum, type.dtype);
  });
}

}  // namespace

void dot(Frame& frame, const Op& op) {
  const DType dtype = frame.function().dtype(op.result());
  if (dtype == int32) return dot_in<std::uint32_t>(frame, op);
  dtype == float64 ? dot_in<double>(frame, op) : dot_in<float>(frame, op);
}

}  // namespace tegula::cpu

// All that the analyses prove of random index arithmetic is true of the values that the interpreter computes.
#include <random>

#include "codegen/analysis/contiguity.h"
#include "codegen/analysis/strides.h"
#include "dsl/ir/verifier.h"
#include "runtime/cpu/interpreter.h"
#include "tests/codegen/traced.h"
#include "tests/support/seeds.h"

namespace tegula::test {
namespace {

constexpr int index_bits = 6, block_size = 1 << index_bits, steps = 12;
constexpr std::array dtypes{int32, int32, int32, int64, uint32, uint64, int8, uint8, int16, uint16};
/// Where runs cross zero, and the ends of types.
constexpr std::array<std::int64_t, 20> numbers{
    1, 2, 3, 4, 8, 16, 32, 48, 64, 7, 63, -1, -16, -32, 96, 224, 32736, INT32_MAX - 31, INT32_MAX - 3, INT32_MIN};

/// Stores `steps` blocks of integers or pointers, each made of those before, as the rows of `out`.
class Arithmetic {
 public:
  Arithmetic(int seed, const Tensor& out, const Tensor& n) : dice_(seed), out_(out), n_(n) {
    blocks_.reserve(steps + 1);
    blocks_.push_back(tl::arange(0, block_size));
    for (int row = 0; row < steps; ++row) {
      const Tensor x = next(any_block(), true);
      const Tensor shown = below(4) == 0 ? out + x : x;
      const Tensor at = out + row * block_size + tl::arange(0, block_size);
      tl::store(at, shown.to(int64));
      blocks_.push_back(x);
    }
  }

 private:
  int below(std::size_t bound) { return static_cast<int>(dice_() % bound); }
  Tensor any_block() { return blocks_[below(2) == 0 ? below(blocks_.size()) : blocks_.size() - 1]; }
  Tensor constant() { return tl::full({}, numbers[below(numbers.size())], int64); }

  Tensor operand(DType dtype) {
    const int kind = below(6);
    return (kind == 0 ? any_block() : kind == 1 ? n_ : kind == 2 ? n_ * constant() : constant()).to(dtype);
  }

  /// Not 0 or -1, by which the result would be unspecified.
  Tensor divisor(DType dtype) {
    if (below(3) == 0 && dtype.itemsize() >= 4) return (n_ * (1 << below(5))).to(dtype);
    return tl::full({}, std::array{2, 3, 4, 16, 32, 48, 64, -16}[below(8)], int32).to(dtype);
  }

  Tensor next(Tensor x, bool may_nest) {
    const DType dtype = x.dtype();
    const Tensor y = operand(dtype);
    switch (below(may_nest ? 21 : 19)) {
      case 0:
      case 1:
      case 2: return x + y;
      case 3: return below(2) == 0 ? x - y : y - x;
      case 4:
      case 5: return x * y;
      case 6: return x / divisor(dtype);
      case 7:
      case 8: return x % divisor(dtype);
      case 9: return x & y;
      case 10: return below(2) == 0 ? x | y : x ^ y;
      case 11: return x << below(8);
      case 12: return x >> below(8);
      case 13: return below(2) == 0 ? tl::minimum(x, y) : tl::maximum(x, y);
      case 14: return std::array{x < y, x <= y, y < x, y <= x, x == y}[below(5)].to(dtype);
      case 15: return tl::where(any_block() < 16, x, y);
      case 16: return x.to(dtypes[below(dtypes.size())]);
      case 17: return tl::ravel(tl::trans(tl::reshape(x, {4, block_size / 4})));
      case 18: return tl::ravel(tl::broadcast_to(tl::arange(0, 8)(tl::all, tl::none), {8, 8})).to(dtype) * y + x;
      case 19:
        TL_IF (n_ > 20) x = next(x, false).to(dtype);
        return x;
      default:
        for (const Tensor& i : tl::range(n_ & 3)) x = (next(x, false) + i * 16 * below(2)).to(dtype);
        return x;
    }
  }

  std::mt19937 dice_;
  Tensor out_, n_;
  std::vector<Tensor> blocks_;
};

/// The value that each row shows, before it was widened.
ir::Values shown_in(const ir::Function& function) {
  const std::vector<const ir::Op*> definitions = ir::find_definitions(function);
  ir::Values shown;
  for (const ir::Op& op : function.body.ops) {
    if (op.opcode != ir::Opcode::store) continue;
    const ir::Op* source = definitions[op.operands.back()];
    const bool is_cast = source && (source->opcode == ir::Opcode::cast || source->opcode == ir::Opcode::bitcast);
    shown.push_back(is_cast ? source->operands[0] : op.operands.back());
  }
  return shown;
}

ir::Function arithmetic(int seed) {
  return traced([&](const Tensor& out, const Tensor&, const Tensor& n) { Arithmetic(seed, out, n); }, int64);
}

/// Runs the function, and gives what it wrote through its two pointers.
std::array<std::vector<std::int64_t>, 2> run(const ir::Function& function, int n) {
  std::array<std::vector<std::int64_t>, 2> memory;
  std::array<View, 2> views;
  Parameters parameters;
  for (int i = 0; i < 2; ++i) {
    memory[i].resize(steps * block_size);
    parameters.arguments.push_back(views[i] = View(memory[i]));
    parameters.cells.push_back(reinterpret_cast<ir::Cell>(memory[i].data()));
  }
  parameters.arguments.push_back(n);
  parameters.cells.push_back(n);
  cpu::Interpreter(function).run(1, parameters);
  return memory;
}

std::uint64_t low_bits(std::uint64_t number, int bits) { return bits >= 64 ? number : number % (1ULL << bits); }

testing::AssertionResult describes(const codegen::Pattern& pattern, const std::int64_t* values, int width) {
  for (int i = 0; i < block_size; ++i) {
    std::uint64_t base = values[i];
    int first = i;
    for (int bit = 0; bit < index_bits; ++bit) {
      if (!pattern.steps[bit] || !(i >> bit & 1)) continue;
      base -= *pattern.steps[bit];
      first -= 1 << bit;
    }
    const char* fault = low_bits(base - values[first], width)                   ? "a step"
                        : low_bits(base, std::min(pattern.alignment, width))    ? "the alignment"
                        : pattern.base && low_bits(base - *pattern.base, width) ? "the base"
                                                                                : nullptr;
    if (fault) return testing::AssertionFailure() << fault << " is wrong at element " << i << ", " << values[i];
  }
  return testing::AssertionSuccess();
}

constexpr std::array arguments{2, 7, 16, 22, 96, -3, -48, (1 << 26) + 1};

TEST(Soundness, ProvenPatternsHold) {
  int known_steps = 0;
  for (const int seed : random_kernel_seeds(400)) {
    const ir::Function function = arithmetic(seed);
    const codegen::Patterns patterns = codegen::find_contiguity(function).proven;
    const ir::Values shown = shown_in(function);
    for (const int n : arguments) {
      const std::vector<std::int64_t> rows = run(function, n)[0];
      for (int row = 0; row < steps; ++row) {
        const codegen::Pattern& pattern = patterns[shown[row]];
        ASSERT_TRUE(describes(pattern, &rows[row * block_size], function.dtype(shown[row]).primitive_bitwidth()))
            << "seed " << seed << ", n " << n << ", value " << shown[row] << " of\n"
            << ir::to_string(function);
        known_steps += pattern.steps[0].value_or(0) != 0 ? 1 : 0;
      }
    }
  }
  EXPECT_GT(known_steps, 0);
}

/// Also stores, as the rows of the second array, whether each block's strides hold and then the strides.
ir::Function with_strides(const ir::Function& original) {
  ir::Function function = original;
  const std::vector<const ir::Op*> definitions = ir::find_definitions(original);
  ir::Builder b(function);
  b.open();
  int row = 0;
  for (const ir::Value block : shown_in(original)) {
    codegen::StrideFinder finder(b, definitions);
    int column = row++ * block_size;
    const std::optional<codegen::Strides> strides = finder.of(block);
    if (!strides) continue;
    const auto store = [&](int at, ir::Value value) {
      const ir::Value pointer = b.compute(ir::Opcode::offset, {function.body.arguments[1], b.constant(int32, at)});
      b.append({ir::Opcode::store, {pointer, b.constant(int1, 1), b.cast(value, int64)}});
    };
    for (int bit = 0; bit < index_bits; ++bit) store(column + 1 + bit, finder.evaluate((*strides)[bit]));
    store(column, finder.holds());
  }
  llvm::append_range(function.body.ops, b.close().ops);
  ir::verify(function, "with_strides");
  return function;
}

TEST(Soundness, StridesHoldWheneverTheirTestPasses) {
  int passed = 0;
  for (const int seed : random_kernel_seeds(400)) {
    const ir::Function original = arithmetic(seed), function = with_strides(original);
    const ir::Values shown = shown_in(original);
    for (const int n : arguments) {
      const auto [rows, found] = run(function, n);
      for (int row = 0; row < steps; ++row) {
        const auto claim = found.begin() + std::ptrdiff_t{row} * block_size;
        if (claim[0] == 0) continue;
        const codegen::Pattern pattern{{claim + 1, claim + 1 + index_bits}};
        ASSERT_TRUE(describes(pattern, &rows[row * block_size], function.dtype(shown[row]).primitive_bitwidth()))
            << "seed " << seed << ", n " << n << ", value " << shown[row] << " of\n"
            << ir::to_string(original);
        ++passed;
      }
    }
  }
  EXPECT_GT(passed, 0);
}

}  // namespace
}  // namespace tegula::test

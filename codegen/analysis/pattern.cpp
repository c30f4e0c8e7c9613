#include "codegen/analysis/pattern.h"

#include <algorithm>

namespace tegula::codegen {
namespace {

std::int64_t wrapped(std::uint64_t number, int width) {
  return static_cast<std::int64_t>(ir::wrap(number, ir::integer_type(width, true)));
}

template <class Test>
std::uint32_t bits_where(const Pattern& pattern, const Test& test) {
  std::uint32_t bits = 0;
  for (std::size_t bit = 0; bit < pattern.steps.size(); ++bit) bits |= test(bit) ? 1U << bit : 0;
  return bits;
}

}  // namespace

int alignment_of(std::int64_t number) { return std::min(ir::log2(number), Pattern::max_alignment); }

Pattern Pattern::constant(std::int64_t value) { return {{}, alignment_of(value), value}; }

std::uint32_t Pattern::constant_bits() const {
  return bits_where(*this, [&](std::size_t bit) { return steps[bit] == 0; });
}

std::optional<std::int64_t> Pattern::as_constant() const {
  return llvm::all_of(steps, [](Step step) { return step == 0; }) ? base : std::nullopt;
}

int Pattern::divisibility() const { return keeping(0).alignment; }

bool Pattern::is_natural(int width) const {
  if (!base) return false;
  long double least = *base;
  long double most = least;
  for (const Step step : steps) (step < 0 ? least : most) += step.value_or(0);
  return least >= 0 && most < static_cast<long double>(std::uint64_t{1} << (width - 1));
}

ir::SmallVector<std::uint32_t> Pattern::run(std::int64_t unit) const {
  ir::SmallVector<std::uint32_t> bits;
  for (const Step* found = llvm::find(steps, unit); found != steps.end(); found = llvm::find(steps, unit *= 2)) {
    bits.push_back(1U << (found - steps.begin()));
  }
  return bits;
}

Pattern::Window Pattern::window(int most_exponent) const {
  for (int exponent = std::min(most_exponent, alignment); exponent > 0; --exponent) {
    std::int64_t room = (std::int64_t{1} << exponent) - 1;
    const std::uint32_t inside = bits_where(*this, [&](std::size_t bit) {
      if (!steps[bit] || alignment_of(*steps[bit]) >= exponent) return false;
      room = *steps[bit] > 0 && *steps[bit] <= room ? room - *steps[bit] : -1;
      return true;
    });
    if (room >= 0) return {exponent, inside | constant_bits()};
  }
  return {0, constant_bits()};
}

Pattern Pattern::keeping(std::uint32_t bits) const {
  Pattern kept = *this;
  for (std::size_t bit = 0; bit < steps.size(); ++bit) {
    if (bits >> bit & 1 || !steps[bit]) continue;
    kept.alignment = std::min(kept.alignment, alignment_of(*steps[bit]));
    kept.steps[bit].reset();
    kept.base.reset();
  }
  return kept;
}

Pattern Pattern::times(std::int64_t factor, int width) const {
  Pattern product = *this;
  const auto scale = [&](Step& number) {
    if (number) number = wrapped(static_cast<std::uint64_t>(*number) * factor, width);
  };
  llvm::for_each(product.steps, scale);
  scale(product.base);
  product.alignment = std::min(alignment + alignment_of(factor), max_alignment);
  return product;
}

Pattern Pattern::shifted_right(int amount, int width) const {
  if (amount == 0) return *this;
  return constant_on(window(std::min(amount, width - 1)).bits, static_cast<int>(steps.size()),
                     std::max(std::min(divisibility(), width) - amount, 0));
}

Pattern Pattern::low_part(std::uint32_t same, int exponent) const {
  const Window kept = window(exponent);
  Pattern low = keeping(kept.bits & same);
  low.alignment = std::min(low.alignment, kept.exponent);
  low.base.reset();
  return low;
}

Pattern sum(const Pattern& a, const Pattern& b, int width) {
  const std::uint32_t known = bits_where(a, [&](std::size_t bit) { return a.steps[bit] && b.steps[bit]; });
  Pattern total = a.keeping(known);
  const Pattern other = b.keeping(known);
  const auto add = [&](Pattern::Step x, Pattern::Step y) -> Pattern::Step {
    if (!x || !y) return std::nullopt;
    return wrapped(static_cast<std::uint64_t>(*x) + *y, width);
  };
  for (auto [step, more] : llvm::zip(total.steps, other.steps)) step = add(step, more);
  total.base = add(total.base, other.base);
  total.alignment = total.base ? alignment_of(*total.base) : std::min(total.alignment, other.alignment);
  return total;
}

Pattern either(const Pattern& a, const Pattern& b) {
  const std::uint32_t same = bits_where(a, [&](std::size_t bit) { return a.steps[bit] == b.steps[bit]; });
  Pattern common = a.keeping(same);
  const Pattern other = b.keeping(same);
  common.alignment = std::min(common.alignment, other.alignment);
  if (common.base != other.base) common.base.reset();
  return common;
}

Pattern constant_on(std::uint32_t bits, int index_bits, int alignment) {
  Pattern pattern{ir::SmallVector<Pattern::Step>(index_bits, 0), std::min(alignment, Pattern::max_alignment)};
  return pattern.keeping(bits);
}

}  // namespace tegula::codegen

#include "codegen/analysis/contiguity.h"

#include <algorithm>
#include <numeric>

#include "codegen/layout/layout.h"

namespace tegula::codegen {

using namespace ir;

namespace {

/// The exponent of a constant that is a positive power of two.
std::optional<int> as_power(const Pattern& pattern) {
  const std::int64_t number = pattern.as_constant().value_or(0);
  return number > 0 && (number & (number - 1)) == 0 ? std::optional(ir::log2(number)) : std::nullopt;
}

/// What an analysis takes for granted. Each runs after those that hope for more, and may consult them.
enum class Hope : std::uint8_t { everything, no_wrapping, nothing };

class Analysis {
 public:
  /// Hints on blocks can be read only with the results of the analyses that hope for more.
  Analysis(const Function& function, Hope hope, ArrayRef<Patterns> earlier)
      : function_(function),
        earlier_(earlier),
        hope_(hope),
        patterns_(function.types.size()),
        reached_(function.types.size()) {}

  Patterns run() && {
    visit(function_.body);
    return std::move(patterns_);
  }

 private:
  void visit(const Region& region) {
    for (const Op& op : region.ops) {
      if (op.category() == Category::control) {
        visit_control(op);
        continue;
      }
      for (const Region& inner : op.regions) visit(inner);
      for (const Value result : op.results) patterns_[result] = transfer(op, function_.type(result));
    }
  }

  /// A carried value starts as its first value and only goes down the lattice, so this ends.
  void visit_control(const Op& op) {
    bool changed = false;
    const auto flow = [&](Value from, Value to) {
      Pattern met = reached_[to] ? either(patterns_[to], patterns_[from]) : patterns_[from];
      changed |= met != patterns_[to];
      patterns_[to] = std::move(met);
      reached_[to] = true;
    };
    if (op.is_loop()) {
      for (auto [first, carried] : llvm::zip(op.firsts(), op.carried())) flow(first, carried);
    }
    do {
      changed = false;
      for (const Region& inner : op.regions) visit(inner);
      for_each_edge(op, flow);
    } while (changed && op.is_loop());
  }

  const Pattern& operand(const Op& op, int index) const { return patterns_[op.operands[index]]; }

  Pattern transfer(const Op& op, const Type& type) {
    const int bits = type.index_bits();
    const int width = type.dtype.primitive_bitwidth();
    switch (op.opcode) {
      case Opcode::constant: return type.dtype.is_floating() ? Pattern() : Pattern::constant(op.numbers[0]);
      case Opcode::arange: {
        Pattern counting = Pattern::constant(op.numbers[0]);
        for (int bit = 0; bit < bits; ++bit) counting.steps.push_back(1 << bit);
        return counting;
      }
      case Opcode::scratch: return constant_on(0, 0, ir::log2(max_vector_bytes));
      case Opcode::offset:
        return sum(operand(op, 0), extended(op.operands[1]).times(type.dtype.element_ty().itemsize(), 64), 64);
      case Opcode::lt: return compared(op, 0, 1);
      case Opcode::le: return compared(op, 1, 0);
      default: break;
    }
    if (op.category() == Category::hint) return hinted(op, type);
    if (op.category() == Category::movement) {
      Pattern moved = operand(op, 0);
      moved.steps.clear();
      for (const std::uint32_t bit : source_bits(function_, op)) {
        moved.steps.push_back(bit ? operand(op, 0).steps[ir::log2(bit)] : 0);
      }
      return moved;
    }
    if (!op.is_elementwise()) return Pattern::unknown(bits);
    const auto counts = [&](Value value) { return !function_.dtype(value).is_floating(); };
    if (width > 1 && counts(op.result()) && counts(op.operands.back())) {
      if (std::optional<Pattern> found = integer_transfer(op, type)) return *std::move(found);
    }
    return constant_on(constant_in_all(op), bits);
  }

  std::optional<Pattern> integer_transfer(const Op& op, const Type& type) const {
    const int width = type.dtype.primitive_bitwidth();
    const Pattern& a = operand(op, 0);
    const Pattern& b = patterns_[op.operands.back()];
    const auto scrambled = [&](int alignment) {
      return constant_on(constant_in_all(op), type.index_bits(), alignment);
    };
    const std::int64_t amount = b.as_constant().value_or(-1);
    const bool natural = hopeful_ || type.dtype.is_int_unsigned() || a.is_natural(width);
    switch (op.opcode) {
      case Opcode::bitcast:
      case Opcode::cast:
        return (width > function_.dtype(op.operands[0]).primitive_bitwidth() ? extended(op.operands[0]) : a)
            .times(1, width);
      case Opcode::add: return sum(a, b, width);
      case Opcode::sub: return sum(a, b.times(-1, width), width);
      case Opcode::mul:
        if (b.as_constant()) return a.times(amount, width);
        if (a.as_constant()) return b.times(*a.as_constant(), width);
        return scrambled(a.divisibility() + b.divisibility());
      case Opcode::shl:
        if (amount < 0 || amount >= width) break;
        return a.times(static_cast<std::int64_t>(std::uint64_t{1} << amount), width);
      case Opcode::shr:
        if (amount < 0 || amount >= width) break;
        return a.shifted_right(static_cast<int>(amount), width);
      case Opcode::div:
        if (amount == 1) return a;
        // Division truncates, so below zero it does not step where a shift does.
        if (!as_power(b) || !natural) break;
        return a.shifted_right(*as_power(b), width);
      case Opcode::rem:
        if (hopeful_ && !b.as_constant()) return a.keeping(b.constant_bits());
        if (natural) return a.low_part(b.constant_bits(), std::min(b.divisibility(), width - 1));
        return scrambled(std::min(a.divisibility(), b.divisibility()));
      case Opcode::bit_and:
        if (amount > 0 && amount % 2 == 1) {
          return a.low_part(~0U, std::min(std::countr_one(static_cast<std::uint64_t>(amount)), width - 1));
        }
        return scrambled(std::max(a.divisibility(), b.divisibility()));
      case Opcode::min:
      case Opcode::max:
        if (hopeful_) return a.run(1).empty() ? b : a;
        return scrambled(std::min(a.divisibility(), b.divisibility()));
      case Opcode::select:
        if (hopeful_) return operand(op, 1).run(1).empty() ? b : operand(op, 1);
        return either(operand(op, 1), b).keeping(a.constant_bits());
      default: break;
    }
    return std::nullopt;
  }

  std::uint32_t constant_in_all(const Op& op) const {
    std::uint32_t bits = ~0U;
    for (const Value value : op.operands) bits &= patterns_[value].constant_bits();
    return bits;
  }

  /// The pattern of an integer in a wider type. Steps survive only where they cannot make it wrap in its own.
  Pattern extended(Value value) const {
    const Pattern& narrow = patterns_[value];
    const int width = function_.dtype(value).primitive_bitwidth();
    if (hope_ != Hope::nothing || width == 64 || narrow.is_natural(width)) return narrow;
    Pattern wide = narrow.keeping(narrow.window(width - 1).bits);
    if (!function_.dtype(value).is_int_signed() || !narrow.as_constant()) wide.base.reset();
    return wide;
  }

  /// `x < bound` is the same all over an aligned window if the bound is aligned too. So is `bound <= x`.
  Pattern compared(const Op& op, int x, int bound) const {
    const int width = function_.dtype(op.operands[x]).primitive_bitwidth();
    const Pattern::Window window = operand(op, x).window(std::min(operand(op, bound).divisibility(), width - 1));
    return constant_on(window.bits & operand(op, bound).constant_bits(), function_.type(op.result()).index_bits());
  }

  /// The run that an analysis with more hope found in the value.
  SmallVector<std::uint32_t> run_with(Hope hope, Value value, std::int64_t unit) const {
    const auto index = static_cast<std::size_t>(hope);
    return index < earlier_.size() ? earlier_[index][value].run(unit) : SmallVector<std::uint32_t>();
  }

  Pattern hinted(const Op& op, const Type& type) {
    Pattern pattern = operand(op, 0);
    if (!reads_block_hints_ && !type.is_scalar()) return pattern;
    if (type.dtype.is_floating() && op.opcode != Opcode::max_constancy) return pattern;
    const std::int64_t unit = type.dtype.is_ptr() ? type.dtype.element_ty().itemsize() : 1;
    int promise = promises_.lookup(op.operands[0]);
    for (int axis = 0; axis < std::ssize(op.numbers); ++axis) {
      const int exponent = alignment_of(op.numbers[axis]);
      if (op.opcode == Opcode::multiple_of) promise = std::max(promise, exponent);
      if (op.opcode == Opcode::multiple_of || type.is_scalar()) continue;
      for (int bit = 0; bit < std::min(exponent, ir::log2(type.shape[axis])); ++bit) {
        Pattern::Step& step = pattern.steps[type.first_bit(axis) + bit];
        step = step.value_or(op.opcode == Opcode::max_constancy ? 0 : unit << bit);
      }
    }
    promises_[op.result()] = promise;
    return promise <= pattern.alignment ? pattern : with_runs_aligned(std::move(pattern), op.result(), unit, promise);
  }

  /// multiple_of speaks of where each run starts. So a run cannot wrap between two multiples. While a run is likely
  /// but not proven, the promise cannot be put in a pattern, and waits for a max_contiguous.
  Pattern with_runs_aligned(Pattern pattern, Value value, std::int64_t unit, int exponent) const {
    std::int64_t step = unit;
    for (const std::uint32_t bit : run_with(Hope::no_wrapping, value, unit)) {
      if (ir::log2(step) < exponent) pattern.steps[ir::log2(bit)] = step;
      step *= 2;
    }
    const SmallVector<std::uint32_t> run = pattern.run(unit);
    if (run.empty() && !run_with(Hope::everything, value, unit).empty()) return pattern;
    pattern = pattern.keeping(std::accumulate(run.begin(), run.end(), pattern.constant_bits(), std::bit_or()));
    pattern.alignment = exponent;
    return pattern;
  }

  const Function& function_;
  ArrayRef<Patterns> earlier_;
  Hope hope_;
  bool hopeful_ = hope_ == Hope::everything;
  bool reads_block_hints_ = hopeful_ || !earlier_.empty();
  Patterns patterns_;
  std::vector<bool> reached_;
  llvm::DenseMap<Value, int> promises_;
};

}  // namespace

Contiguity find_contiguity(const Function& function) {
  std::vector<Patterns> found;
  for (const Hope hope : {Hope::everything, Hope::no_wrapping, Hope::nothing})
    found.push_back(Analysis(function, hope, found).run());
  return {std::move(found.front()), std::move(found.back())};
}

Patterns find_unhinted_patterns(const Function& function) { return Analysis(function, Hope::nothing, {}).run(); }

}  // namespace tegula::codegen

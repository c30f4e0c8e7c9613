#include "codegen/passes/split_on_signs.h"

#include <llvm/ADT/DenseSet.h>

#include "codegen/analysis/elements.h"
#include "codegen/layout/coalescing.h"
#include "codegen/passes/rewrite.h"
#include "dsl/support/limits.h"

namespace tegula::codegen {

using namespace ir;

namespace {

/// A smaller access is not worth a second copy of the code.
constexpr int least_elements = 512;

/// The sum of the exponents of the accesses' widths.
std::size_t total_width(const Function& function) {
  const Contiguity contiguity = find_contiguity(function);
  std::size_t total = 0;
  walk(function.body, [&](const Op& op) {
    if (op.category() != Category::memory || function.type(op.operands[0]).size() < least_elements) return;
    total += Coalescing(function, op, contiguity).vector().size();
  });
  return total;
}

void append_unsigned(Builder& b, const Op& rem) {
  const DType dtype = integer_type(b.type(rem.result()).dtype.primitive_bitwidth(), false);
  const Value result = b.compute(Opcode::rem, {b.bitcast(rem.operands[0], dtype), b.bitcast(rem.operands[1], dtype)});
  b.append({Opcode::bitcast, {result}, rem.results});
}

/// Whether the operation is one of these, or a copy with the same results.
bool is_among(const Op& op, ArrayRef<const Op*> others) {
  return llvm::any_of(others, [&](const Op* other) { return other->results == op.results; });
}

class Splitter {
 public:
  explicit Splitter(Function& function)
      : function_(function), definitions_(find_definitions(function)), patterns_(find_unhinted_patterns(function)) {}

  /// Splits at the first place where that pays, but never the body of an innermost loop, which would not be pipelined.
  bool split(Region& region) {
    const std::size_t end = always_returns(region) ? 0 : region.ops.size();
    for (std::size_t next = 0; next < end && effort_ <= limits::reanalysed_values; ++next) {
      if (split_from(region, next)) return true;
    }
    return llvm::any_of(region.ops, [&](Op& op) {
      const bool is_outer = op.is_loop() && contains(op.regions[0], std::mem_fn(&Op::is_loop));
      return (is_outer || op.opcode == Opcode::if_) &&
             llvm::any_of(op.regions, [&](Region& inner) { return split(inner); });
    });
  }

 private:
  /// Takes the remainders from `next` up to the first action that depends on one, and leaves `next` there.
  bool split_from(Region& region, std::size_t& next) {
    llvm::DenseSet<Value> dependent;
    const auto depends = [&](const Op& op) {
      bool found = false;
      for_each_use(op, [&](Value value) { found = found || dependent.contains(value); });
      return found;
    };
    std::vector<const Op*> remainders;
    std::vector<Op> moved;  // the remainders, what is computed from them, and then the rest of the region
    for (; next < region.ops.size() && (region.ops[next].is_pure() || !depends(region.ops[next])); ++next) {
      const Op& op = region.ops[next];
      if (is_candidate(op)) remainders.push_back(&op);
      if (!is_candidate(op) && !depends(op)) continue;
      dependent.insert(op.result());
      moved.push_back(op);
    }
    const ArrayRef<Op> rest = ArrayRef<Op>(region.ops).drop_front(next);
    const bool holds_exit = llvm::any_of(rest, [](const Op& op) { return op.opcode == Opcode::exit_unless; });
    if (remainders.empty() || holds_exit || !pays(remainders)) return false;
    llvm::append_range(moved, rest);
    duplicate(region, static_cast<std::ptrdiff_t>(next), remainders, moved);
    return true;
  }

  /// A signed remainder by one number, of a block that only goes up from its first element.
  bool is_candidate(const Op& op) const {
    if (op.opcode != Opcode::rem || !function_.dtype(op.result()).is_int_signed()) return false;
    const Pattern& x = patterns_[op.operands[0]];
    return !x.run(1).empty() && llvm::all_of(x.steps, [](Pattern::Step step) { return step >= 0 && step < 1 << 20; }) &&
           function_.dtype(op.result()).itemsize() >= 4 &&
           llvm::all_of(patterns_[op.operands[1]].steps, [](Pattern::Step step) { return step == 0; }) &&
           llvm::all_of(op.operands, [&](Value value) { return is_computed(value); });
  }

  bool is_computed(Value value, int depth = 0) const {
    const Op* op = definitions_[value];
    if (function_.type(value).is_scalar()) return true;
    return op && op->is_pure() && op->opcode != Opcode::rem && depth < 8 &&
           llvm::all_of(op->operands, [&](Value operand) { return is_computed(operand, depth + 1); });
  }

  bool pays(ArrayRef<const Op*> remainders) {
    if ((effort_ += 2 * std::ssize(function_.types)) > limits::reanalysed_values) return false;
    Function hoped = function_;
    rewrite(hoped, [&](Builder& b, Op op) {
      if (is_among(op, remainders)) return append_unsigned(b, op);
      b.append(std::move(op));
    });
    return total_width(hoped) > total_width(function_);
  }

  Value is_natural(Builder& b, const Op& rem) const {
    const DType dtype = function_.dtype(rem.result());
    std::int64_t span = 0;
    for (const Pattern::Step step : patterns_[rem.operands[0]].steps) span += step.value_or(0);
    const Value zero = b.constant(dtype, 0);
    Elements elements(b, definitions_);
    const Value first = elements.at(rem.operands[0]);
    const Value last = b.compute(Opcode::add, {first, b.constant(dtype, span)});
    const Value both = b.compute(Opcode::le, {zero, b.compute(Opcode::bit_or, {first, last})});
    return b.compute(Opcode::bit_and, {both, b.compute(Opcode::lt, {zero, elements.at(rem.operands[1])})});
  }

  /// Replaces the region's operations from `end` on by a branch, whose arms are copies of `moved`.
  void duplicate(Region& region, std::ptrdiff_t end, ArrayRef<const Op*> remainders, const std::vector<Op>& moved) {
    Builder b(function_);
    b.location = remainders.front()->location;
    b.open();
    Op choice{Opcode::if_, {b.constant(int1, 1)}};
    for (const Op* rem : remainders)
      choice.operands[0] = b.compute(Opcode::bit_and, {choice.operands[0], is_natural(b, *rem)});
    for (const bool natural : {true, false}) {
      Substitution renamed;
      b.open();
      for (const Op& op : moved) {
        Op copy = clone(function_, op, renamed);
        if (natural && is_among(op, remainders)) {
          append_unsigned(b, copy);
        } else {
          b.append(std::move(copy));
        }
      }
      Values yields = region.yields;
      substitute(yields, renamed);
      choice.regions.push_back(b.close(yields));
    }
    // The second arm hardly ever runs, so it should cost few registers and little time to compile.
    walk(choice.regions[1], [](Op& op) {
      if (op.opcode == Opcode::for_) op.numbers = LoopHints{.unroll = 1, .stages = 1}.numbers();
    });
    SmallVector<Type> types;
    for (const Value yield : region.yields) types.push_back(function_.type(yield));
    region.yields = b.append(std::move(choice), types).results;
    region.ops.erase(region.ops.begin() + end, region.ops.end());
    llvm::append_range(region.ops, b.close().ops);
  }

  Function& function_;
  std::vector<const Op*> definitions_;
  Patterns patterns_;
  std::int64_t effort_ = 0;
};

}  // namespace

void split_on_signs(Function& function) {
  const auto is_block_remainder = [&](const Op& op) {
    return op.opcode == Opcode::rem && !function.type(op.result()).is_scalar();
  };
  if (contains(function.body, is_block_remainder)) Splitter(function).split(function.body);
}

}  // namespace tegula::codegen

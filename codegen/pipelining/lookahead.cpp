#include "codegen/pipelining/lookahead.h"

#include "codegen/passes/rewrite.h"

namespace tegula::codegen {

using namespace ir;

namespace {

bool is_volatile(const Op& op) {
  return op.opcode == Opcode::load && !op.access.shared && (!op.access.order.empty() || op.access.cache == "cv");
}

}  // namespace

EarlyRules::EarlyRules(const Function& function, const Region& body)
    : function_(function), origins_(find_origins(function)) {
  const std::vector<int> uses = count_uses(function);
  walk(body, [&](const Op& op) {
    const bool acquires = op.is_atomic() && op.access.order != "relaxed" && uses[op.result()] > 0;
    const bool synchronises = op.opcode == Opcode::barrier || is_volatile(op) || acquires;
    const bool is_opaque = op.opcode == Opcode::gdc_wait || op.is_impure_assembly();
    const bool ends = op.opcode == Opcode::return_ || op.opcode == Opcode::stop;
    if (op.is_loop() || ends || synchronises || is_opaque) admits_loop_ = false;
    if (synchronises) synchronises_ = true;
    if (op.category() != Category::memory || op.opcode == Opcode::load) return;
    for (const Value origin : origins_[op.operands[0]]) written_.insert(origin);
  });
}

bool EarlyRules::is_unwritten(const Op& load) const {
  return !load.access.scratch && llvm::none_of(origins_[load.operands[0]], [&](Value origin) {
    return origin == unknown_origin ? !written_.empty()
                                    : written_.contains(origin) || written_.contains(unknown_origin);
  });
}

bool EarlyRules::is_settled(const Op& op) const {
  return (op.opcode == Opcode::load || op.opcode == Opcode::copy_tile) && !synchronises_ && is_unwritten(op);
}

bool EarlyRules::admits(const Op& op) const {
  if (op.opcode == Opcode::load) return is_unwritten(op);
  const auto is_involved = [&](const Op& inner) {
    return (!inner.is_pure() && inner.opcode != Opcode::if_) ||
           llvm::any_of(inner.results, [&](Value result) { return !function_.type(result).is_scalar(); });
  };
  if (op.opcode != Opcode::if_) return op.is_pure() && op.opcode != Opcode::read_tile;
  return !is_involved(op) && llvm::none_of(op.regions, [&](const Region& arm) { return contains(arm, is_involved); });
}

std::optional<Lookahead> Lookahead::of(const Op& loop, ArrayRef<Value> loaded, const EarlyRules& rules) {
  const Region& body = loop.regions[0];
  Lookahead slice;
  slice.counter_ = body.arguments[0];
  slice.stop_ = loop.operands[1];
  llvm::DenseSet<Value> needed;
  for (const Value value : loaded) {
    const Op& load = *llvm::find_if(body.ops, [&](const Op& op) { return llvm::is_contained(op.results, value); });
    if (!rules.admits(load)) return std::nullopt;
    slice.loads_.push_back(load);
    needed.insert(load.operands.begin(), load.operands.end());
  }

  const auto is_needed = [&](const Op& op) {
    return llvm::any_of(op.results, [&](Value v) { return needed.contains(v); });
  };
  for (std::size_t known = 0; std::exchange(known, needed.size()) != needed.size();) {
    for (auto [carried, next] : llvm::zip(loop.carried(), loop.nexts())) {
      if (needed.contains(carried)) needed.insert(next);
    }
    for (const Op& op : llvm::reverse(body.ops)) {
      if (is_needed(op)) for_each_use(op, [&](Value value) { needed.insert(value); });
    }
  }

  for (const Op& op : llvm::make_filter_range(body.ops, is_needed)) {
    if (!rules.admits(op)) return std::nullopt;
    slice.ops_.push_back(op);
  }
  for (auto [first, carried, next] : llvm::zip(loop.firsts(), loop.carried(), loop.nexts())) {
    if (!needed.contains(carried)) continue;
    slice.firsts_.push_back(first);
    slice.carried_.push_back(carried);
    slice.nexts_.push_back(next);
  }
  return slice;
}

Lookahead::Step Lookahead::step(Builder& b, Value counter, Value distance, ArrayRef<Value> carried) const {
  // The later counter may wrap, but what is left of the loop cannot.
  const DType dtype = b.type(counter).dtype;
  const DType count = integer_type(dtype.primitive_bitwidth(), false);
  const Value left = b.cast(b.compute(Opcode::sub, {stop_, counter}), count);
  const Value exists = b.compute(Opcode::bit_and, {b.compute(Opcode::lt, {counter, stop_}),
                                                   b.compute(Opcode::lt, {b.cast(distance, count), left})});

  Substitution renamed;
  renamed[counter_] = b.compute(Opcode::add, {counter, b.cast(distance, dtype)});
  for (auto [own, copy] : llvm::zip(carried_, carried)) renamed[own] = copy;
  const auto guarded = [&](Op op) {
    if (op.opcode != Opcode::load) return op;
    op.operands[1] = b.compute(Opcode::bit_and, {op.operands[1], b.broadcast(exists, b.type(op.operands[1]).shape)});
    op.access.steady = true;
    return op;
  };

  for (const Op& op : ops_) b.append(guarded(clone(b.function(), op, renamed)));
  Step step{loads_, nexts_};
  for (Op& load : step.loads) {
    substitute(load.operands, renamed);
    load.results.clear();
    load = guarded(load);
  }
  substitute(step.nexts, renamed);
  return step;
}

}  // namespace tegula::codegen

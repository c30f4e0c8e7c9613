#include "codegen/pipelining/outline.h"

#include "codegen/passes/drop_unused.h"
#include "codegen/passes/rewrite.h"

namespace tegula::codegen {

using namespace ir;

namespace {

bool is_structure(const Op& op) { return op.opcode == Opcode::if_ || op.is_loop(); }

/// What every warp must run, whether or not anything uses it.
bool is_shared_action(const Op& op) {
  return op.opcode == Opcode::return_ || op.opcode == Opcode::gdc_wait || op.opcode == Opcode::gdc_launch_dependents;
}

/// The values that decide which way a branch goes, or when a loop ends.
Values deciders(const Op& op) {
  if (op.opcode != Opcode::loop) return Values(op.operands.begin(), op.operands.begin() + (op.is_loop() ? 2 : 1));
  return {llvm::find_if(op.regions[0].ops, [](const Op& inner) {
            return inner.opcode == Opcode::exit_unless;
          })->operands[0]};
}

/// Drops the branches and loops that give nothing and do nothing, and what only they needed.
void prune(Function& function) {
  const auto acts = [](const Op& op) {
    return op.opcode == Opcode::signal || op.opcode == Opcode::copy_tile || op.opcode == Opcode::load_box ||
           is_shared_action(op);
  };
  const auto is_idle = [&](const Op& op) {
    return is_structure(op) && op.results.empty() &&
           llvm::none_of(op.regions, [&](const Region& inner) { return contains(inner, acts); });
  };
  for (drop_unused(function); contains(function.body, is_idle); drop_unused(function)) {
    for_each_region(function.body, [&](Region& region) { llvm::erase_if(region.ops, is_idle); });
  }
}

DType word_for(DType dtype) { return dtype.is_bool() ? dtype : integer_type(dtype.primitive_bitwidth(), false); }

/// The first meeting shows that the mailbox has been read.
void send(Builder& b, Value value, Value mailbox) {
  b.append({Opcode::meet});
  const Value word = b.cast(b.bitcast(value, word_for(b.type(value).dtype)), uint64);
  b.append({Opcode::store, {mailbox, b.constant(int1, 1), word}}).access.shared = true;
  b.append({Opcode::meet});
}

void receive(Builder& b, Value value, Value mailbox) {
  b.append({Opcode::meet});
  b.append({Opcode::meet});
  Op& load = b.append({Opcode::load, {mailbox, b.constant(int1, 1), b.constant(uint64, 0)}}, Type{uint64});
  load.access.shared = true;
  b.append({Opcode::bitcast, {b.cast(load.result(), word_for(b.type(value).dtype))}, {value}});
}

}  // namespace

Outline::Outline(const Function& function, const EarlyRules& whole, ArrayRef<Feed> feeds)
    : feeds_(feeds), foreign_(function.types.size()) {
  for (bool changed = true; std::exchange(changed, false);) {
    const auto mark = [&](Value value) {
      changed = changed || !foreign_[value];
      foreign_[value] = true;
    };
    walk(function.body, [&](const Op& op) {
      for_each_edge(op, [&](Value from, Value to) {
        if (foreign_[from]) mark(to);
      });
      const bool can_repeat = op.is_pure() || is_structure(op) || whole.is_settled(op);
      const Values inputs = is_structure(op) ? deciders(op) : op.operands;
      if (!can_repeat || llvm::any_of(inputs, [&](Value value) { return foreign_[value]; }))
        llvm::for_each(op.results, mark);
    });
  }
}

void Outline::strip(Function& copy, Value mailbox) const {
  const auto is_fed = [&](const Op& op) { return Feed::of(op, feeds_) != nullptr; };
  const auto leads_to_feed = [&](const Op& op) {
    return is_fed(op) || llvm::any_of(op.regions, [&](const Region& inner) { return contains(inner, is_fed); });
  };
  while (!leads_to_feed(copy.body.ops.back())) copy.body.ops.pop_back();
  Builder b(copy);
  strip(b, copy.body, mailbox, false);
}

void Outline::strip(Builder& b, Region& region, Value mailbox, bool is_fed) const {
  // A gap is a load of the mailbox, as yet of any type. It takes over the value's name.
  const auto take_gaps = [&](Values& values, Location at) {
    std::vector<Op> gaps;
    for (Value& value : values) {
      if (is_fed || !is_foreign(value)) continue;
      gaps.push_back({Opcode::load, {mailbox}, {std::exchange(value, b.function().new_value(b.type(value)))}, {}, at});
    }
    return gaps;
  };
  std::vector<Op> kept = take_gaps(region.arguments, b.function().location);
  for (Op& op : region.ops) {
    // Blocks and pointers are put together anew, so that what is known of their addresses is not lost.
    const bool is_rebuilt = op.is_pure() && (!b.type(op.result()).is_scalar() || b.type(op.result()).dtype.is_ptr());
    const std::vector<Op> gaps = is_rebuilt ? std::vector<Op>() : take_gaps(op.results, op.location);
    if (is_structure(op)) {
      for (Region& inner : op.regions) strip(b, inner, mailbox, is_fed || Feed::of(op, feeds_));
    }
    const bool is_load = op.opcode == Opcode::load && op.access.order.empty();
    op.access.steady = is_load;
    if (op.is_pure() || is_load || is_structure(op) || op.opcode == Opcode::exit_unless || is_shared_action(op)) {
      kept.push_back(std::move(op));
    }
    llvm::append_range(kept, gaps);
  }
  region.ops = std::move(kept);
}

bool Outline::connect(Function& copiers, Function& workers, Value mailbox) {
  prune(copiers);
  const auto is_gap = [&](const Op& op) { return op.opcode == Opcode::load && op.operands[0] == mailbox; };
  if (contains(copiers.body, [&](const Op& op) { return is_gap(op) && !copiers.type(op.result()).is_scalar(); }))
    return false;

  llvm::DenseSet<Value> sent;
  rewrite(copiers, [&](Builder& b, Op op) {
    if (!is_gap(op)) return void(b.append(std::move(op)));
    sent.insert(op.result());
    receive(b, op.result(), mailbox);
  });
  rewrite(workers, [&](Builder& b, Op op) {
    const auto send_wanted = [&](const Values& values) {
      for (const Value value : values) {
        if (sent.contains(value)) send(b, value, mailbox);
      }
    };
    for (Region& inner : op.regions) insert(b, inner, 0, [&] { send_wanted(inner.arguments); });
    send_wanted(Values(b.append(std::move(op)).results));
  });
  return true;
}

}  // namespace tegula::codegen

#include "codegen/passes/join_copiers.h"

#include "codegen/layout/layout.h"
#include "codegen/passes/rewrite.h"

namespace tegula::codegen {

using namespace ir;

namespace {

/// The names of the barriers. 0 is that of a program with one kind of warp.
constexpr int among_workers = 1, among_all = 2;

/// Numbers another function's values after this one's, and gives its body.
Region adopt(Function& function, Function other) {
  const auto first = static_cast<Value>(function.types.size());
  llvm::append_range(function.types, other.types);
  const auto move = [&](Values& values) {
    for (Value& value : values) value += first;
  };
  for_each_region(other.body, [&](Region& region) {
    move(region.arguments);
    move(region.yields);
    for (Op& op : region.ops) {
      move(op.operands);
      move(op.results);
    }
  });
  return std::move(other.body);
}

void set_registers(Builder& b, int from, int to) {
  if (from != to) b.append({to > from ? Opcode::grow_registers : Opcode::shrink_registers, {}, {}, {to}});
}

/// No copy may outlast its thread.
void await_at_ends(Function& copiers) {
  copiers.body.ops.push_back({Opcode::return_, {}, {}, {}, copiers.location});
  rewrite(copiers, [&](Builder& b, Op op) {
    if (op.opcode == Opcode::return_) {
      b.append({Opcode::commit_copies});
      b.append({Opcode::await_copies, {}, {}, {0}});
    }
    b.append(std::move(op));
  });
}

/// Each warp group counts its threads from 0. They have too few registers to keep addresses between iterations.
void number_within_groups(Function& copiers) {
  rewrite(copiers, [&](Builder& b, Op op) {
    if (op.opcode != Opcode::thread_id && op.opcode != Opcode::fresh_thread_id) return void(b.append(std::move(op)));
    const Value own = b.make(Opcode::fresh_thread_id, {}, {int32});
    b.append({Opcode::bit_and, {own, b.constant(int32, group_threads - 1)}, op.results});
  });
}

}  // namespace

bool suits_copiers(const Function& function) {
  return !contains(function.body, [](const Op& op) {
    return op.opcode == Opcode::shared_buffer || op.opcode == Opcode::barrier || op.opcode == Opcode::any_thread;
  });
}

void join_copiers(Function& workers, Copiers copiers, const RegisterShares& shares) {
  await_at_ends(copiers.function);
  number_within_groups(copiers.function);
  Region copying = adopt(workers, std::move(copiers.function));
  rewrite(workers, [&](Builder& b, Op op) {
    if (op.opcode == Opcode::barrier || op.opcode == Opcode::any_thread) op.numbers.push_back(among_workers);
    if (op.opcode != Opcode::fork) return void(b.append(std::move(op)));

    b.append({Opcode::meet});
    // A number that comes from one lane is known to be the same in all.
    const Value own = b.compute(Opcode::shr, {b.make(Opcode::thread_id, {}, {int32}), b.constant(int32, lane_bits)});
    const Value warp = b.make(Opcode::shuffle, {own, b.constant(int32, 0)}, {int32});
    const Value first = b.constant(int32, copiers.workers.threads >> lane_bits);
    branch(b, b.compute(Opcode::le, {first, warp}), [&] {
      set_registers(b, shares.at_start, shares.copiers);
      Values given = workers.body.arguments;
      given.append(op.operands);
      given.push_back(b.compute(Opcode::sub, {warp, first}));
      Substitution bound;
      for (auto [parameter, value] : llvm::zip(copying.arguments, given)) bound[parameter] = value;
      substitute(copying, bound);
      llvm::append_range(b.region().ops, copying.ops);
    });
    set_registers(b, shares.at_start, shares.workers);
  });
  walk(workers.body, [&](Op& op) {
    if (op.opcode != Opcode::meet) return;
    op.opcode = Opcode::barrier;
    op.numbers = {copiers.workers.threads + copiers.copiers.threads, among_all};
  });
}

}  // namespace tegula::codegen

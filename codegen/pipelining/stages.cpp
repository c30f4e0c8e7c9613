// With rings, an iteration runs as follows. The second barrier and the wait before it are there only if products stay
// in flight from one iteration to the next. Otherwise the first barrier already shows that the previous tiles are free.
//
//     wait for this iteration's tiles; barrier; start the dot; [wait for the previous dot; barrier];
//     start to copy over the previous iteration's tiles; the rest
#include "codegen/pipelining/stages.h"

#include "codegen/layout/shared_buffer.h"
#include "codegen/passes/rewrite.h"
#include "codegen/pipelining/in_flight.h"

namespace tegula::codegen {

using namespace ir;

namespace {

std::size_t place_of(const Region& body, Opcode opcode) {
  return llvm::find_if(body.ops, [&](const Op& op) { return op.opcode == opcode; }) - body.ops.begin();
}

/// With the copies, or else just after the first wgmma has started, or before the first dot, or at the top.
std::size_t place_for_loads(const Region& body) {
  // A wgmma from registers holds its warp until it is nearly done, which copiers leave no other work to hide.
  if (place_of(body, Opcode::await_signal) < body.ops.size()) return place_of(body, Opcode::dot);
  for (const Opcode opcode : {Opcode::commit_copies, Opcode::await_products, Opcode::dot}) {
    if (const std::size_t place = place_of(body, opcode); place < body.ops.size()) return place;
  }
  return 0;
}

Values carry_all(Function& function, Op& loop, Values firsts) {
  for (Value& value : firsts) value = carry(function, loop, value);
  return firsts;
}

class Rings {
 public:
  Rings(Builder& b, Op& loop, const Lookahead& ahead, ArrayRef<Copy> copies, int stages)
      : b_(b), loop_(loop), body_(loop.regions[0]), ahead_(ahead), copies_(copies), stages_(stages) {}

  std::vector<Op> build() {
    for (const Copy& copy : copies_) {
      const SharedBuffer ring{
          .bytes = copy.tile.bytes() * stages_, .alignment = copy.tile.alignment(), .has_barriers = true};
      const Type pointer{b_.type(copy.loaded).dtype.pointer()};
      rings_.push_back(b_.make(Opcode::shared_buffer, {}, pointer, ring.numbers()));
    }
    const Values carried = carry_all(b_.function(), loop_, fill());
    const Value slot = carry(b_.function(), loop_, number(0));
    const std::size_t top = read_from_rings(slot);
    std::size_t place = std::max(top, place_for_loads(body_));

    std::vector<Op> after = {{Opcode::await_copies, rings_, {}, {0}}};
    if (const std::optional<InFlight> left = leave_all_in_flight(b_, loop_, rings_)) {
      after.push_back(left->drain);
      place = insert(b_, body_, left->place, [&] { b_.append({Opcode::barrier}); });
    }
    insert(b_, body_, place, [&] {
      const Value last = number(stages_ - 1);
      const Value before = b_.compute(Opcode::sub, {slot, number(1)});
      const Value previous = b_.compute(Opcode::select, {b_.compute(Opcode::eq, {slot, number(0)}), last, before});
      body_.yields.append(start_copies(body_.arguments[0], last, carried, previous));
      const Value next = b_.compute(Opcode::add, {slot, number(1)});
      body_.yields.push_back(b_.compute(Opcode::select, {b_.compute(Opcode::eq, {slot, last}), number(0), next}));
    });
    after.push_back({Opcode::barrier});
    return after;
  }

 private:
  Value number(std::int64_t value) { return b_.constant(int32, value); }

  Value tile_in(std::size_t ring, Value slot) {
    const Value size = number(b_.type(copies_[ring].loaded).size());
    return b_.compute(Opcode::offset, {rings_[ring], b_.compute(Opcode::mul, {slot, size})});
  }

  Values start_copies(Value counter, Value distance, const Values& carried, Value slot) {
    Lookahead::Step step = ahead_.step(b_, counter, distance, carried);
    for (std::size_t i = 0; i < copies_.size(); ++i) {
      Op& load = step.loads[i];
      load.operands.push_back(tile_in(i, slot));
      b_.append({Opcode::copy_tile,
                 load.operands,
                 {},
                 copies_[i].tile.numbers(),
                 load.location,
                 {.width = copies_[i].width}});
    }
    b_.append({Opcode::commit_copies});
    return step.nexts;
  }

  /// The loop that starts the first iterations' copies.
  Values fill() {
    Op prologue{
        Opcode::for_, {number(0), number(stages_ - 1), number(1)}, {}, LoopHints{.unroll = stages_ - 1}.numbers()};
    const Value slot = b_.function().new_value({int32});
    prologue.regions.emplace_back().arguments = {slot};
    const Values carried = carry_all(b_.function(), prologue, ahead_.firsts());
    b_.open(prologue.regions[0].arguments);
    prologue.regions[0] = b_.close(start_copies(loop_.operands[0], slot, carried, slot));
    return b_.append(std::move(prologue)).results;
  }

  std::size_t read_from_rings(Value slot) {
    b_.open();
    b_.append({Opcode::await_copies, {}, {}, {stages_ - 2}});
    b_.append({Opcode::barrier});
    Values starts;
    for (std::size_t i = 0; i < copies_.size(); ++i) starts.push_back(tile_in(i, slot));
    return read_copies(b_, body_, copies_, starts);
  }

  Builder& b_;
  Op& loop_;
  Region& body_;
  const Lookahead& ahead_;
  ArrayRef<Copy> copies_;
  int stages_;
  Values rings_;
};

}  // namespace

std::vector<Op> copy_ahead(Builder& b, Op& loop, const Lookahead& ahead, ArrayRef<Copy> copies, int stages) {
  return Rings(b, loop, ahead, copies, stages).build();
}

void load_ahead(Builder& b, Op& loop, const Lookahead& ahead, ArrayRef<Value> loaded) {
  const auto load = [&](Value counter, int distance, const Values& carried) {
    Lookahead::Step step = ahead.step(b, counter, b.constant(int32, distance), carried);
    for (auto [op, old] : llvm::zip(step.loads, loaded))
      step.nexts.push_back(b.append(std::move(op), b.type(old)).result());
    return step.nexts;
  };
  Values carried = carry_all(b.function(), loop, load(loop.operands[0], 0, ahead.firsts()));
  Substitution replaced;
  for (const Value old : llvm::reverse(loaded)) replaced[old] = carried.pop_back_val();

  Region& body = loop.regions[0];
  llvm::erase_if(body.ops, [&](const Op& op) { return op.opcode == Opcode::load && replaced.count(op.result()) > 0; });
  substitute(body, replaced);
  insert(b, body, place_for_loads(body), [&] { body.yields.append(load(body.arguments[0], 1, carried)); });
}

}  // namespace tegula::codegen

#include "codegen/pipelining/ring.h"

#include "codegen/layout/shared_buffer.h"
#include "codegen/passes/rewrite.h"
#include "codegen/pipelining/in_flight.h"

namespace tegula::codegen {

using namespace ir;

namespace {

/// That of the widest swizzle.
constexpr std::int64_t tile_alignment = 8 * max_row_bytes;

std::int64_t room_for(const Copy& copy) { return std::max(copy.tile.bytes(), tile_alignment); }

}  // namespace

const Feed* Feed::of(const Op& op, ArrayRef<Feed> feeds) {
  if (op.opcode != Opcode::for_) return nullptr;
  const Feed* found =
      llvm::find_if(feeds, [&](const Feed& feed) { return feed.counter == op.regions[0].arguments[0]; });
  return found == feeds.end() ? nullptr : found;
}

Ring::Ring(Builder& b, ArrayRef<Feed> feeds, int stages, int worker_warps) : feeds_(feeds), stages_(stages) {
  for (const Feed& feed : feeds) {
    std::int64_t bytes = 0;
    for (const Copy& copy : feed.copies) bytes += room_for(copy);
    slot_bytes_ = std::max(slot_bytes_, bytes);
  }
  const SharedBuffer signals{std::int64_t{2} * stages * uint64.itemsize()};
  const SharedBuffer slots{.bytes = slot_bytes_ * stages, .alignment = tile_alignment, .has_barriers = true};
  signals_ = b.make(Opcode::shared_buffer, {}, {uint64.pointer()}, signals.numbers());
  slots_ = b.make(Opcode::shared_buffer, {}, {uint8.pointer()}, slots.numbers());
  for (const bool free : {false, true}) {
    const Value first = signal_of(b, b.constant(int32, 0), free);
    b.append({Opcode::init_signals, {first}, {}, {stages, free ? worker_warps : group_warps}});
  }
}

Value Ring::count_turns(Builder& b, Region& region, Value turn) const {
  const auto is_fed = [&](const Op& op) { return Feed::of(op, feeds_) != nullptr; };
  for (Op& op : region.ops) {
    if (is_fed(op)) {
      Region& body = op.regions[0];
      const Value own = carry(b.function(), op, turn);
      insert(b, body, body.ops.size(), [&] {
        const Value is_last = b.compute(Opcode::eq, {own, b.constant(int32, 2 * stages_ - 1)});
        const Value next = b.compute(Opcode::add, {own, b.constant(int32, 1)});
        body.yields.push_back(b.compute(Opcode::select, {is_last, b.constant(int32, 0), next}));
      });
    } else if (llvm::none_of(op.regions, [&](const Region& inner) { return contains(inner, is_fed); })) {
      if (op.opcode == Opcode::exit_unless && contains(region, is_fed)) op.operands.push_back(turn);
      continue;
    } else if (op.is_loop()) {
      op.regions[0].yields.push_back(count_turns(b, op.regions[0], carry(b.function(), op, turn)));
    } else {
      for (Region& arm : op.regions) {
        const Value last = count_turns(b, arm, turn);
        if (!always_returns(arm)) arm.yields.push_back(last);
      }
      op.results.push_back(b.function().new_value({int32}));
    }
    turn = op.results.back();
  }
  return turn;
}

void Ring::take(Builder& b, Op loop, const Feed& feed) const {
  Region& body = loop.regions[0];
  const Value turn = turn_of(loop);
  b.open();
  const Value slot = slot_of(b, turn);
  b.append({Opcode::await_signal, {signal_of(b, slot, false), is_second_lap(b, turn)}});
  read_copies(b, body, feed.copies, tiles_of(b, slot, feed));

  std::optional<InFlight> left = leave_all_in_flight(b, loop, {slots_});
  // That holds two slots for half of an iteration.
  if (!left && stages_ > 2) left = leave_last_in_flight(b, loop, {slots_});
  // Tiles are read wherever they are used, so an iteration holds its slot to its very end.
  insert(b, body, left ? left->place : 0, [&] {
    free_previous(b, turn, b.compute(Opcode::ne, {body.arguments[0], loop.operands[0]}));
  });

  const Value has_run = b.compute(Opcode::lt, {loop.operands[0], loop.operands[1]});
  const Value last_turn = b.append(std::move(loop)).results.back();
  if (left) b.append(left->drain);
  free_previous(b, last_turn, has_run);
}

void Ring::give(Builder& b, const Op& loop, const Feed& feed,
                llvm::function_ref<void(Value, ArrayRef<Value>)> fill) const {
  const Value slot = slot_of(b, turn_of(loop));
  // A new signal counts as having been given once, with the other parity.
  const Value lap_before = b.compute(Opcode::bit_xor, {is_second_lap(b, turn_of(loop)), b.constant(int1, 1)});
  b.append({Opcode::await_signal, {signal_of(b, slot, true), lap_before}});
  const Value full = signal_of(b, slot, false);
  fill(full, tiles_of(b, slot, feed));
  b.append({Opcode::signal, {full, b.constant(int1, 1)}});
}

Value Ring::is_second_lap(Builder& b, Value turn) const {
  return b.compute(Opcode::le, {b.constant(int32, stages_), turn});
}

Value Ring::slot_of(Builder& b, Value turn) const {
  return b.compute(Opcode::select,
                   {is_second_lap(b, turn), b.compute(Opcode::sub, {turn, b.constant(int32, stages_)}), turn});
}

Value Ring::signal_of(Builder& b, Value slot, bool free) const {
  return b.compute(Opcode::offset, {signals_, b.compute(Opcode::add, {slot, b.constant(int32, free ? stages_ : 0)})});
}

Values Ring::tiles_of(Builder& b, Value slot, const Feed& feed) const {
  Value next = b.compute(Opcode::offset, {slots_, b.compute(Opcode::mul, {slot, b.constant(int32, slot_bytes_)})});
  Values tiles;
  for (const Copy& copy : feed.copies) {
    tiles.push_back(b.bitcast(next, b.type(copy.loaded).dtype.pointer()));
    next = b.compute(Opcode::offset, {next, b.constant(int32, room_for(copy))});
  }
  return tiles;
}

void Ring::free_previous(Builder& b, Value turn, Value if_any) const {
  const Value slot = slot_of(b, turn);
  const Value is_first = b.compute(Opcode::eq, {slot, b.constant(int32, 0)});
  const Value after = b.compute(Opcode::select, {is_first, b.constant(int32, stages_), slot});
  b.append({Opcode::signal, {signal_of(b, b.compute(Opcode::sub, {after, b.constant(int32, 1)}), true), if_any}});
}

}  // namespace tegula::codegen

#include "codegen/pipelining/in_flight.h"

#include "codegen/passes/rewrite.h"

namespace tegula::codegen {

using namespace ir;

namespace {

bool is_wait(const Op& op) { return op.opcode == Opcode::await_products; }

/// The place of the operation that gives a value, or the body's size.
std::size_t place_of(const Region& body, Value value) {
  return llvm::find_if(body.ops, [&](const Op& op) { return llvm::is_contained(op.results, value); }) -
         body.ops.begin();
}

int count_uses_in(ArrayRef<Op> ops, Value value) {
  int uses = 0;
  for (const Op& op : ops) for_each_use(op, [&](Value used) { uses += used == value ? 1 : 0; });
  return uses;
}

/// Which carried value the wait's sums become, if nothing else uses them and the loop writes none of their tiles.
std::optional<std::size_t> find_carrier(const Op& loop, const Op& wait) {
  const Region& body = loop.regions[0];
  const auto writes_its_tile = [&](const Op& op) {
    return op.opcode == Opcode::write_tile && llvm::is_contained(wait.operands, op.operands[1]);
  };
  const std::size_t i = llvm::find(body.yields, wait.result()) - body.yields.begin();
  const bool is_only_yielded = i < body.yields.size() && count_uses_in(loop, wait.result()) == 1;
  return is_only_yielded && !contains(body, writes_its_tile) ? std::optional(i) : std::nullopt;
}

/// Moves the wait at this place out of the loop and into the drain, and gives the tiles in it that outlast the loop.
Values put_off(Builder& b, Op& loop, std::size_t place, Op& drain) {
  Region& body = loop.regions[0];
  const Op wait = body.ops[place];
  body.ops.erase(body.ops.begin() + static_cast<std::ptrdiff_t>(place));
  const std::size_t i = llvm::find(body.yields, wait.result()) - body.yields.begin();
  body.yields[i] = wait.operands[0];
  drain.results.push_back(std::exchange(loop.results[i], b.function().new_value(b.type(wait.result()))));
  drain.operands.push_back(loop.results[i]);
  Values tiles(llvm::drop_begin(wait.operands));
  llvm::erase_if(tiles, [&](Value tile) { return place_of(body, tile) < body.ops.size(); });
  return tiles;
}

}  // namespace

std::optional<InFlight> leave_all_in_flight(Builder& b, Op& loop, const Values& rings) {
  Region& body = loop.regions[0];
  const auto only_adds = [&](const Op& wait) {
    const std::optional<std::size_t> i = find_carrier(loop, wait);
    // Registers that a wgmma reads would be overwritten, so both operands must be tiles.
    if (!i || wait.operands.size() != 3) return false;
    const Value sums = loop.carried()[*i];
    return body.ops[place_of(body, wait.operands[0])].operands[2] == sums && count_uses_in(loop, sums) == 1;
  };
  const auto hinders = [&](const Op& op) { return op.opcode == Opcode::write_tile || (is_wait(op) && !only_adds(op)); };
  if (!contains(body, is_wait) || contains(body, hinders)) return std::nullopt;

  InFlight left{0, {Opcode::await_products, {}, {}, {0}}};
  Values tiles = rings;
  while (llvm::any_of(body.ops, is_wait)) {
    left.place = llvm::find_if(body.ops, is_wait) - body.ops.begin();
    tiles.append(put_off(b, loop, left.place, left.drain));
  }
  left.drain.operands.append(tiles);
  left.place = insert(b, body, left.place, [&] {
    b.append({Opcode::await_products, {}, {}, {std::ssize(left.drain.results)}});
  });
  return left;
}

std::optional<InFlight> leave_last_in_flight(Builder& b, Op& loop, const Values& rings) {
  Region& body = loop.regions[0];
  if (llvm::count_if(body.ops, is_wait) < 2) return std::nullopt;
  const std::size_t first = llvm::find_if(body.ops, is_wait) - body.ops.begin();
  const std::size_t last = body.ops.rend() - llvm::find_if(llvm::reverse(body.ops), is_wait) - 1;
  const std::optional<std::size_t> i = find_carrier(loop, body.ops[last]);
  if (!i) return std::nullopt;
  const Value sums = loop.carried()[*i];
  const std::size_t left_place = place_of(body, body.ops[last - 1].operands[0]);
  const bool keeps_left = left_place > first && left_place < last;
  if (!keeps_left || count_uses_in(ArrayRef<Op>(body.ops).take_front(first), sums) > 0) return std::nullopt;

  // The last could be awaited sooner on its own, but then ptxas serialises every wgmma.
  InFlight left{first + 1, {Opcode::await_products, {}, {}, {0}}};
  const Values tiles = put_off(b, loop, last, left.drain);
  left.drain.operands.append(tiles);
  left.drain.operands.append(rings);

  const Value ready = b.function().new_value(b.type(sums));
  substitute(body, Substitution{{sums, ready}});
  Op& wait = body.ops[first];
  wait.operands.insert(wait.operands.begin() + 1, sums);
  wait.results.push_back(ready);
  return left;
}

}  // namespace tegula::codegen

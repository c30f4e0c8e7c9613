// With rings, an iteration runs as follows. The second barrier and the wait before it are there only if products stay
// in flight from one iteration to the next. Otherwise the first barrier already shows that the previous tiles are free.
//
//     wait for this iteration's tiles; barrier; start the dot; [wait for the previous dot; barrier];
//     start to copy over the previous iteration's tiles; the rest
#include "codegen/pipelining/stages.h"

#include "codegen/layout/shared_buffer.h"
#include "codegen/passes/rewrite.h"

namespace tegula::codegen {

using namespace ir;

namespace {

std::size_t place_of(const Region& body, Opcode opcode) {
  return llvm::find_if(body.ops, [&](const Op& op) { return op.opcode == opcode; }) - body.ops.begin();
}

/// With the copies, or else just after the first wgmma has started, or before the first dot, or at the top.
std::size_t place_for_loads(const Region& body) {
  for (const Opcode opcode : {Opcode::commit_copies, Opcode::await_products, Opcode::dot}) {
    if (const std::size_t place = place_of(body, opcode); place < body.ops.size()) return place;
  }
  return 0;
}

/// Adds a carried value, whose yield the caller must add too.
Value carry(Function& function, Op& loop, Value first) {
  loop.operands.push_back(first);
  loop.results.push_back(function.new_value(function.type(first)));
  return loop.regions[0].arguments.emplace_back(function.new_value(function.type(first)));
}

Values carry_all(Function& function, Op& loop, Values firsts) {
  for (Value& value : firsts) value = carry(function, loop, value);
  return firsts;
}

/// Whether every wgmma only adds to a carried value, and reads tiles that stay as they are until the next iteration.
bool can_stay_in_flight(const Function& function, const Op& loop) {
  const Region& body = loop.regions[0];
  llvm::DenseMap<Value, int> uses;
  for_each_use(loop, [&](Value value) { ++uses[value]; });

  const auto is_wait = [](const Op& op) { return op.opcode == Opcode::await_products; };
  const auto can_be_put_off = [&](const Op& wait) {
    const auto dot =
        llvm::find_if(body.ops, [&](const Op& op) { return llvm::is_contained(op.results, wait.operands[0]); });
    const bool reads_only_tiles =
        llvm::count_if(wait.operands, [&](Value v) { return function.dtype(v).is_ptr(); }) == 2;
    if (dot == body.ops.end() || !reads_only_tiles) return false;
    return llvm::any_of(llvm::zip(loop.carried(), loop.nexts()), [&](const auto& pair) {
      const auto [carried, next] = pair;
      return carried == dot->operands[2] && next == wait.result() && uses[carried] == 1 && uses[next] == 1;
    });
  };
  return contains(body, is_wait) && !contains(body, [&](const Op& op) {
           return op.opcode == Opcode::write_tile || (is_wait(op) && !can_be_put_off(op));
         });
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
    read_from_rings(slot);

    std::vector<Op> after = {{Opcode::await_copies, rings_, {}, {0}}};
    const std::size_t place =
        can_stay_in_flight(b_.function(), loop_) ? leave_in_flight(after) : std::max(place_for_loads(body_), top_);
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

  void read_from_rings(Value slot) {
    b_.open();
    b_.append({Opcode::await_copies, {}, {}, {stages_ - 2}});
    b_.append({Opcode::barrier});
    Substitution replaced;
    for (std::size_t i = 0; i < copies_.size(); ++i) {
      const Value start = tile_in(i, slot);
      if (const std::optional<Value>& buffer = copies_[i].buffer) replaced[*buffer] = start;
      Tile tile = copies_[i].tile;
      tile.described = false;
      replaced[copies_[i].loaded] = b_.make(Opcode::read_tile, start, b_.type(copies_[i].loaded), tile.numbers());
    }
    top_ = b_.region().ops.size();
    for (Op& op : body_.ops) {
      const bool is_replaced = op.opcode == Opcode::write_tile ? replaced.count(op.operands[1]) > 0
                                                               : !op.results.empty() && replaced.count(op.result()) > 0;
      if (!is_replaced) b_.append(std::move(op));
    }
    body_.ops = b_.close().ops;
    substitute(body_, replaced);
  }

  /// Moves the waits for products after the loop, and waits in it only for the previous iteration's. Gives the place
  /// after that.
  std::size_t leave_in_flight(std::vector<Op>& after) {
    Op drain{Opcode::await_products, {}, {}, {0}};
    Values tiles = rings_;
    std::size_t place = 0;
    while (place_of(body_, Opcode::await_products) < body_.ops.size()) {
      place = place_of(body_, Opcode::await_products);
      const Op wait = body_.ops[place];
      body_.ops.erase(body_.ops.begin() + static_cast<std::ptrdiff_t>(place));
      const std::size_t i = llvm::find(body_.yields, wait.result()) - body_.yields.begin();
      body_.yields[i] = wait.operands[0];
      drain.results.push_back(std::exchange(loop_.results[i], b_.function().new_value(b_.type(wait.result()))));
      drain.operands.push_back(loop_.results[i]);
      for (const Value tile : llvm::drop_begin(wait.operands)) {
        if (!contains(body_, [&](const Op& op) { return llvm::is_contained(op.results, tile); })) tiles.push_back(tile);
      }
    }
    drain.operands.append(tiles);
    after.push_back(drain);
    return insert(b_, body_, place, [&] {
      b_.append({Opcode::await_products, {}, {}, {std::ssize(drain.results)}});
      b_.append({Opcode::barrier});
    });
  }

  Builder& b_;
  Op& loop_;
  Region& body_;
  const Lookahead& ahead_;
  ArrayRef<Copy> copies_;
  int stages_;
  Values rings_;
  std::size_t top_ = 0;  // where the body's own operations begin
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

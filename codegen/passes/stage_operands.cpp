#include "codegen/passes/stage_operands.h"

#include <map>

#include "codegen/layout/coalescing.h"
#include "codegen/layout/shared_buffer.h"
#include "codegen/layout/tile.h"
#include "codegen/passes/rewrite.h"

namespace tegula::codegen {

using namespace ir;

namespace {

/// How far back to look for the load that a block was computed from.
constexpr int max_search_depth = 6;
/// What a thread may fill with a loop's sums and left operands.
constexpr int most_held_registers = 160;

/// A tile, and the pointer to it.
struct Staged {
  Tile tile;
  Value start;
};

/// Everything is decided before anything is changed.
class Planner {
 public:
  Planner(Function& function, int thread_bits, int copy_warps)
      : function_(function),
        thread_bits_(thread_bits),
        has_copiers_(copy_warps > 0),
        definitions_(find_definitions(function)),
        contiguity_(find_contiguity(function)),
        loops_(function.types.size()) {
    const int threads = (1 << thread_bits) + (copy_warps << lane_bits);
    while (registers_for(most_columns_) > register_file / threads) most_columns_ /= 2;
  }

  void plan(Region& region, DotMethod best, bool rows_first, const Op* loop = nullptr) {
    for (const Value argument : region.arguments) loops_[argument] = loop;
    for (Op& op : region.ops) {
      for (Region& inner : op.regions) plan(inner, best, rows_first, op.is_loop() ? &op : loop);
      for (const Value result : op.results) loops_[result] = loop;
      if (op.opcode != Opcode::dot) continue;
      const DotMethod method = choose_method(function_, op, best, thread_bits_);
      const Value left = source_of(op.operands[0]).first;
      const bool is_copied = is_worth_a_tile(op, left);
      const bool keeps_left =
          !is_copied && (loops_[left] == loop ? method != DotMethod::fma
                                              : method == DotMethod::wgmma && loop && has_room_for(left, *loop));
      op.numbers = DotChoice{op.numbers[0] != 0, method, rows_first || keeps_left, most_columns_}.numbers();
      if (!keeps_left) stage(op, 0);
      stage(op, 1);
    }
  }

  /// By block, the tiles that it is written to.
  std::map<Value, SmallVector<Staged, 1>> writes;
  /// By a dot's result and an operand's place, the tile that it reads.
  std::map<std::pair<Value, int>, Staged> reads;

 private:
  /// The block that this one is a rearrangement of, and its index for each of this one's.
  std::pair<Value, LinearMap> source_of(Value block) const {
    LinearMap bits = identity(function_.type(block).index_bits());
    for (const Op* op = definitions_[block]; op && is_rearrangement(*op); op = definitions_[block]) {
      bits = compose(source_bits(function_, *op), bits);
      block = op->operands[0];
    }
    return {block, bits};
  }

  void stage(const Op& dot, int side) {
    const auto [source, bits] = source_of(dot.operands[side]);
    const Tile tile = tile_for(dot, side);
    const Tile written = tile.seen_through(invert(bits, static_cast<int>(bits.size())));
    SmallVector<Staged, 1>& tiles = writes[source];
    const Staged* same = llvm::find_if(tiles, [&](const Staged& staged) { return staged.tile == written; });
    if (same == tiles.end())
      same = &tiles.emplace_back(Staged{written, function_.new_value({function_.dtype(source).pointer()})});
    reads[{dot.result(), side}] = {tile, same->start};
  }

  bool is_rearrangement(const Op& op) const {
    return (op.opcode == Opcode::permute || op.opcode == Opcode::reshape) &&
           !function_.type(op.operands[0]).is_scalar();
  }

  bool is_loaded_in_vectors(Value block) const {
    const Op* op = definitions_[block];
    return op && op->opcode == Opcode::load && !Coalescing(function_, *op, contiguity_).vector().empty();
  }

  /// Copiers leave the other warps registers for a block that a loop uses again and again, if its sums are few.
  bool has_room_for(Value block, const Op& loop) const {
    const int words = words_for_dots(function_, loop.regions[0], [&](Value left) {
      const Value source = source_of(left).first;
      return loops_[source] != &loop && !loop.regions[0].holds(definitions_[source]);
    });
    return has_copiers_ && function_.dtype(block).itemsize() == 2 && words >> thread_bits_ <= most_held_registers;
  }

  /// Whether it is 16-bit data that a loop loads an element at a time. Lanes then load neighbours, so a thread can
  /// write a whole vector to a tile only if the rows there run the other way.
  bool is_turned(Value block) const {
    const Op* op = definitions_[block];
    return loops_[block] && op && op->opcode == Opcode::load && function_.dtype(block).itemsize() == 2 &&
           !is_loaded_in_vectors(block);
  }

  /// Whether a left operand is better off in a tile than loaded straight into the registers that a dot takes.
  bool is_worth_a_tile(const Op& dot, Value block) const {
    if (is_loaded_in_vectors(block) || is_turned(block)) return true;
    const Type& type = function_.type(dot.operands[0]);
    const bool runs_along_k =
        llvm::is_contained(axis_bits(type, type.rank() - 1), nearest_bit(dot.operands[0]).value_or(0));
    return has_copiers_ && runs_along_k && definitions_[block] && definitions_[block]->opcode == Opcode::load;
  }

  /// Rows run as they do in global memory, where the instruction allows that.
  Tile tile_for(const Op& dot, int side) const {
    const DotPlan plan(function_, dot, thread_bits_);
    const Type& type = function_.type(dot.operands[side]);
    const LinearMap k = axis_bits(type, type.rank() - 1 - side);
    const LinearMap other = axis_bits(type, type.rank() - 2 + side);
    const int itemsize = type.dtype.itemsize();
    bool prefers_other = llvm::is_contained(other, nearest_bit(dot.operands[side]).value_or(1));
    if (is_turned(source_of(dot.operands[side]).first)) prefers_other = !prefers_other;
    if (plan.choice.method != DotMethod::wgmma || (side == 0 && prefers_other && itemsize != 2)) {
      return Tile::of(type.index_bits(), prefers_other ? other : k, prefers_other ? k : other, itemsize);
    }
    // Only 16-bit types can be read across the rows, and an instruction then takes whole rows.
    const int extent = side == 0 ? 64 : plan.columns;
    Tile tile = prefers_other && itemsize == 2 && extent >= 16
                    ? Tile::of(type.index_bits(), other, k, itemsize, extent * itemsize)
                    : Tile::of(type.index_bits(), k, other, itemsize);
    tile.described = true;
    return tile;
  }

  /// The index bit that leads to the next address, in a load that the block was computed from.
  std::optional<std::uint32_t> nearest_bit(Value block, int depth = 0) const {
    const Op* op = definitions_[block];
    if (!op || depth > max_search_depth || op->opcode == Opcode::broadcast) return std::nullopt;
    if (op->opcode == Opcode::load) {
      const auto run = contiguity_.likely[op->operands[0]].run(function_.dtype(block).itemsize());
      return run.empty() ? std::nullopt : std::optional(run.front());
    }
    if (op->category() == Category::movement) {
      return preimage_of(source_bits(function_, *op), nearest_bit(op->operands[0], depth).value_or(1));
    }
    for (const Value operand : op->is_elementwise() ? op->operands : Values()) {
      if (const std::optional<std::uint32_t> bit = nearest_bit(operand, depth + 1)) return bit;
    }
    return std::nullopt;
  }

  Function& function_;
  int thread_bits_;
  bool has_copiers_;
  int most_columns_ = 256;
  std::vector<const Op*> definitions_;
  Contiguity contiguity_;
  std::vector<const Op*> loops_;  // the innermost around each value
};

/// Whether some dot's left operand is computed from another's result.
bool chains_dots(const Function& function) {
  std::vector<bool> from_dot(function.types.size());
  bool chains = false;
  walk(function.body, [&](const Op& op) {
    const bool is_dot = op.opcode == Opcode::dot;
    chains = chains || (is_dot && from_dot[op.operands[0]]);
    for (const Value result : op.results) {
      from_dot[result] = is_dot || llvm::any_of(op.operands, [&](Value operand) { return from_dot[operand]; });
    }
  });
  return chains;
}

void read_operands(Builder& b, Op dot, const Planner& planner) {
  const Value result = dot.result();
  Values described;
  for (const int side : {0, 1}) {
    const auto found = planner.reads.find({result, side});
    if (found == planner.reads.end()) continue;
    const auto& [tile, start] = found->second;
    dot.operands[side] = b.make(Opcode::read_tile, start, b.type(dot.operands[side]), tile.numbers());
    if (tile.described) described.push_back(start);
  }
  if (described.empty()) {
    b.append(std::move(dot));
    return;
  }
  dot.results.clear();
  described.insert(described.begin(), b.append(std::move(dot), b.type(result)).result());
  b.append({Opcode::await_products, described, {result}, {0}});
}

}  // namespace

void stage_operands(Function& function, DotMethod best, int thread_bits, int copy_warps) {
  if (!contains(function.body, [](const Op& op) { return op.opcode == Opcode::dot; })) return;
  Planner planner(function, thread_bits, copy_warps);
  planner.plan(function.body, best, chains_dots(function));

  rewrite(function, [&](Builder& b, Op op) {
    const auto write = [&](const Values& blocks) {
      for (const Value block : blocks) {
        for (const auto& [tile, start] : planner.writes[block]) {
          b.append({Opcode::shared_buffer, {}, {start}, SharedBuffer{tile.bytes(), tile.alignment()}.numbers()});
          b.append({Opcode::write_tile, {block, start}, {}, tile.numbers()});
        }
      }
    };
    for (Region& inner : op.regions) insert(b, inner, 0, [&] { write(inner.arguments); });
    const Values results = op.results;
    if (op.opcode == Opcode::dot) {
      read_operands(b, std::move(op), planner);
    } else {
      b.append(std::move(op));
    }
    write(results);
  });
}

}  // namespace tegula::codegen

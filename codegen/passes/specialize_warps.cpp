#include "codegen/passes/specialize_warps.h"

#include "codegen/layout/dot_plan.h"
#include "codegen/layout/shared_buffer.h"
#include "codegen/passes/rewrite.h"
#include "codegen/pipelining/boxes.h"
#include "codegen/pipelining/outline.h"

namespace tegula::codegen {

using namespace ir;

namespace {

/// With less, an iteration is over before the copiers have described the next, and more programs would fit without
/// them.
constexpr std::int64_t least_unasked_slot_bytes = 32 << 10;

/// A call keeps ptxas from moving registers, and inline PTX may count on having the program to itself.
bool forbids_copiers(const Op& op) { return op.category() == Category::report || op.is_impure_assembly(); }

class Specializer {
 public:
  Specializer(const Function& original, const WarpRoles& roles)
      : original_(original),
        roles_(roles),
        whole_(original, original.body),
        result_{
            {}, {}, {roles.worker_warps << lane_bits, 0}, {roles.copy_warps.value_or(group_warps) << lane_bits, 0}, 0} {
  }

  std::optional<Copiers> run(Function& workers) {
    find_feeds(original_.body);
    if (feeds_.empty() || !share_registers(result_.workers, result_.copiers, INT64_MAX)) return std::nullopt;

    Builder b(workers);
    b.location = workers.location;
    b.open();
    const Ring ring(b, feeds_, result_.stages, roles_.worker_warps);
    if (!roles_.copy_warps && ring.slot_bytes() < least_unasked_slot_bytes) return std::nullopt;
    const SharedBuffer cell{.bytes = uint64.itemsize(), .has_barriers = true};
    const Value mailbox = b.make(Opcode::shared_buffer, {}, {uint64.pointer()}, cell.numbers());
    Values shared = ring.buffers();
    shared.push_back(mailbox);
    b.append({Opcode::fork, shared});
    const std::vector<Op> head = b.close().ops;

    const Value first_turn = workers.new_value({int32});
    ring.count_turns(b, workers.body, first_turn);
    insert(b, workers.body, 0, [&] { b.append({Opcode::constant, {}, {first_turn}, {0}}); });

    Function& copiers = result_.function = workers;
    llvm::append_range(copiers.body.arguments, shared);
    copiers.body.arguments.push_back(copiers.new_value({int32}));
    copiers.parameter_names.resize(copiers.body.arguments.size());
    const Outline outline(original_, whole_, feeds_);
    outline.strip(copiers, mailbox);
    for_each_feed(copiers, [&](Builder& in, Op loop, const Feed& feed) {
      Region& body = loop.regions[0];
      insert(in, body, body.ops.size(), [&] { in_turn(in, loop, [&] { give(in, loop, feed, ring); }); });
      in.append(std::move(loop));
    });
    if ((!roles_.copy_warps && !all_are_boxes_) || !Outline::connect(copiers, workers, mailbox)) return std::nullopt;

    meet_where_needed(workers);
    for_each_feed(workers, [&](Builder& in, Op loop, const Feed& feed) { ring.take(in, std::move(loop), feed); });
    workers.body.ops.insert(workers.body.ops.begin(), head.begin(), head.end());
    return std::move(result_);
  }

 private:
  void find_feeds(const Region& region) {
    for (const Op& op : region.ops) {
      if (op.opcode == Opcode::dot) {
        const int columns = DotPlan(original_, op, ir::log2(result_.workers.threads)).columns;
        result_.workers.least_at_start = std::max(result_.workers.least_at_start, registers_for(columns));
      }
      if (op.category() != Category::control) continue;
      if (op.opcode == Opcode::for_) consider(op);
      for (const Region& inner : op.regions) find_feeds(inner);
    }
  }

  void consider(const Op& loop) {
    const Region& body = loop.regions[0];
    const int own_stages = LoopHints::from(loop).stages;
    const int stages = std::min(own_stages > 0 ? own_stages : roles_.stages, roles_.most_stages);
    if (stages < 2 || !contains(body, [](const Op& op) { return op.opcode == Opcode::await_products; })) return;
    const EarlyRules rules(original_, body);
    if (!rules.admits_loop()) return;

    Feed feed{body.arguments[0], {}};
    int passing = 0;  // what goes through the copiers' registers: elements, and the addresses of narrow copies
    const auto waits = [](const Op& op) { return op.opcode == Opcode::dot || op.opcode == Opcode::write_tile; };
    for (const Op* load : loads_for(loop, waits, false)) {
      const Copy copy = Copy::of(original_, body, *load, Coalescing(original_, *load, contiguity_));
      if ((!copy.is_asynchronous() && !copy.buffer) || !Lookahead::of(loop, load->result(), rules)) continue;
      feed.copies.push_back(copy);
      const int size = original_.type(copy.loaded).size();
      passing += !copy.is_asynchronous() ? size : copy.is_widest() ? 0 : 2 * size / copy.width;
    }
    if (feed.copies.empty()) return;
    feeds_.push_back(std::move(feed));
    result_.stages = std::max(result_.stages, stages);
    result_.copiers.block_registers = std::max(result_.copiers.block_registers, passing / group_threads);
    result_.workers.block_registers =
        std::max(result_.workers.block_registers, held_words(loop) / result_.workers.threads);
  }

  /// What a loop holds in registers: its dots' sums, their left operands from outside it, and what else it carries.
  int held_words(const Op& loop) const {
    const Region& body = loop.regions[0];
    int words = words_for_dots(original_, body, [&](Value left) { return !body.holds(definitions_[left]); });
    for (const Value next : loop.nexts()) {
      const Op* source = definitions_[next];
      if (!source || source->opcode != Opcode::await_products) words += original_.type(next).size();
    }
    return words;
  }

  /// Calls `replace(builder, loop, feed)`. What it appends takes the loop's place.
  template <class Replace>
  void for_each_feed(Function& function, const Replace& replace) const {
    rewrite(function, [&](Builder& b, Op op) {
      const Feed* feed = Feed::of(op, feeds_);
      if (!feed) return void(b.append(std::move(op)));
      op.numbers = LoopHints{std::max(LoopHints::from(op).unroll, 1), LoopHints::from(op).stages}.numbers();
      replace(b, std::move(op), *feed);
    });
  }

  /// Of two warp groups, each takes every other slot.
  void in_turn(Builder& b, const Op& loop, llvm::function_ref<void()> build) const {
    if (result_.copiers.threads == group_threads) return build();
    const Value group = b.compute(Opcode::div, {own_warp(b), b.constant(int32, group_warps)});
    branch(b, b.compute(Opcode::eq, {b.compute(Opcode::bit_and, {Ring::turn_of(loop), b.constant(int32, 1)}), group}),
           build);
  }

  static Value own_warp(const Builder& b) { return b.function().body.arguments.back(); }

  void give(Builder& b, const Op& loop, const Feed& feed, const Ring& ring) {
    // Loads into registers need no slot, so they start before the wait for one.
    Substitution loaded;
    for (const Copy& copy : feed.copies) {
      if (!copy.is_asynchronous())
        b.append(clone(b.function(), *definitions_[copy.loaded], loaded)).access.steady = true;
    }
    ring.give(b, loop, feed, [&](Value full, ArrayRef<Value> tiles) {
      for (auto [copy, tile] : llvm::zip(feed.copies, tiles)) {
        if (copy.is_asynchronous()) start_copy(b, copy, tile, full);
      }
      for (auto [copy, tile] : llvm::zip(feed.copies, tiles)) {
        if (copy.is_asynchronous()) continue;
        all_are_boxes_ = false;
        b.append({Opcode::write_tile,
                  {loaded[copy.loaded], tile},
                  {},
                  copy.tile.numbers(),
                  definitions_[copy.loaded]->location});
      }
    });
  }

  void start_copy(Builder& b, const Copy& copy, Value tile, Value full) {
    const Op& load = *definitions_[copy.loaded];
    b.location = load.location;
    const auto copy_vectors = [&] {
      Op vectors{Opcode::copy_tile, load.operands, {}, copy.tile.numbers(), {}, {.width = copy.width}};
      vectors.operands.push_back(tile);
      b.append(std::move(vectors));
      b.append({Opcode::signal_copies, {full}});
    };
    // The accelerator fills with zeros, and might not see what threads have written.
    const bool suits = copy.is_widest() && is_zero(load.operands[2], definitions_) && whole_.is_settled(load);
    const std::optional<Boxes> boxes = suits ? find_boxes(b, definitions_, load, copy.tile, tile) : std::nullopt;
    all_are_boxes_ = all_are_boxes_ && boxes;
    if (!boxes) return copy_vectors();
    // A box takes long to describe, so the warps share them out.
    const auto load_boxes = [&] {
      const Value warp = b.compute(Opcode::bit_and, {own_warp(b), b.constant(int32, group_warps - 1)});
      for (std::size_t box = 0; box < boxes->operands.size(); ++box) {
        branch(b, b.compute(Opcode::eq, {warp, b.constant(int32, boxes_made_++ % group_warps)}),
               [&] { boxes->append(b, Opcode::load_box, box, result_.maps, full); });
      }
    };
    branch(b, boxes->fit, load_boxes, copy_vectors);
  }

  /// Copiers must not run ahead into a loop that reads what the workers may have written, or waited for.
  void meet_where_needed(Function& workers) {
    const auto is_unsettled = [&](const Op& op) {
      return (op.opcode == Opcode::load || op.opcode == Opcode::copy_tile) && !whole_.is_settled(op);
    };
    llvm::DenseSet<Value> counters;
    for (Function* function : {&result_.function, &workers}) {
      for_each_feed(*function, [&](Builder& b, Op loop, const Feed& feed) {
        if (function != &workers && contains(loop.regions[0], is_unsettled)) counters.insert(feed.counter);
        if (counters.contains(feed.counter)) b.append({Opcode::meet});
        b.append(std::move(loop));
      });
    }
  }

  const Function& original_;
  const WarpRoles& roles_;
  std::vector<const Op*> definitions_ = find_definitions(original_);
  Contiguity contiguity_ = find_contiguity(original_);
  EarlyRules whole_;
  std::vector<Feed> feeds_;
  int boxes_made_ = 0;
  bool all_are_boxes_ = true;
  Copiers result_;
};

}  // namespace

std::optional<Copiers> specialize_warps(Function& function, const WarpRoles& roles) {
  if (contains(function.body, forbids_copiers)) return std::nullopt;
  const Function original = function;
  return Specializer(original, roles).run(function);
}

}  // namespace tegula::codegen

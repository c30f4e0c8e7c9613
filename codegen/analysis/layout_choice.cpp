#include "codegen/analysis/layout_choice.h"

#include <llvm/ADT/IntEqClasses.h>

#include <optional>

#include "codegen/layout/coalescing.h"
#include "codegen/layout/dot_plan.h"
#include "codegen/layout/pairing.h"
#include "codegen/layout/tile.h"

namespace tegula::codegen {

using namespace ir;

namespace {

/// A longer chain of free values is worth keeping in registers.
constexpr int max_free_depth = 64;
/// The barrier of a trip through shared memory, in the units of Coalescing::cost_in.
constexpr int barrier_cost = 32;
/// How often a loop is taken to run, and the weight past which nesting adds none.
constexpr int usual_trips = 8, most_weight = 512;

struct Group {
  int index_bits = 0;
  std::vector<const Op*> ops;       // that run in its layout
  std::vector<const Op*> accesses;  // the memory operations among them
  std::vector<const Op*> moves;     // the permutes and doublings that take one of its values
  const Op* anchor = nullptr;       // a dot or a copy among them, which dictates a layout
  std::optional<Layout> layout;
};

bool gathers_from_other_shape(const Function& function, const Op& op) {
  return op.opcode == Opcode::gather && function.type(op.operands[0]).shape != function.type(op.operands[1]).shape;
}

class Chooser {
 public:
  Chooser(const Function& function, int thread_bits)
      : function_(function),
        thread_bits_(thread_bits),
        definitions_(find_definitions(function)),
        depths_(function.types.size()),
        demanded_(function.types.size()),
        classes_(function.types.size()) {}

  LayoutChoice choose() {
    const Contiguity contiguity = find_contiguity(function_);
    walk(function_.body, [&](const Op& op) {
      if (op.category() == Category::memory || op.opcode == Opcode::copy_tile)
        coalescing_.try_emplace(&op, function_, op, contiguity);
      find_free(op);
    });
    weigh(function_.body, 1);
    walk(function_.body, [&](const Op& op) { connect(op); });
    collect_groups();

    std::vector<Group*> order;
    for (Group& group : groups_) order.push_back(&group);
    llvm::stable_sort(order, [](const Group* a, const Group* b) {
      return std::pair(a->index_bits, !a->accesses.empty()) > std::pair(b->index_bits, !b->accesses.empty());
    });
    for (Group* group : order) {
      if (group->anchor) adopt(*group, dictated(*group->anchor));
    }
    hand_on();
    for (Group* group : order) {
      if (!group->layout) adopt(*group, cheapest(*group));
      hand_on();
    }
    return result();
  }

 private:
  bool is_free(Value value) const { return depths_[value] > 0; }
  static bool is_site(const Op& op) { return op.category() >= Category::memory && op.category() != Category::control; }
  static bool is_anchor(const Op& op) { return op.opcode == Opcode::dot || op.opcode == Opcode::copy_tile; }
  Group& group_of(unsigned node) { return groups_[classes_[node]]; }
  /// A pure operation runs in its result's group. A site has a node of its own, numbered after the values.
  unsigned node_of(const Op& op) const { return op.is_pure() ? op.result() : nodes_.lookup(&op); }

  /// A `join` broadcasts each side to twice its size. Its result is no cheaper to make anew than to convert.
  bool is_doubling(const Op& op) const {
    if (op.opcode != Opcode::broadcast || is_free(op.operands[0])) return false;
    const int size = function_.type(op.operands[0]).size();
    return size > 1 && function_.type(op.result()).size() == 2 * size;
  }

  bool leaves_group(const Op& op) const { return op.opcode == Opcode::permute || is_doubling(op); }

  void weigh(const Region& region, int weight) {
    for (const Op& op : region.ops) {
      weights_[&op] = weight;
      for (const Region& inner : op.regions)
        weigh(inner, std::min(weight * (op.is_loop() ? usual_trips : 1), most_weight));
    }
  }

  void find_free(const Op& op) {
    if (!op.is_pure() || function_.type(op.result()).size() == 1 || is_doubling(op)) return;
    int depth = 0;
    for (const Value operand : op.operands) {
      if (!is_free(operand) && op.opcode != Opcode::broadcast && op.opcode != Opcode::read_tile) return;
      depth = std::max(depth, depths_[operand]);
    }
    if (depth < max_free_depth || op.opcode == Opcode::broadcast) depths_[op.result()] = depth + 1;
  }

  /// The operands that are in the operation's own layout.
  ArrayRef<Value> in_step(const Op& op) const {
    const ArrayRef<Value> all = op.operands;
    if (op.opcode == Opcode::dot) return all.take_back();
    return all.drop_back(op.category() == Category::transfer || gathers_from_other_shape(function_, op) ? 1 : 0);
  }

  void connect(const Op& op) {
    const auto join = [&](Value value, unsigned node) {
      if (!is_free(value)) classes_.join(value, node);
    };
    if (op.category() == Category::control) return for_each_edge(op, join);
    if (is_site(op)) {
      const auto node = static_cast<unsigned>(function_.types.size() + nodes_.size());
      nodes_[&op] = node;
      classes_.grow(node + 1);
    } else if (!op.is_pure() || is_free(op.result()) || leaves_group(op)) {
      return;
    }
    for (const Value operand : in_step(op)) join(operand, node_of(op));
    if (op.opcode == Opcode::reduce || op.opcode == Opcode::histogram) return;
    for (const Value result : op.results) join(result, node_of(op));
  }

  void collect_groups() {
    classes_.compress();
    groups_.resize(classes_.getNumClasses());
    for (Value value = 0; value < function_.types.size(); ++value) {
      group_of(value).index_bits = function_.type(value).index_bits();
    }
    walk(function_.body, [&](const Op& op) {
      if (op.is_pure() ? is_free(op.result()) : !is_site(op)) return;
      Group& group = group_of(node_of(op));
      group.ops.push_back(&op);
      if (is_site(op) && !op.operands.empty()) group.index_bits = function_.type(in_step(op)[0]).index_bits();
      if (op.category() == Category::memory) group.accesses.push_back(&op);
      if (leaves_group(op)) group_of(op.operands[0]).moves.push_back(&op);
    });
    // An inner region overrules those around it, as it may run more often.
    for_each_region(function_.body, [&](const Region& region) {
      for (const Op& op : llvm::reverse(region.ops)) {
        if (is_anchor(op)) group_of(node_of(op)).anchor = &op;
      }
    });
  }

  /// The layout that an access runs in when its group has this one, and what that costs.
  std::pair<Layout, std::int64_t> plan(const Op& op, const Layout& shared) const {
    const Coalescing& access = coalescing_.find(&op)->second;
    const Layout own = access.best_layout(thread_bits_);
    int apart = access.cost_in(own) + barrier_cost;
    for (const Value value : llvm::concat<const Value>(op.operands, op.results)) {
      if (!is_free(value)) apart += function_.dtype(value).itemsize() << shared.register_bits();
    }
    const int together = access.cost_in(shared);
    return {together <= apart ? shared : own, std::min(together, apart)};
  }

  Layout dictated(const Op& op) const {
    if (op.opcode == Opcode::dot) {
      const DotPlan plan(function_, op, thread_bits_);
      return plan.layout(plan.sums);
    }
    LinearMap vector = Tile::from(op).vector();
    vector.resize(ir::log2(op.access.width));
    return coalescing_.find(&op)->second.best_layout(vector, thread_bits_);
  }

  /// For what is loaded an element at a time, a layout in which a thread holds a vector of the tile that it goes to.
  std::optional<Layout> for_tile(const Group& group) const {
    const auto write = llvm::find_if(group.ops, [](const Op* op) { return op->opcode == Opcode::write_tile; });
    if (write == group.ops.end() || group.accesses.empty()) return std::nullopt;
    const Coalescing& access = coalescing_.find(group.accesses.front())->second;
    const LinearMap vector = Tile::from(**write).vector();
    if (!access.vector().empty() || std::ssize(vector) + thread_bits_ > group.index_bits) return std::nullopt;
    return access.spread_layout(vector, thread_bits_);
  }

  Layout cheapest(const Group& group) const {
    Layouts candidates;
    if (const std::optional<Layout> layout = for_tile(group)) candidates.push_back(*layout);
    for (const Op* op : group.accesses) {
      Layout candidate = coalescing_.find(op)->second.best_layout(thread_bits_);
      if (!llvm::is_contained(candidates, candidate)) candidates.push_back(std::move(candidate));
    }
    const Pairings pairings(function_, group.ops);
    Layout best = pairings.best_layout(group.index_bits, thread_bits_);
    if (!candidates.empty() && pairings.cost_in(candidates.front()) > 0) candidates.push_back(best);
    std::int64_t heaviest = 1;
    for (const Op* op : group.ops) {
      heaviest = std::max(heaviest, weights_.lookup(op));
      if (op->opcode == Opcode::write_tile) best = Tile::from(*op).best_layout(thread_bits_);
    }
    std::int64_t least = INT64_MAX;
    for (const Layout& candidate : candidates) {
      std::int64_t cost = heaviest * pairings.cost_in(candidate);
      for (const Op* op : group.accesses) cost += weights_.lookup(op) * plan(*op, candidate).second;
      if (cost < least) std::tie(best, least) = std::pair(candidate, cost);
    }
    return best;
  }

  void hand_on() {
    while (!adopted_.empty()) {
      const Group& group = *adopted_.front();
      const Layout& layout = *group.layout;
      adopted_.pop_front();
      for (const Op* op : group.moves) {
        const SmallVector<std::uint32_t> sources = source_bits(function_, *op);
        const Layout moved = layout.through(invert(sources, group.index_bits));
        adopt(group_of(op->result()), is_doubling(*op) ? moved.with(1U << position(sources, 0)) : moved);
      }
      for (const Op* op : group.ops) {
        const Layout own = op->category() == Category::memory ? plan(*op, layout).first
                           : is_anchor(*op)                   ? dictated(*op)
                                                              : layout;
        demand_operands(*op, own);
        if (op->opcode != Opcode::reduce) continue;
        for (const Value result : op->results) adopt(group_of(result), reduced_layout(function_, *op, layout));
      }
    }
  }

  void adopt(Group& group, const Layout& layout) {
    if (group.layout) return;
    group.layout = layout;
    adopted_.push_back(&group);
  }

  void demand(Value value, const Layout& layout) {
    if (!is_free(value)) return adopt(group_of(value), layout);
    if (demanded_[value]) return;
    demanded_[value] = true;
    demand_operands(*definitions_[value], layout);
  }

  void demand_operands(const Op& op, const Layout& own) {
    for (std::size_t i = 0; i < op.operands.size(); ++i) {
      if (const std::optional<Layout> wanted = operand_layout(function_, op, i, own)) demand(op.operands[i], *wanted);
    }
  }

  LayoutChoice result() {
    LayoutChoice choice;
    for (Value value = 0; value < function_.types.size(); ++value) {
      choice.is_free.push_back(is_free(value));
      choice.values.push_back(*group_of(value).layout);
    }
    for (const auto& [op, node] : nodes_) {
      LayoutChoice::Site site{is_anchor(*op) ? dictated(*op) : *group_of(node).layout, op->access.width};
      if (op->category() == Category::memory) {
        const Layout layout = plan(*op, site.layout).first;
        const ArrayRef<std::uint32_t> vector = coalescing_.find(op)->second.vector_in(layout);
        site = {layout.leading_with(vector), 1 << vector.size()};
        // Atomics are slow, so threads that hold copies share them out.
        if (op->is_atomic() && vector.empty()) site.layout = site.layout.without_copies();
      }
      if (acts_on_each(*op) || (op->opcode == Opcode::assembly && op->numbers[0] == 0))
        site.layout = site.layout.without_copies();
      choice.sites[op] = std::move(site);
    }
    // A loop carries a dot's result as it comes, whatever the group prefers: it may still be in flight.
    walk(function_.body, [&](const Op& op) {
      if (op.opcode != Opcode::for_) return;
      for (auto [carried, next, last] : llvm::zip(op.carried(), op.nexts(), op.results)) {
        const Op* dot = definitions_[next];
        if (dot && dot->opcode == Opcode::dot) choice.values[carried] = choice.values[last] = dictated(*dot);
      }
    });
    return choice;
  }

  const Function& function_;
  int thread_bits_;
  std::vector<const Op*> definitions_;
  std::vector<int> depths_;  // of free values, and 0 for the others
  std::vector<bool> demanded_;
  std::unordered_map<const Op*, Coalescing> coalescing_;
  llvm::DenseMap<const Op*, std::int64_t> weights_;  // how often each runs
  llvm::DenseMap<const Op*, unsigned> nodes_;
  llvm::IntEqClasses classes_;
  std::vector<Group> groups_;
  std::deque<const Group*> adopted_;  // and not yet handed on
};

}  // namespace

LayoutChoice choose_layouts(const Function& function, int thread_bits) {
  return Chooser(function, thread_bits).choose();
}

Layout reduced_layout(const Function& function, const Op& op, const Layout& own) {
  const Type& type = function.type(op.operands[0]);
  const auto axis = static_cast<int>(op.numbers[0]);
  const bool scatters = llvm::all_of(op.operands, [&](Value block) { return function.dtype(block).is_floating(); });
  return (scatters ? own.scattered(axis_bits(type, axis)) : own).through(without_axis(type, axis));
}

std::optional<Layout> operand_layout(const Function& function, const Op& op, std::size_t index, const Layout& own) {
  if (function.type(op.operands[index]).size() == 1) return Layout::blocked({}, 0, own.thread_bits());
  if (index == 1 && gathers_from_other_shape(function, op)) return std::nullopt;
  if (op.opcode == Opcode::dot) {
    const DotPlan plan(function, op, own.thread_bits());
    return plan.layout(plan.operand(index));
  }
  return op.category() == Category::movement ? own.through(source_bits(function, op)) : own;
}

}  // namespace tegula::codegen

#include "codegen/analysis/layout_choice.h"

#include <optional>

#include "codegen/analysis/layout_groups.h"
#include "codegen/layout/coalescing.h"
#include "codegen/layout/dot_plan.h"
#include "codegen/layout/pairing.h"
#include "codegen/layout/tile.h"

namespace tegula::codegen {

using namespace ir;

namespace {

/// The barrier of a trip through shared memory, in the units of Coalescing::cost_in.
constexpr int barrier_cost = 32;
/// How often a loop is taken to run, and the weight past which nesting adds none.
constexpr int usual_trips = 8, most_weight = 512;

using Group = LayoutGroups::Group;

class Chooser {
 public:
  Chooser(const Function& function, int thread_bits)
      : function_(function),
        thread_bits_(thread_bits),
        definitions_(find_definitions(function)),
        groups_(function),
        demanded_(function.types.size()) {}

  LayoutChoice choose() {
    const Contiguity contiguity = find_contiguity(function_);
    walk(function_.body, [&](const Op& op) {
      if (is_access(op)) coalescing_.try_emplace(&op, function_, op, contiguity);
    });
    weigh(function_.body, 1);

    std::vector<Group*> order;
    for (Group& group : groups_.all()) order.push_back(&group);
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
  void weigh(const Region& region, int weight) {
    for (const Op& op : region.ops) {
      weights_[&op] = weight;
      for (const Region& inner : op.regions)
        weigh(inner, std::min(weight * (op.is_loop() ? usual_trips : 1), most_weight));
    }
  }

  /// The layout that an access runs in when its group has this one, and what that costs.
  std::pair<Layout, std::int64_t> plan(const Op& op, const Layout& shared) const {
    const Coalescing& access = coalescing_.find(&op)->second;
    const Layout own = access.best_layout(thread_bits_);
    int apart = access.cost_in(own) + barrier_cost;
    for (const Value value : llvm::concat<const Value>(op.operands, op.results)) {
      if (!groups_.is_free(value)) apart += function_.dtype(value).itemsize() << shared.register_bits();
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
        adopt(groups_.of(op->result()), groups_.is_doubling(*op) ? moved.with(1U << position(sources, 0)) : moved);
      }
      for (const Op* op : group.ops) {
        const Layout own = op->category() == Category::memory ? plan(*op, layout).first
                           : is_anchor(*op)                   ? dictated(*op)
                                                              : layout;
        demand_operands(*op, own);
        if (op->opcode != Opcode::reduce) continue;
        for (const Value result : op->results) adopt(groups_.of(result), reduced_layout(function_, *op, layout));
      }
    }
  }

  void adopt(Group& group, const Layout& layout) {
    if (group.layout) return;
    group.layout = layout;
    adopted_.push_back(&group);
  }

  void demand(Value value, const Layout& layout) {
    if (!groups_.is_free(value)) return adopt(groups_.of(value), layout);
    if (demanded_[value]) return;
    demanded_[value] = true;
    demand_operands(*definitions_[value], layout);
  }

  void demand_operands(const Op& op, const Layout& own) {
    for (std::size_t i = 0; i < op.operands.size(); ++i) {
      if (const std::optional<Layout> wanted = operand_layout(function_, op, i, own)) demand(op.operands[i], *wanted);
    }
  }

  LayoutChoice::Site site_of(const Op& op) {
    LayoutChoice::Site site{is_anchor(op) ? dictated(op) : *groups_.of(op).layout, op.access.width};
    if (op.category() == Category::memory) {
      const Layout layout = plan(op, site.layout).first;
      const ArrayRef<std::uint32_t> vector = coalescing_.find(&op)->second.vector_in(layout);
      site = {layout.leading_with(vector), 1 << vector.size()};
      // Atomics are slow, so threads that hold copies share them out.
      if (op.is_atomic() && vector.empty()) site.layout = site.layout.without_copies();
    }
    if (acts_on_each(op) || op.is_impure_assembly()) site.layout = site.layout.without_copies();
    return site;
  }

  LayoutChoice result() {
    LayoutChoice choice;
    for (Value value = 0; value < function_.types.size(); ++value) {
      choice.is_free.push_back(groups_.is_free(value));
      choice.values.push_back(*groups_.of(value).layout);
    }
    walk(function_.body, [&](const Op& op) {
      if (is_site(op)) choice.sites[&op] = site_of(op);
    });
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
  LayoutGroups groups_;
  std::vector<bool> demanded_;
  std::unordered_map<const Op*, Coalescing> coalescing_;
  llvm::DenseMap<const Op*, std::int64_t> weights_;  // how often each runs
  std::deque<const Group*> adopted_;                 // and not yet handed on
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

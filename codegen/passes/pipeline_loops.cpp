#include "codegen/passes/pipeline_loops.h"

#include "codegen/layout/coalescing.h"
#include "codegen/layout/dot_plan.h"
#include "codegen/passes/simplify.h"
#include "codegen/pipelining/stages.h"
#include "dsl/support/limits.h"

namespace tegula::codegen {

using namespace ir;

namespace {

/// A thread's registers, and those of them that addresses and passing values need.
constexpr int most_registers = 255, working_registers = 88;
/// What a thread may hold for later iterations.
constexpr int least_early_registers = 8, most_early_registers = 64;
/// Each round takes one more level of indirection out of its iteration.
constexpr int register_rounds = 2;

/// Changes one loop, which it finds anew for each step by its counter.
class Pipeliner {
 public:
  Pipeliner(Function& function, Value counter, const Pipelining& options)
      : function_(function), counter_(counter), options_(options) {}

  /// Adds to the effort that the pass has made.
  int run(std::int64_t& effort) {
    find_loop();
    if (!loop_) return 1;
    const int own_stages = LoopHints::from(*loop_).stages;
    takes_all_ = own_stages > 0;
    const int stages = std::min(takes_all_ ? own_stages : options_.stages, options_.most_stages);
    const std::int64_t loads = stages < 2 ? 0 : std::ssize(wanted_loads());
    if (loads == 0) return 1;
    // Each load is also followed through the body, which is several times as fast.
    effort += std::ssize(function_.types) + loads * std::ssize(loop_->regions[0].ops) / 8;
    if (effort > limits::reanalysed_values || !EarlyRules(function_, loop_->regions[0]).admits_loop()) return 1;
    spare_registers_ = find_spare_registers();
    const bool copies = options_.has_async_copies && copy_to_rings(stages);
    for (int round = 0; round < register_rounds && loop_; ++round) load_to_registers();
    return copies && loop_ ? stages : 1;
  }

 private:
  /// Simplifying may have removed it, with the arm of a branch that is never taken.
  void find_loop() {
    loop_ = nullptr;
    for_each_region(function_.body, [&](Region& region) {
      for (Op& op : region.ops) {
        if (op.opcode == Opcode::for_ && op.regions[0].arguments[0] == counter_)
          std::tie(around_, loop_) = std::pair(&region, &op);
      }
    });
  }

  int find_spare_registers() const {
    int spare = std::min(register_file / options_.threads, most_registers) - working_registers;
    walk(loop_->regions[0], [&](const Op& op) {
      if (op.opcode == Opcode::dot) spare -= function_.type(op.result()).size() / options_.threads;
    });
    return std::clamp(spare, least_early_registers, most_early_registers);
  }

  /// The loads that something waits for. One that is ahead already is not among them, but its indices are.
  std::vector<const Op*> wanted_loads() const {
    const auto is_ahead = [&](const Op& op) {
      return op.access.steady && llvm::is_contained(loop_->nexts(), op.result());
    };
    const auto waits = [&](const Op& op) {
      const bool writes = op.category() == Category::memory && op.opcode != Opcode::load;
      return op.opcode == Opcode::dot || op.category() == Category::transfer || is_ahead(op) || (takes_all_ && writes);
    };
    std::vector<const Op*> loads = loads_for(*loop_, waits, takes_all_);
    llvm::erase_if(loads, [&](const Op* load) { return is_ahead(*load); });
    return loads;
  }

  /// Offers `take` each wanted load that may run early, and gives the lookahead for those that it takes, if any.
  template <class Take>
  std::optional<Lookahead> choose(const Take& take) const {
    const Contiguity contiguity = find_contiguity(function_);
    const EarlyRules rules(function_, loop_->regions[0]);
    Values loaded;
    for (const Op* load : wanted_loads()) {
      if (Lookahead::of(*loop_, load->result(), rules) && take(*load, Coalescing(function_, *load, contiguity)))
        loaded.push_back(load->result());
    }
    return loaded.empty() ? std::nullopt : Lookahead::of(*loop_, loaded, rules);
  }

  /// Lets `change` rewrite the loop, append what precedes it and give what follows it.
  template <class Change>
  void replace_loop(const Change& change) {
    Builder b(function_);
    b.location = loop_->location;
    b.open();
    Op loop = std::move(*loop_);
    std::vector<Op> after = change(b, loop);
    LoopHints hints = LoopHints::from(loop);
    hints.unroll = std::max(hints.unroll, 1);  // unasked, it would only cost registers
    loop.numbers = hints.numbers();
    b.append(std::move(loop));
    for (Op& op : after) b.append(std::move(op));
    const std::vector<Op> ops = b.close().ops;
    around_->ops.insert(around_->ops.erase(around_->ops.begin() + (loop_ - around_->ops.data())), ops.begin(),
                        ops.end());
    simplify(function_);
    find_loop();
  }

  bool copy_to_rings(int stages) {
    std::vector<Copy> copies;
    const std::optional<Lookahead> ahead = choose([&](const Op& load, const Coalescing& access) {
      const Copy copy = Copy::of(function_, loop_->regions[0], load, access);
      if (copy.is_asynchronous()) copies.push_back(copy);
      return copy.is_asynchronous();
    });
    if (ahead) replace_loop([&](Builder& b, Op& loop) { return copy_ahead(b, loop, *ahead, copies, stages); });
    return ahead.has_value();
  }

  void load_to_registers() {
    Values loaded;
    const std::optional<Lookahead> ahead = choose([&](const Op& load, const Coalescing& access) {
      const Type& type = function_.type(load.result());
      const bool is_packed = type.dtype.itemsize() << access.vector().size() >= 4;
      const int registers = std::max(type.size() / options_.threads * (is_packed ? type.dtype.itemsize() : 4) / 4, 1);
      if (registers > spare_registers_) return false;
      spare_registers_ -= registers;
      loaded.push_back(load.result());
      return true;
    });
    if (!ahead) return;
    replace_loop([&](Builder& b, Op& loop) {
      load_ahead(b, loop, *ahead, loaded);
      return std::vector<Op>();
    });
  }

  Function& function_;
  Value counter_;
  const Pipelining& options_;
  Region* around_ = nullptr;
  Op* loop_ = nullptr;
  bool takes_all_ = false;
  int spare_registers_ = 0;
};

/// Leaves out the loops that an element runs on its own.
void find_counters(const Region& region, Values& counters) {
  for (const Op& op : region.ops) {
    if (op.category() != Category::control) continue;
    if (op.opcode == Opcode::for_) counters.push_back(op.regions[0].arguments[0]);
    for (const Region& inner : op.regions) find_counters(inner, counters);
  }
}

}  // namespace

int pipeline_loops(Function& function, const Pipelining& options) {
  Values counters;
  find_counters(function.body, counters);
  int most = 1;
  std::int64_t effort = 0;
  for (const Value counter : counters) {
    if (effort <= limits::reanalysed_values) most = std::max(most, Pipeliner(function, counter, options).run(effort));
  }
  return most;
}

}  // namespace tegula::codegen

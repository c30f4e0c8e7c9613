#include "runtime/cpu/lockstep.h"

#include "runtime/cpu/reports.h"

namespace tegula::cpu {

using namespace ir;

namespace {

/// Arithmetic runs on every element, since it cannot fail. The mask only decides what is kept, and when loops end.
class Lockstep {
 public:
  using Mask = std::vector<bool>;  // empty for all elements

  Lockstep(Frame& frame, int count) : frame_(frame), count_(count) {}

  void run(const Region& region, Mask& live, const Op* loop = nullptr) {
    for (const Op& op : region.ops) {
      if (op.opcode == Opcode::broadcast) {
        std::fill_n(frame_[op.result()], count_, Cell{*frame_[op.operands[0]]});
      } else if (op.opcode == Opcode::if_) {
        run_branch(op, live);
      } else if (op.is_loop()) {
        run_loop(op, live);
      } else if (op.opcode == Opcode::exit_unless) {
        copy(loop->lasts(), loop->results, live);
        live = where(live, op.operands[0], true);
      } else if (op.category() == Category::report) {
        for (int i = 0; i < count_; ++i) {
          if (live.empty() || live[i]) report_element(frame_, op, i);
        }
      } else {
        frame_.compute(op, count_);
      }
    }
  }

 private:
  template <class Test>
  Mask where(const Mask& live, const Test& test) const {
    Mask narrowed(count_);
    for (int i = 0; i < count_; ++i) narrowed[i] = (live.empty() || live[i]) && test(i);
    return narrowed;
  }

  Mask where(const Mask& live, Value condition, bool wanted) {
    return where(live, [&](int i) { return (frame_[condition][i] != 0) == wanted; });
  }

  void copy(ArrayRef<Value> sources, ArrayRef<Value> targets, const Mask& live) {
    for (auto [source, target] : llvm::zip(sources, targets)) {
      for (int i = 0; i < count_; ++i) {
        if (live.empty() || live[i]) frame_[target][i] = frame_[source][i];
      }
    }
  }

  void run_branch(const Op& op, const Mask& live) {
    for (const int arm : {0, 1}) {
      Mask taking = where(live, op.operands[0], arm == 0);
      run(op.regions[arm], taking);
      copy(op.regions[arm].yields, op.results, taking);
    }
  }

  void run_loop(const Op& op, Mask live) {
    const Region& body = op.regions[0];
    copy(op.firsts(), op.results, live);
    for (std::uint64_t trip = 0;; ++trip) {
      if (op.opcode == Opcode::for_) {
        const DType dtype = frame_.function().dtype(body.arguments[0]);
        live = where(live, [&](int i) {
          const Cell start = frame_[op.operands[0]][i];
          const Cell step = frame_[op.operands[2]][i];
          frame_[body.arguments[0]][i] = start + trip * step;
          return trip < trip_count(start, frame_[op.operands[1]][i], step, dtype);
        });
      }
      if (!live.empty() && !llvm::is_contained(live, true)) return;
      copy(op.results, op.carried(), live);
      run(body, live, &op);
      copy(op.nexts(), op.results, live);
    }
  }

  Frame& frame_;
  int count_;
};

}  // namespace

void run_in_lockstep(Frame& frame, const Region& body, int count) {
  Lockstep::Mask all;
  Lockstep(frame, count).run(body, all);
}

}  // namespace tegula::cpu

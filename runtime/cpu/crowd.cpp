#include "runtime/cpu/crowd.h"

#include <numeric>

#include "runtime/cpu/reports.h"

namespace tegula::cpu {

using namespace ir;

namespace {

/// A wait that keeps a count never looks idle, so elements are also set aside after this many iterations.
constexpr int iterations_per_turn = 1024;

}  // namespace

Crowd::Crowd(Frame& frame, const Region& function, int count) : frame_(frame), count_(count) {
  lay_out(function);
  steps_.push_back({nullptr});
  steps_.front().queue.resize(count);
  std::iota(steps_.front().queue.begin(), steps_.front().queue.end(), 0);
}

void Crowd::lay_out(const Region& region) {
  for (const Op& op : region.ops) {
    const std::size_t first = steps_.size();
    steps_.push_back({&op});
    if (op.opcode == Opcode::if_) {
      lay_out(op.regions[0]);
      const std::size_t middle = steps_.size();
      steps_.push_back({&op, &op.regions.front()});
      lay_out(op.regions[1]);
      steps_.push_back({&op, &op.regions.back()});
      steps_[first].target = middle + 1;
      steps_[middle].target = steps_.back().target = steps_.size();
    } else if (op.is_loop()) {
      lay_out(op.regions[0]);
      steps_.push_back({&op, &op.regions.front(), first + 1});
      for (std::size_t at = first; at < steps_.size(); ++at) {
        const Op* inner = steps_[at].op;
        if (at == first || (inner->opcode == Opcode::exit_unless && op.regions[0].holds(inner)))
          steps_[at].target = steps_.size();
      }
    }
  }
}

Crowd::State Crowd::run(Perform perform) {
  state_ = State::finished;
  iterations_left_ = iterations_per_turn;
  for (const auto& [head, elements] : std::exchange(set_aside_, {})) resume(elements, head);
  for (std::size_t at = 0; steps_[at].op;) {
    Step& step = steps_[at];
    llvm::append_range(present_, step.queue);
    step.queue.clear();
    step.writes = writes_;
    if (present_.empty()) {
      ++at;
    } else if (step.op->category() == Category::control) {
      at = step.ending ? end(at) : begin(at);
    } else {
      const auto count = static_cast<int>(present_.size());
      writes_ += perform(*step.op, {count, count == count_ ? nullptr : present_.data()}) ? 1 : 0;
      ++at;
    }
  }
  present_.clear();
  return state_;
}

void Crowd::resume(const std::vector<int>& elements, std::size_t head) {
  send(elements, head);
  for (Step& step : llvm::drop_begin(steps_, head)) {
    if (step.ending && step.op->is_loop() && step.target < head) step.was_interrupted = true;
  }
}

std::size_t Crowd::begin(std::size_t at) {
  const Op& op = *steps_[at].op;
  const std::size_t target = steps_[at].target;
  if (op.is_loop()) {
    if (op.opcode == Opcode::for_) {
      const Cell *start = frame_[op.operands[0]], *stop = frame_[op.operands[1]], *step = frame_[op.operands[2]];
      const DType dtype = frame_.function().dtype(op.operands[0]);
      const std::vector<int> skipping = keep([&](int i) { return trip_count(start[i], stop[i], step[i], dtype) > 0; });
      copy(op.firsts(), op.results, skipping);
      send(skipping, target);
      copy(op.operands[0], op.regions[0].arguments[0], present_);
    }
    copy(op.firsts(), op.carried(), present_);
  } else {
    const std::vector<int> leaving = keep([condition = frame_[op.operands[0]]](int i) { return condition[i] != 0; });
    if (op.opcode == Opcode::exit_unless) {
      const Op& loop = *steps_[target - 1].op;
      copy(loop.lasts(), loop.results, leaving);
    }
    send(leaving, target);
  }
  return at + 1;
}

std::size_t Crowd::end(std::size_t at) {
  const Step& step = steps_[at];
  // A loop's results hold the next iteration's values on their way, so that carried values can swap.
  copy(step.ending->yields, step.op->results, present_);
  if (step.op->is_loop()) return repeat(at);
  send(std::exchange(present_, {}), step.target);
  return at + 1;
}

std::size_t Crowd::repeat(std::size_t at) {
  const Op& loop = *steps_[at].op;
  const std::size_t head = steps_[at].target;
  bool idle = false;
  if (loop.opcode == Opcode::for_) {
    Cell* counter = frame_[loop.regions[0].arguments[0]];
    const Cell *stop = frame_[loop.operands[1]], *step = frame_[loop.operands[2]];
    const DType dtype = frame_.function().dtype(loop.operands[0]);
    send(keep([&](int i) { return trip_count(counter[i], stop[i], step[i], dtype) > 1; }), at + 1);
    for (const int i : present_) counter[i] += step[i];
  } else {
    const auto same = [&](Value a, Value b) {
      return llvm::all_of(present_, [&](int i) { return frame_[a][i] == frame_[b][i]; });
    };
    idle = !std::exchange(steps_[at].was_interrupted, false) && steps_[head].writes == writes_ &&
           std::equal(loop.results.begin(), loop.results.end(), loop.carried().begin(), same);
  }
  if (present_.empty()) return at + 1;
  copy(loop.results, loop.carried(), present_);
  if (!idle && --iterations_left_ > 0) return head;

  iterations_left_ = iterations_per_turn;
  state_ = idle && state_ != State::paused ? State::waiting : State::paused;
  place_ = loop.location;
  set_aside_.emplace_back(head, std::exchange(present_, {}));
  return at + 1;
}

template <class Test>
std::vector<int> Crowd::keep(const Test& test) {
  std::vector<int> others;
  llvm::erase_if(present_, [&](int i) { return !test(i) && (others.push_back(i), true); });
  return others;
}

void Crowd::send(const std::vector<int>& elements, std::size_t step) {
  llvm::append_range(steps_[step].queue, elements);
}

void Crowd::copy(ArrayRef<Value> sources, ArrayRef<Value> targets, ArrayRef<int> elements) {
  for (auto [source, target] : llvm::zip(sources, targets)) {
    const Cell* from = frame_[source];
    Cell* to = frame_[target];
    for (const int i : elements) to[i] = from[i];
  }
}

void compute_on(Frame& frame, const Op& op, Elements elements) {
  if (op.category() != Category::report) return frame.compute(op, elements);
  for (int k = 0; k < elements.count; ++k) report_element(frame, op, elements[k]);
}

void run_on_all(Frame& frame, const Region& function, int count) {
  if (llvm::none_of(function.ops, [](const Op& op) { return op.category() == Category::control; })) {
    for (const Op& op : function.ops) compute_on(frame, op, {count});
    return;
  }
  Crowd crowd(frame, function, count);
  const auto perform = [&](const Op& op, Elements elements) { return compute_on(frame, op, elements), false; };
  while (crowd.run(perform) != Crowd::State::finished) {
  }
}

}  // namespace tegula::cpu

#include "runtime/cpu/program.h"

#include <chrono>
#include <numeric>

#include "dsl/ir/overflow.h"
#include "dsl/support/format.h"
#include "dsl/support/site.h"
#include "runtime/cpu/blocks.h"

namespace tegula::cpu {

using namespace ir;

namespace {

/// A wait that keeps a count never looks idle, so every program gives way after this many iterations.
constexpr int iterations_per_turn = 4096;

}  // namespace

void Program::start(const Job& job, std::uint64_t number) {
  job_ = &job;
  number_ = number;
  const auto n = static_cast<std::int64_t>(number);
  id_ = {n % job.grid.x, n / job.grid.x % job.grid.y, n / job.grid.x / job.grid.y};
  const Region& body = frame_.function().body;
  for (auto [parameter, cell] : llvm::zip(body.arguments, job.parameters)) *frame_[parameter] = cell;
  overflowed_.clear();
  map_.reset();
  stack_.assign(1, {nullptr, &body});
}

Program::State Program::resume() {
  state_ = State::running;
  writes_ = 0;
  has_polled_ = false;
  iterations_left_ = iterations_per_turn;
  for (Level& level : stack_) level.writes_at_start = &level == &stack_.back() && !map_ ? 0 : -1;
  try {
    if (map_) continue_map(*map_);
    while (state_ == State::running) {
      Level& level = stack_.back();
      level.next < level.region->ops.size() ? step(level.region->ops[level.next++]) : end_region();
    }
  } catch (const Fault& fault) {
    report(fault);
  }
  return state_;
}

void Program::step(const Op& op) {
  switch (op.category()) {
    case Category::control: return step_control(op);
    case Category::movement: return move_elements(frame_, op);
    case Category::memory:
    case Category::report: perform(op, {frame_.size(op.operands[0])}); return;
    default: break;
  }
  if (op.opcode == Opcode::each) {
    const int count = frame_.size(op.operands[0]);
    copy(op.operands, op.regions[0].arguments);
    return continue_map(map_.emplace(Map{op, {frame_, op.regions[0], count}}));
  }
  Cell* result = frame_[op.result()];
  const int count = frame_.size(op.result());
  switch (op.opcode) {
    case Opcode::arange: return std::iota(result, result + count, op.numbers[0]);
    case Opcode::scratch:
      *result = frame_.scratch(op.result())
                    .reset(op, op.numbers[0] * frame_.function().dtype(op.result()).element_ty().itemsize());
      return;
    case Opcode::mirror: return mirror(frame_, op);
    case Opcode::gather: return gather(frame_, op);
    case Opcode::reduce: return reduce(frame_, op);
    case Opcode::scan: return scan(frame_, op);
    case Opcode::histogram: return histogram(frame_, op);
    case Opcode::dot: return dot(frame_, op);
    default: perform(op, {count});
  }
}

bool Program::perform(const Op& op, Elements elements) {
  if (op.category() == Category::memory) {
    has_polled_ |= !op.access.order.empty();
    const bool changed = job_->memory.access(frame_, op, elements);
    writes_ += changed ? 1 : 0;
    return changed;
  }
  if (op.category() == Category::source) {
    frame_.fill(op.result(), elements, source_of(op));
  } else if (!may_overflow(frame_.function(), op)) {
    compute_on(frame_, op, elements);
  } else if (frame_.compute_and_overflow(op, elements) && !llvm::is_contained(overflowed_, &op)) {
    overflowed_.push_back(&op);
  }
  return false;
}

Cell Program::source_of(const Op& op) const {
  switch (op.opcode) {
    case Opcode::program_id: return id_[op.numbers[0]];
    case Opcode::num_programs: return std::array{job_->grid.x, job_->grid.y, job_->grid.z}[op.numbers[0]];
    case Opcode::smid: return 0;
    default: return op.numbers[0];
  }
}

void Program::continue_map(Map& map) {
  const Crowd::State state = map.crowd.run([&](const Op& op, Elements elements) { return perform(op, elements); });
  if (state != Crowd::State::finished) {
    state_ = state == Crowd::State::waiting ? State::waiting : State::paused;
    return;
  }
  for (auto [yield, result] : llvm::zip(map.op.regions[0].yields, map.op.results))
    std::copy_n(frame_[yield], frame_.size(result), frame_[result]);
  map_.reset();
}

void Program::step_control(const Op& op) {
  const auto scalar = [&](int operand) { return *frame_[op.operands[operand]]; };
  switch (op.opcode) {
    case Opcode::if_: return stack_.push_back({&op, &op.regions[scalar(0) ? 0 : 1]});
    case Opcode::loop:
      copy(op.firsts(), op.carried());
      return stack_.push_back({&op, &op.regions.front(), 0, 0, writes_});
    case Opcode::for_: {
      const std::uint64_t trips = trip_count(scalar(0), scalar(1), scalar(2), frame_.function().dtype(op.operands[0]));
      if (trips == 0) return copy(op.firsts(), op.results);
      copy(op.firsts(), op.carried());
      *frame_[op.regions[0].arguments[0]] = scalar(0);
      return stack_.push_back({&op, &op.regions.front(), 0, trips});
    }
    case Opcode::exit_unless:
      if (!scalar(0)) copy(ArrayRef<Value>(op.operands).drop_front(), stack_.pop_back_val().owner->results);
      return;
    case Opcode::assume: {
      const ArrayRef<Cell> held(frame_[op.operands[0]], frame_.size(op.operands[0]));
      const auto* broken = llvm::find(held, 0);
      if (broken == held.end()) return;
      throw Fault{&op, static_cast<int>(broken - held.begin()),
                  op.texts.empty() ? "an assumption is false" : op.texts[0]};
    }
    case Opcode::globaltimer:
      *frame_[op.result()] = std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
      ++writes_;  // time passes, so a loop that reads it is never stuck
      return;
    case Opcode::return_: state_ = State::finished; return;
    default: return;  // nothing to wait for: a block's accesses are done before the next begin, and so are launches
  }
}

void Program::end_region() {
  Level& level = stack_.back();
  if (!level.owner) {
    state_ = State::finished;
    return;
  }
  const Op& op = *level.owner;
  // A loop's results hold the next iteration's values on their way, so that carried values can swap.
  copy(level.region->yields, op.results);
  if (op.opcode == Opcode::if_ || (op.opcode == Opcode::for_ && --level.trips_left == 0)) return stack_.pop_back();

  if (op.opcode == Opcode::for_) {
    *frame_[level.region->arguments[0]] += *frame_[op.operands[2]];
    if (has_polled_ && --iterations_left_ == 0) state_ = State::paused;
  } else {
    const auto same = [&](Value a, Value b) { return std::equal(frame_[a], frame_[a] + frame_.size(a), frame_[b]); };
    const bool idle = std::exchange(level.writes_at_start, writes_) == writes_ &&
                      std::equal(op.results.begin(), op.results.end(), op.carried().begin(), same);
    if (idle || --iterations_left_ == 0) state_ = idle ? State::waiting : State::paused;
  }
  copy(op.results, op.carried());
  level.next = 0;
}

void Program::copy(ArrayRef<Value> sources, ArrayRef<Value> targets) {
  for (auto [source, target] : llvm::zip(sources, targets))
    std::copy_n(frame_[source], frame_.size(source), frame_[target]);
}

std::string Program::name() const { return sformat("program ({}) of {}", joined(id_), frame_.function().name); }

const Op* Program::find_overflow(const Fault& fault) const {
  if (fault.op->category() != Category::memory) return nullptr;
  const llvm::DenseSet<Value> upstream =
      OverflowPaths(frame_.function()).upstream(fault.op->operands[0], fault.is_negative);
  const auto* found = llvm::find_if(overflowed_, [&](const Op* op) { return upstream.contains(op->result()); });
  return found == overflowed_.end() ? nullptr : *found;
}

void Program::report(const Fault& fault) const {
  const Type& type = frame_.function().type((map_ ? map_->op : *fault.op).operands[0]);
  Numbers coordinates;
  for (int axis = 0; axis < type.rank(); ++axis)
    coordinates.push_back((fault.element >> type.first_bit(axis)) % type.shape[axis]);
  std::string message =
      message_at(fault.op->location, sformat("{} in {}{}{}", fault.what, name(),
                                             type.is_scalar() ? "" : sformat(", element [{}]", joined(coordinates)),
                                             fault.detail.empty() ? "" : ": " + fault.detail));
  if (const Op* op = find_overflow(fault)) {
    message += '\n' + message_at(op->location, "int32 overflow: " + explain_overflow(*op, *fault.op));
  }
  throw Error(message);
}

}  // namespace tegula::cpu

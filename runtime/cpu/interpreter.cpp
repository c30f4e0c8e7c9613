#include "runtime/cpu/interpreter.h"

#include <condition_variable>
#include <exception>

#include "dsl/support/format.h"
#include "dsl/support/site.h"
#include "runtime/cpu/threads.h"

namespace tegula::cpu {
namespace {

/// As on a GPU, only so many programs are alive at once.
constexpr std::size_t max_alive = 8192;
constexpr std::size_t min_alive = 64;
constexpr std::size_t max_alive_bytes = std::size_t{1} << 30;

/// Deals programs out to threads. A program that stops unfinished is set aside, and another takes its thread.
class Scheduler {
 public:
  Scheduler(const Plan& plan, const Job& job, std::uint64_t programs, std::vector<std::unique_ptr<Program>>& idle)
      : plan_(plan),
        job_(job),
        programs_(programs),
        most_alive_(std::clamp(max_alive_bytes / (sizeof(Cell) * plan.cells + 1), min_alive, max_alive)),
        idle_(idle) {}

  void work() noexcept {
    std::unique_lock lock(mutex_);
    while (!error_ && (started_ < programs_ || !stopped_.empty())) {
      try {
        if (std::unique_ptr<Program> program = next()) {
          take_turn(std::move(program), lock);
        } else if (running_ > 0) {
          changed_.wait(lock);
          continue;
        } else {
          report_deadlock();
        }
      } catch (...) {
        error_ = std::current_exception();
      }
      changed_.notify_all();
    }
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  struct Stopped {
    std::unique_ptr<Program> program;
    /// The epoch in which it is known to be stuck, or 0.
    std::uint64_t stuck_in;
  };

  /// Resuming and starting take turns, so that neither starves.
  std::unique_ptr<Program> next() {
    auto* ready = llvm::find_if(stopped_, [&](const Stopped& stopped) { return stopped.stuck_in != epoch_; });
    const bool can_start = started_ < programs_ && running_ + stopped_.size() < most_alive_;
    resumed_last_ = ready != stopped_.end() && !(can_start && resumed_last_);
    std::unique_ptr<Program> program;
    if (resumed_last_) {
      program = std::move(ready->program);
      stopped_.erase(ready);
    } else if (can_start) {
      if (idle_.empty()) idle_.push_back(std::make_unique<Program>(plan_));
      program = std::move(idle_.back());
      idle_.pop_back();
      program->start(job_, started_++);
    }
    return program;
  }

  void take_turn(std::unique_ptr<Program> program, std::unique_lock<std::mutex>& lock) {
    const std::uint64_t epoch = epoch_;
    auto state = Program::State::finished;
    std::exception_ptr error;
    ++running_;
    lock.unlock();
    try {
      state = program->resume();
    } catch (...) {
      error = std::current_exception();
    }
    lock.lock();
    --running_;

    // The lowest program's error is reported, whichever thread came first.
    if (error && (!error_ || program->number() < failed_))
      std::tie(error_, failed_) = std::pair(error, program->number());
    if (program->has_written()) ++epoch_;
    if (state == Program::State::finished) {
      idle_.push_back(std::move(program));
    } else {
      stopped_.push_back({std::move(program), state == Program::State::waiting ? epoch : 0});
    }
  }

  [[noreturn]] void report_deadlock() const {
    const Program& first = *std::min_element(stopped_.begin(), stopped_.end(), [](const Stopped& a, const Stopped& b) {
                              return a.program->number() < b.program->number();
                            })->program;
    throw Error(message_at(
        first.place(),
        sformat("deadlock: {} waits in this loop, and no program that is left can change what it waits for{}",
                first.name(), started_ < programs_ ? sformat(" (at most {} run at once)", most_alive_) : "")));
  }

  const Plan& plan_;
  const Job& job_;
  const std::uint64_t programs_;
  const std::size_t most_alive_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::unique_ptr<Program>>& idle_;
  ir::SmallVector<Stopped, 64> stopped_;
  std::uint64_t started_ = 0;
  std::size_t running_ = 0;
  std::uint64_t epoch_ = 1;  // moves on whenever memory has changed
  bool resumed_last_ = false;
  std::exception_ptr error_;
  std::uint64_t failed_ = 0;
};

}  // namespace

void Interpreter::run(Grid grid, const Parameters& parameters) {
  const std::int64_t programs = grid.x * grid.y * grid.z;
  const auto threads = static_cast<std::size_t>(std::min<std::int64_t>(thread_count(), programs));
  Programs idle;
  {
    const std::lock_guard lock(mutex_);
    idle.swap(spare_);
  }
  while (idle.size() < threads) idle.push_back(std::make_unique<Program>(plan_));
  const std::size_t kept = idle.size();

  const Memory memory(plan_, parameters.arguments);
  const Job job{grid, parameters.cells, memory};
  Scheduler scheduler(plan_, job, programs, idle);
  run_on_threads(static_cast<int>(threads), [&] { scheduler.work(); });
  scheduler.rethrow();

  idle.resize(kept);
  const std::lock_guard lock(mutex_);
  spare_.swap(idle);
}

}  // namespace tegula::cpu

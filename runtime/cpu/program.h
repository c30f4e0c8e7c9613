// One program of a grid, which can be paused at the end of a loop's iteration and resumed on any thread.
#pragma once

#include <tegula/kernel.h>

#include <array>
#include <optional>

#include "runtime/cpu/crowd.h"
#include "runtime/cpu/memory.h"

namespace tegula::cpu {

/// What the programs of one launch share.
struct Job {
  Grid grid;
  ir::ArrayRef<Cell> parameters;
  const Memory& memory;
};

class Program {
 public:
  enum class State : std::uint8_t {
    running,
    finished,
    /// It has had its turn.
    paused,
    /// A whole iteration changed nothing, so only another program can help it on.
    waiting,
  };

  explicit Program(const Plan& plan) : frame_(plan) {}

  /// Programs are numbered with x changing fastest.
  void start(const Job& job, std::uint64_t number);
  /// Throws Error for a bad access, or a false assumption or assertion.
  State resume();

  std::uint64_t number() const { return number_; }
  /// Whether it changed memory since it was last resumed.
  bool has_written() const { return writes_ > 0; }
  /// "program (1, 0, 0) of name".
  std::string name() const;
  /// The loop that it stopped in.
  Location place() const { return map_ ? map_->crowd.place() : stack_.back().owner->location; }

 private:
  struct Level {
    const ir::Op* owner;
    const ir::Region* region;
    std::size_t next = 0;
    std::uint64_t trips_left = 0;
    /// The program's writes as this iteration began, or -1 if that was before it was last resumed.
    std::int64_t writes_at_start = 0;
  };

  /// An `each` that has begun.
  struct Map {
    const ir::Op& op;
    Crowd crowd;
  };

  void step(const ir::Op& op);
  /// Runs an access, a report or an elementwise operation, and says whether it changed memory.
  bool perform(const ir::Op& op, Elements elements);
  /// A constant, or the answer to a question about the grid.
  Cell source_of(const ir::Op& op) const;
  void continue_map(Map& map);
  void step_control(const ir::Op& op);
  void end_region();
  void copy(ir::ArrayRef<ir::Value> sources, ir::ArrayRef<ir::Value> targets);
  /// The first operation that overflowed and that the faulty address depends on, if any.
  const ir::Op* find_overflow(const Fault& fault) const;
  [[noreturn]] void report(const Fault& fault) const;

  Frame frame_;
  const Job* job_ = nullptr;
  std::uint64_t number_ = 0;
  std::array<std::int64_t, 3> id_{};
  ir::SmallVector<Level, 16> stack_;
  std::optional<Map> map_;
  ir::SmallVector<const ir::Op*, 16> overflowed_;
  State state_ = State::finished;
  std::int64_t writes_ = 0;
  int iterations_left_ = 0;
  /// Whether it has run an atomic or a volatile load this turn, so that even a `for` may be a wait.
  bool has_polled_ = false;
};

}  // namespace tegula::cpu

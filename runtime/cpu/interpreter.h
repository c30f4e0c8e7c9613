// The interpreter, which defines what a kernel means. It works a block at a time, with programs spread over threads.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "runtime/cpu/program.h"

namespace tegula::cpu {

class Interpreter {
 public:
  explicit Interpreter(ir::Function function) : plan_(std::move(function)) {}

  /// Returns when every program has finished. Throws Error for a bad access or a deadlock.
  void run(Grid grid, const Parameters& parameters);

 private:
  using Programs = std::vector<std::unique_ptr<Program>>;

  Plan plan_;
  std::mutex mutex_;
  Programs spare_;  // kept between launches, so that a warm one need not allocate
};

}  // namespace tegula::cpu

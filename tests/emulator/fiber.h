#pragma once

#include <csetjmp>

namespace tegula::emulator {

/// A stack on which a task runs until it suspends itself. Only one host thread may use fibers at a time.
///
/// `swapcontext` makes a system call at each switch, so a context serves only to step onto the stack once.
/// From then on `_longjmp` switches.
class Fiber {
 public:
  Fiber();
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();

  /// Makes the next `resume` begin this task. An unfinished one is dropped, and its destructors do not run.
  void assign(void (*task)());
  /// Runs the task until it suspends or returns.
  void resume();
  /// Called by the task: goes back to the caller of `resume`.
  void suspend();

 private:
  static void enter();

  void* stack_;
  void (*task_)() = nullptr;
  bool begun_ = false;
  std::jmp_buf suspended_{};
  std::jmp_buf top_{};
};

}  // namespace tegula::emulator

#pragma once

namespace tegula::emulator {

/// A stack on which a task runs until it suspends itself. Only one host thread may use fibers at a time.
///
/// `swapcontext` makes a system call at each switch, so a context serves only to step onto the stack once.
/// From then on the compiler's own long jumps switch. ThreadSanitizer would follow the C library's, and lose its way.
class Fiber {
 public:
  using Place = void* [5];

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
  Place suspended_{};
  Place top_{};
};

}  // namespace tegula::emulator

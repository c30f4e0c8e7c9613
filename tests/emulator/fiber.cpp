#include "tests/emulator/fiber.h"

#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <cstddef>

#include "tests/emulator/failure.h"

namespace tegula::emulator {
namespace {

constexpr std::size_t stack_bytes = 512 << 10;

Fiber::Place resumer;
Fiber* entering;

/// The jump may not share a function with a `__builtin_setjmp`.
[[noreturn, gnu::noinline]] void jump(void** place) { __builtin_longjmp(place, 1); }

/// Pages cost memory only once they are touched. The lowest one catches an overflow.
void* map_stack() {
  void* stack = mmap(nullptr, stack_bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED) throw Failure(Code::out_of_memory, "the host has no room for another thread's stack");
  mprotect(stack, getpagesize(), PROT_NONE);
  return stack;
}

/// Stacks that all began at the same place in a page would compete for the same few sets of the cache.
std::size_t next_stagger() {
  static std::size_t count = 0;
  return count++ % 16 * 256;
}

}  // namespace

Fiber::Fiber() : stack_(map_stack()) {
  ucontext_t context;
  getcontext(&context);
  context.uc_stack.ss_sp = stack_;
  context.uc_stack.ss_size = stack_bytes - next_stagger();
  context.uc_link = nullptr;
  makecontext(&context, &enter, 0);
  entering = this;
  if (__builtin_setjmp(resumer) == 0) setcontext(&context);
}

Fiber::~Fiber() { munmap(stack_, stack_bytes); }

void Fiber::enter() {
  Fiber* volatile self = entering;
  if (__builtin_setjmp(self->top_) != 0) {
    self->begun_ = true;
    self->task_();
  }
  jump(resumer);
}

void Fiber::assign(void (*task)()) {
  task_ = task;
  begun_ = false;
}

void Fiber::resume() {
  if (__builtin_setjmp(resumer) == 0) jump(begun_ ? suspended_ : top_);
}

void Fiber::suspend() {
  if (__builtin_setjmp(suspended_) == 0) jump(resumer);
}

}  // namespace tegula::emulator

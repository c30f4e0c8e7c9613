// The fortified `_longjmp` refuses to jump to another stack.
#undef _FORTIFY_SOURCE

#include "tests/emulator/fiber.h"

#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <cstddef>

#include "tests/emulator/failure.h"

namespace tegula::emulator {
namespace {

constexpr std::size_t stack_bytes = 512 << 10;

std::jmp_buf resumer;
Fiber* entering;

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
  if (_setjmp(resumer) == 0) setcontext(&context);
}

Fiber::~Fiber() { munmap(stack_, stack_bytes); }

void Fiber::enter() {
  Fiber* volatile self = entering;
  if (_setjmp(self->top_) != 0) {
    self->begun_ = true;
    self->task_();
  }
  _longjmp(resumer, 1);
}

void Fiber::assign(void (*task)()) {
  task_ = task;
  begun_ = false;
}

void Fiber::resume() {
  if (_setjmp(resumer) == 0) _longjmp(begun_ ? suspended_ : top_, 1);
}

void Fiber::suspend() {
  if (_setjmp(suspended_) == 0) _longjmp(resumer, 1);
}

}  // namespace tegula::emulator

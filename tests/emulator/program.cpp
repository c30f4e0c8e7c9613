#include "tests/emulator/program.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "tests/emulator/failure.h"

namespace tegula::emulator {
namespace {

/// A warp that gives way keeps its lead for about this many turns.
constexpr int turns_in_the_lead = 8;

std::string describe(const Thread& thread) {
  if (thread.wait == Wait::exited) return concat("thread ", thread.id, " has exited");
  const char* what = thread.wait == Wait::shuffle            ? "shuffle"
                     : thread.wait == Wait::warp_instruction ? "warp's instruction"
                     : thread.wait == Wait::signal           ? "signal"
                                                             : "barrier";
  return concat("thread ", thread.id, " waits at a ", what, " (", thread.site.file, ":", thread.site.line, ")");
}

/// What all these threads wait for.
Wait common_wait(std::span<const Thread> threads, const Program& program) {
  const Thread& first = threads.front();
  for (const Thread& other : threads) {
    if (other.wait == first.wait && other.call == first.call) continue;
    throw Failure(Code::launch_failed, to_string(program), " diverges: ", describe(first), ", but ", describe(other));
  }
  return first.wait;
}

void release(std::span<Thread> threads) {
  for (Thread& thread : threads) thread.wait = Wait::turn;
}

}  // namespace

Program::Program(std::span<Fiber* const> fibers, std::size_t shared_bytes, Counters& counters)
    : products_(fibers.size() / warp_size), shared_memory_(shared_bytes), counters_(counters) {
  for (Fiber* fiber : fibers) threads_.push_back({.fiber = fiber, .id = threads()});
}

void Program::start(Index3 index, void (*task)()) {
  index_ = index;
  begun_ = false;
  shared_memory_.clear();
  signals.clear();
  for (Thread& thread : threads_) thread.fiber->assign(task);
  for (Products& products : products_) products.begun = false;
  release_warps();
}

void Program::run(Random& random) {
  // The warp that gave way mostly goes on, and so gets far ahead of the others.
  bool keep_warp = std::exchange(begun_, true) && random() % turns_in_the_lead != 0;
  while (!finished()) {
    if (!keep_warp) std::swap(runnable_warps_.back(), runnable_warps_[random() % runnable_warps_.size()]);
    if (!run_warp(runnable_warps_.back(), random)) return;
    keep_warp = false;
    const int warp = runnable_warps_.back();
    runnable_warps_.pop_back();
    if (lanes_of(warp)[0].wait == Wait::named_barrier) reach_named_barrier(warp);
    if (!runnable_warps_.empty()) continue;
    const auto stuck = std::ranges::find_if(threads_, [](const Thread& thread) {
      return thread.wait == Wait::signal || thread.wait == Wait::named_barrier;
    });
    if (stuck != threads_.end()) throw Failure(Code::launch_failed, to_string(*this), " hangs: ", describe(*stuck));
    check_warp_groups();
    if (common_wait(threads_, *this) == Wait::program_barrier) {
      ++counters_.barriers;
      shared_memory_.pass_program_barrier();
      release_warps();
    }
  }
}

void Program::reach_named_barrier(int warp) {
  const auto [name, count] = lanes_of(warp)[0].barrier;
  Meeting& meeting = meetings_[name];
  shared_memory_.attend(meeting, warp);
  if (std::popcount(meeting.warps) * warp_size < count) return;
  ++counters_.barriers;
  // Warps of one kind, which are the first, must all be at one call.
  if (count < threads()) common_wait(std::span(threads_).first(count), *this);
  const std::uint32_t warps = meeting.warps;
  const Knowledge known = shared_memory_.close(meeting);
  for (std::uint32_t left = warps; left != 0; left &= left - 1) {
    shared_memory_.learn(std::countr_zero(left), known);
    release_warp(std::countr_zero(left));
  }
}

void Program::wake_signalled() {
  for (int warp = 0; warp < threads() / warp_size; ++warp) {
    if (lanes_of(warp)[0].wait == Wait::signal) release_warp(warp);
  }
}

void Program::release_warp(int warp) {
  release(lanes_of(warp));
  runnable_warps_.insert(runnable_warps_.begin(), warp);
}

void Program::wait(Wait wait, const void* call, Site site) {
  running_->wait = wait;
  running_->call = call;
  running_->site = site;
  running_->fiber->suspend();
}

void Program::abandon(std::exception_ptr failure) {
  failure_ = std::move(failure);
  running_->fiber->suspend();
}

std::span<Thread> Program::lanes_of(int warp) {
  return std::span(threads_).subspan(static_cast<std::size_t>(warp) * warp_size, warp_size);
}

bool Program::run_warp(int warp, Random& random) {
  const std::span<Thread> lanes = lanes_of(warp);
  while (true) {
    run_lanes(lanes, random);
    if (std::ranges::find(lanes, Wait::turn, &Thread::wait) != lanes.end()) return false;
    const Wait wait = common_wait(lanes, *this);
    if (wait == Wait::shuffle) {
      exchange(lanes);
    } else if (wait == Wait::warp_barrier) {
      ++counters_.barriers;
      shared_memory_.pass_warp_barrier(warp);
    } else if (wait != Wait::warp_instruction) {
      return true;
    }
    release(lanes);
  }
}

void Program::run_lanes(std::span<Thread> lanes, Random& random) {
  const std::uint64_t first = random();
  const std::uint64_t odd_stride = first >> 32 | 1;
  for (int i = 0; i < warp_size; ++i) {
    running_ = &lanes[(first + i * odd_stride) % warp_size];
    if (running_->wait != Wait::turn) continue;
    running_->fiber->resume();
    if (failure_) std::rethrow_exception(failure_);
  }
}

void Program::exchange(std::span<Thread> lanes) {
  ++counters_.shuffles;
  std::array<Bits, warp_size> offered{};
  std::ranges::transform(lanes, offered.begin(), &Thread::value);
  for (Thread& lane : lanes) lane.value = offered[lane.source_lane % warp_size];
}

void Program::release_warps() {
  release(threads_);
  runnable_warps_.resize(threads_.size() / warp_size);
  std::iota(runnable_warps_.begin(), runnable_warps_.end(), 0);
}

void Program::check_warp_groups() const {
  for (std::size_t warp = 1; warp < products_.size(); ++warp) {
    const Products &mine = products_[warp], &previous = products_[warp - 1];
    if (warp % warps_per_group == 0 || mine.digest == previous.digest) continue;
    const Site at = mine.last.file ? mine.last : previous.last;
    throw Failure(Code::launch_failed, to_string(*this), " diverges: warps ", warp - 1, " and ", warp,
                  " differ in their wgmmas or descriptors (", at.file, ":", at.line, ")");
  }
}

std::string to_string(const Program& program) {
  const auto [x, y, z] = program.index();
  return concat("program (", x, ", ", y, ", ", z, ")");
}

}  // namespace tegula::emulator

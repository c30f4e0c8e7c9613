// Many threads at once. tests/package also runs these under ThreadSanitizer, so they use only the public headers.
#include <atomic>
#include <barrier>
#include <future>
#include <optional>
#include <thread>

#include "tests/runtime/common.h"
#include "tests/runtime/listener.h"
#include "tests/support/fresh_cache.h"

namespace tegula::test {
namespace {

using namespace std::chrono_literals;
using Kind = Event::Kind;

constexpr int threads = 16;

constexpr const char* triton_source = R"(
import triton
import triton.language as tl

@triton.jit
def plus_one(x):
    return x + 1

@triton.autotune([triton.Config({"BLOCK": block}) for block in (32, 64, 128)], key=["n"])
@triton.heuristics({"EVEN": lambda args: args["n"] % 16 == 0})
@triton.jit
def add_one(source, target, n, BLOCK: tl.constexpr, EVEN: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(target + i, plus_one(tl.load(source + i, i < n)), i < n)
)";

/// Calls `work(thread)` on new threads, which start together.
void together(const std::function<void(int)>& work) {
  std::barrier start(threads);
  std::vector<std::future<void>> running;
  running.reserve(threads);
  for (int thread = 0; thread < threads; ++thread) {
    running.push_back(std::async(std::launch::async, [&, thread] {
      start.arrive_and_wait();
      work(thread);
    }));
  }
  for (std::future<void>& one : running) one.get();
}

/// In place, so that a tuning which is not undone, or which undoes another thread's work, shows.
template <class... Rest>
void expect_increments(const Kernel& kernel, int n, int first, const Rest&... rest) {
  const Array x(counting(n, first));
  kernel[by_block](x, x, n, rest...);
  EXPECT_EQ(x.to_vector<int>(), counting(n, first + 1));
}

/// The parameters are whether the kernel is Triton source, and whether the cache is on.
class ColdKernel : public testing::TestWithParam<std::tuple<bool, bool>> {
 protected:
  ColdKernel() {
    if (std::get<1>(GetParam())) cache_.emplace();
    if (backend() == Backend::emulator) emulator().set_compile_delay(20);  // so that all arrive while it is cold
  }

  /// The CPU prepares only the first config, and times none.
  void expect_done_once(int specialisations, int keys) {
    const bool is_cpu = backend() == Backend::interpreter;
    EXPECT_EQ(events_.count(Kind::compiling), is_cpu ? 0 : 3 * specialisations);
    EXPECT_EQ(events_.count(Kind::compiled), is_cpu ? 0 : 3 * specialisations);
    EXPECT_EQ(events_.count(Kind::tuning), is_cpu ? 0 : keys);
    EXPECT_EQ(events_.count(Kind::tuned), is_cpu ? 0 : keys);
    EXPECT_EQ(events_.count(Kind::warning), 0);
    if (backend() == Backend::emulator) {
      EXPECT_EQ(emulator().counters().compiles, 3 * specialisations);
    }
  }

  const Kernel kernel =
      std::get<0>(GetParam()) ? load_source(triton_source, "add_one") : add_one.autotune(three_blocks());

 private:
  std::optional<FreshCache> cache_;
  Listener events_;
};

TEST_P(ColdKernel, WithOneKeyCompilesAndTunesOnce) {
  together([&](int thread) { expect_increments(kernel, 160, thread); });
  expect_done_once(1, 1);
}

TEST_P(ColdKernel, WithSeveralKeysSharesVariantsAndTunesEachOnce) {
  constexpr std::array lengths = {96, 160, 100, 131};  // multiples of 16, and not
  together([&](int thread) {
    const Stream stream(Device::automatic());
    for (int i = 0; i < 4; ++i) expect_increments(kernel, lengths[(thread + i) % 4], thread, "stream"_a = stream);
  });
  expect_done_once(2, 4);
}

INSTANTIATE_TEST_SUITE_P(Threads, ColdKernel, testing::Combine(testing::Bool(), testing::Bool()), [](const auto& test) {
  return std::string(std::get<0>(test.param) ? "Triton" : "Cpp") + (std::get<1>(test.param) ? "Cached" : "Uncached");
});

TL_KERNEL(count_lanes, Tensor total, Tensor n, int BLOCK) {
  tl::atomic_add(total, tl::sum((tl::program_id(0) * BLOCK + tl::arange(0, BLOCK) < n).to(int32)));
}

TEST(Threads, TuningsOfDifferentKeysLoseNothingOfAnArrayThatTheyShare) {
  const Kernel kernel = count_lanes.autotune(three_blocks());
  const Array total = Array::zeros(int32, {1});
  together([&](int thread) { kernel[by_block](total, 16 * (thread + 1)); });
  EXPECT_EQ(total.to_vector<int>()[0], 16 * threads * (threads + 1) / 2);
}

std::atomic<int> traces = 0;
std::atomic<bool> is_broken = false;

TL_KERNEL(moody, Tensor from, Tensor to, Tensor n, int BLOCK) {
  ++traces;
  std::this_thread::sleep_for(5ms);
  if (is_broken) throw Error("out of order");
  tl::static_assert_(from.dtype().element_ty() == int32, "integers only");
  const auto i = tl::program_id(0) * BLOCK + tl::arange(0, BLOCK);
  tl::store(to + i, tl::load(from + i, i < n) + 1, i < n);
}

TEST(Threads, TraceAColdKernelNoMoreOftenThanOneThreadDoes) {
  traces = 0;
  expect_increments(moody.autotune(three_blocks()), 160, 0);
  const int alone = traces.exchange(0);
  const Kernel kernel = moody.autotune(three_blocks());
  together([&](int thread) { expect_increments(kernel, 160, thread); });
  EXPECT_EQ(traces, alone);
}

TEST(Threads, AllFailWithAKernelThatFailsAndItThenServesOtherCalls) {
  const Kernel kernel = moody.autotune(three_blocks());
  const auto expect_all_fail = [&](DType dtype, Words words) {
    together([&](int) {
      const Array x = Array::zeros(dtype, {160});
      EXPECT_TRUE(fails_with([&] { kernel[by_block](x, x, 160); }, words));
    });
  };
  expect_all_fail(float32, {"no config fits", "integers only"});
  is_broken = true;
  expect_all_fail(int32, {"out of order"});
  is_broken = false;
  together([&](int thread) { expect_increments(kernel, 160, thread); });
}

TEST(Threads, AllFailWithACompilerThatFails) {
  if (backend() != Backend::emulator) GTEST_SKIP() << "only the emulator's compiler fails when asked";
  const Kernel kernel = add_one.autotune(three_blocks());
  emulator().fail_compiles(1000);
  emulator().set_compile_delay(20);
  together([&](int) {
    EXPECT_TRUE(fails_with([&] { expect_increments(kernel, 160, 0); }, {"asked for this compile to fail"}));
  });
}

TEST(Threads, ASlowCompileHoldsUpNoOtherLaunch) {
  if (backend() != Backend::emulator) GTEST_SKIP() << "only the emulator's compiler is slow when asked";
  const Kernel slow = add_one.autotune(three_blocks());
  const Kernel warm = moody.autotune(three_blocks());
  expect_increments(slow, 160, 0);
  expect_increments(warm, 160, 0);

  emulator().reset();
  emulator().set_compile_delay(60'000);
  auto compiling = std::async(std::launch::async, [&] { expect_increments(slow, 100, 0); });
  while (emulator().counters().compiles == 0 && compiling.wait_for(1ms) == std::future_status::timeout) {
  }
  std::this_thread::sleep_for(50ms);  // for the other configs' compiles to begin
  emulator().set_compile_delay(0);

  expect_increments(warm, 160, 1);
  expect_increments(moody.autotune(three_blocks()), 96, 2);
  expect_increments(slow, 160, 3);
  expect_increments(slow, 96, 4);  // a new key, whose variants are warm
  EXPECT_EQ(compiling.wait_for(0s), std::future_status::timeout);
  emulator().hurry_compiles();
  compiling.get();
}

/// A bundle cannot be unloaded, so this kernel is no other test's.
TL_KERNEL(bundled, Tensor from, Tensor to, Tensor n, int BLOCK) {
  const auto i = tl::program_id(0) * BLOCK + tl::arange(0, BLOCK);
  tl::store(to + i, 1 + tl::load(from + i, i < n), i < n);
}

TEST(Threads, BundlesListenersAndTheCacheMayChangeDuringLaunches) {
  const FreshCache cache;
  const std::string bundle = cache.folder + "/kernels.bundle";
  const bool has_bundle = backend() != Backend::interpreter;
  expect_increments(bundled.autotune(three_blocks()), 160, 0);
  if (has_bundle) save_bundle(bundle);

  const Kernel shared = bundled.autotune(three_blocks());
  together([&](int thread) {
    for (int round = 0; round < 8; ++round) {
      if (thread == 0 && has_bundle) {
        EXPECT_EQ(load_bundle(bundle).at(0).name, "bundled");
      } else if (thread == 1) {
        EXPECT_EQ(cache_info().folder, cache.folder);
      } else if (thread == 2) {
        on_event([heard = std::vector<Event>()](const Event& event) mutable { heard.push_back(event); });
      } else if (thread == 3) {
        clear_cache();
      }
      expect_increments(thread == 4 ? bundled.autotune(three_blocks()) : shared, 157 + round % 4, thread);
    }
  });
  on_event(nullptr);
}

template <class T>
Array filled(const Shape& shape, T value) {
  const Array array(dtype_of<T>, shape);
  array.copy_from(View(std::vector<T>(array.size(), value)));
  return array;
}

template <class T>
void expect_all(const Array& array, T value) {
  EXPECT_EQ(array.to_vector<T>(), std::vector<T>(array.size(), value));
}

TEST(Threads, CallTheKernelsThatShip) {
  together([](int thread) {
    const kernels::Options options{Stream(Device::automatic())};
    const auto value = static_cast<float>(thread + 1);

    const Array image = filled<std::uint8_t>({9, 33}, thread + 1);
    const Array counts(int64, {256}), labels(int32, {9, 33}), sizes(int32, {9, 33});
    kernels::histogram(image, counts, options);
    kernels::connected_components(image, labels, sizes, options);
    EXPECT_EQ(counts.to_vector<std::int64_t>()[thread + 1], 9 * 33);
    expect_all(labels, 1);
    expect_all(sizes, 9 * 33);

    // Every weight is 2, wherever the hash finds it.
    const Array y(float32, {2, 64});
    kernels::rzlinear({}, filled({2, 32}, value), filled({4096}, 2.0F), std::nullopt, y, options);
    expect_all(y, 32 * 2 * value);

    // Equal scores give the mean of the values.
    const Array zeros = Array::zeros(float32, {1, 1, 4, 128}), out(float32, {1, 4, 1, 128});
    kernels::sol_attention({}, zeros, zeros, filled({1, 1, 4, 128}, value), out, options);
    expect_all(out, value);
  });
}

}  // namespace
}  // namespace tegula::test

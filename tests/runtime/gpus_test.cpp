// Several GPUs in one process, and callers with contexts and captures of their own.
#include <cstdlib>
#include <future>

#include "tests/runtime/common.h"
#include "tests/runtime/listener.h"
#include "tests/support/emulator_api.h"
#include "tests/support/fresh_cache.h"

namespace tegula::test {
namespace {

using Kind = Event::Kind;
using Contexts = std::vector<void*>;

constexpr int gpus = 4;
[[maybe_unused]] const int listed = setenv("TEGULA_EMULATOR_GPUS", "90:Large,90:Large,90:Small,80:Old", 1);

/// The contexts that a caller has made current, the last on top.
class Entered {
 public:
  explicit Entered(Contexts contexts) : contexts_(std::move(contexts)) {
    for (void* context : contexts_) emulator_api().cuCtxPushCurrent(context);
  }
  /// Expects the thread's stack to be just as it was made.
  ~Entered() {
    Contexts found;
    for (void* top = nullptr; emulator_api().cuCtxPopCurrent(&top) == cuda::success;) found.insert(found.begin(), top);
    EXPECT_EQ(found, contexts_);
  }

 private:
  Contexts contexts_;
};

int* raw(const Array& array) { return static_cast<int*>(array.data()); }

/// Has `launch(kernel, from, to)` run on each GPU in turn, where the emulator refuses any other GPU's memory.
void expect_tuned_on_each(const std::function<void(const Kernel&, const Array&, const Array&)>& launch) {
  const Kernel kernel = add_one.autotune(three_blocks());
  Listener events;
  for (const int tunings : {1, 0}) {
    for (int gpu = gpus - 1; gpu >= 0; --gpu) {
      SCOPED_TRACE(gpu);
      const Array from(counting(96, gpu), Device::cuda(gpu));
      const Array to = Array::zeros(int32, {96}, Device::cuda(gpu));
      events.clear();
      launch(kernel, from, to);
      EXPECT_EQ(emulator().counters().last_launch.device, gpu);
      EXPECT_EQ(to.to_vector<int>(), counting(96, gpu + 1));
      // The first two are of one model, and may share a result.
      const int tuned = events.count(Kind::tuned);
      EXPECT_TRUE(tuned == tunings || (gpu == 0 && tuned == 0)) << tuned;
    }
  }
}

TEST(Gpus, AreListedWithTheirModels) {
  EXPECT_EQ(Device::all().size(), 1 + gpus);
  EXPECT_EQ(Device::parse("cuda:2").properties().name, "Small");
  EXPECT_EQ(Device::cuda(3).properties().architecture, 80);
  EXPECT_TRUE(fails_with([] { Device::cuda(gpus); }, {"cuda:4", "4 GPUs"}));
}

TEST(Gpus, ALaunchFollowsItsArrays) {
  const Entered elsewhere({emulator().create_context_on(1)});
  expect_tuned_on_each([](auto& kernel, auto& from, auto& to) { kernel[by_block](from, to, 96); });
}

TEST(Gpus, RawPointersFollowTheStream) {
  const Entered elsewhere({emulator().create_context_on(1)});
  expect_tuned_on_each([](auto& kernel, auto& from, auto& to) {
    const Stream stream(to.device());
    kernel[by_block](raw(from), raw(to), 96, "stream"_a = stream.handle());
  });
}

TEST(Gpus, RawPointersFollowTheDeviceGiven) {
  const Entered elsewhere({emulator().create_context_on(1)});
  expect_tuned_on_each(
      [](auto& kernel, auto& from, auto& to) { kernel[by_block](raw(from), raw(to), 96, "device"_a = to.device()); });
}

TEST(Gpus, RawPointersFollowTheThreadsContext) {
  expect_tuned_on_each([](auto& kernel, auto& from, auto& to) {
    void* own = emulator().create_context_on(to.device().index());
    const Entered entered({own});
    kernel[by_block](raw(from), raw(to), 96);
    EXPECT_EQ(emulator().counters().last_launch.context, own);
  });
}

TEST(Gpus, RawPointersOnAThreadWithNoContextRunWhereTheyPoint) {
  const Entered none({});
  expect_tuned_on_each([](auto& kernel, auto& from, auto& to) { kernel[by_block](raw(from), raw(to), 96); });
}

TEST(Gpus, TheDefaultStreamIsAwaitedOnEach) {
  for (int gpu = 0; gpu < gpus; ++gpu) {
    const Array x(counting(32), Device::cuda(gpu));
    add_one[1](x, x, 32, 32);
  }
  for (const Contexts& own : {Contexts(), Contexts{emulator().create_context_on(1)}}) {
    const Entered entered(own);
    const int before = emulator().counters().synchronizations;
    Stream().synchronize();
    EXPECT_EQ(emulator().counters().synchronizations, before + gpus);
  }
}

TEST(Gpus, AThreadForEachTunesOneKernelAtOnce) {
  const Kernel kernel = add_one.autotune(three_blocks());
  emulator().set_compile_delay(20);
  std::vector<std::future<void>> running(gpus);
  for (int gpu = 0; gpu < gpus; ++gpu) {
    running[gpu] = std::async(std::launch::async, [&, gpu] {
      const Entered none({});
      const Array x(counting(96, gpu), Device::cuda(gpu));
      kernel[by_block](x, x, 96);
      EXPECT_EQ(x.to_vector<int>(), counting(96, gpu + 1));
    });
  }
  for (std::future<void>& one : running) one.get();
}

TL_KERNEL(reverse, Tensor x, int BLOCK) {
  const auto i = tl::arange(0, BLOCK);
  tl::store(x + i, tl::gather(tl::load(x + i), BLOCK - 1 - i, 0));
}

TEST(Gpus, EachAllowsAKernelItsSharedMemory) {
  constexpr int length = 16384;
  const FreshCache cache;
  for (int gpu = 0; gpu < gpus; ++gpu) {
    const Array x(counting(length), Device::cuda(gpu));
    reverse[1](x, length, "num_warps"_a = 32);
    EXPECT_GT(emulator().counters().last_launch.shared_bytes, 48 << 10);
    EXPECT_EQ(x.to_vector<int>().front(), length - 1);
  }
}

TEST(Gpus, MixedOnesAreRefused) {
  const Entered entered({emulator().create_context_on(2), emulator().create_context_on(3)});
  const Array first(counting(32), Device::cuda(0));
  const Array second(counting(32), Device::cuda(1));
  const Stream stream(second.device());
  const Words both = {"cuda:0", "cuda:1"};
  EXPECT_TRUE(fails_with([&] { add_one[1](first, second, 32, 32); }, both));
  EXPECT_TRUE(fails_with([&] { add_one[1](first, first, 32, 32, "stream"_a = stream); }, both));
  EXPECT_TRUE(fails_with([&] { add_one[1](first, first, 32, 32, "device"_a = second.device()); }, both));
  EXPECT_TRUE(fails_with(
      [&] { add_one[1](raw(first), raw(first), 32, 32, "device"_a = first.device(), "stream"_a = stream); }, both));
  EXPECT_TRUE(
      fails_with([&] { kernels::histogram(first.reinterpret(uint8), Array(int64, {256}, second.device())); }, both));
  const Array x(float32, {4, 32}, first.device()), table(float32, {4096}, first.device());
  const Array grad_x(float32, {4, 32}, first.device()), grad_table(float32, {4096}, second.device());
  EXPECT_TRUE(
      fails_with([&] { kernels::rzlinear_gradients({}, x, table, x, {.x = grad_x, .table = grad_table}); }, both));
  EXPECT_EQ(emulator().counters().launches, 0);
}

TEST(Gpus, CopyToOneAnother) {
  const Entered entered({emulator().create_context_on(2)});
  const int live = emulator().counters().live_allocations;
  {
    const Array first(counting(40), Device::cuda(0));
    const Array last(first, Device::cuda(3));
    add_one[1](last, last, 40, 64);
    first.slice(0, 20).copy_from(last.slice(20, 20));
    EXPECT_EQ(first.slice(0, 20).to_vector<int>(), counting(20, 21));
    EXPECT_EQ(first.slice(20, 20).to_vector<int>(), counting(20, 20));
  }
  EXPECT_EQ(emulator().counters().live_allocations, live);
}

TEST(Gpus, ErrorsLeaveTheCallersContextsAsTheyWere) {
  constexpr int launch_failed = 719;
  for (const Contexts& stack : {Contexts{}, Contexts{emulator().create_context_on(1), emulator().create_context()}}) {
    const Entered entered(stack);
    const Array x(counting(96), Device::cuda(1));
    const auto launch_cold = [&] { add_one.autotune(three_blocks())[by_block](x, x, 96); };
    EXPECT_TRUE(fails_with([&] { add_one[1](x, x, 96, 33); }, {"power of two"}));
    EXPECT_TRUE(fails_with([&] { add_one[1](x, x, 4096, 128); }, {"outside its allocation"}));
    EXPECT_TRUE(fails_with([&] { Array(uint8, {std::int64_t{1} << 40}, x.device()); }, {"out of memory"}));
    emulator().fail_launches(1, launch_failed);
    EXPECT_TRUE(fails_with(launch_cold, {"asked for this launch to fail"}));
    emulator().fail_compiles(3);
    EXPECT_TRUE(fails_with(launch_cold, {"asked for this compile to fail"}));
  }
}

TEST(Gpus, ShareCubinsWithinAnArchitectureAndTuningsWithinAModel) {
  const FreshCache cache;
  const Kernel kernel = add_one.autotune(three_blocks());
  Listener events;
  const auto compiles_and_tunings = [&](int gpu) {
    const Array x(counting(96), Device::cuda(gpu));
    events.clear();
    kernel[by_block](x, x, 96);
    EXPECT_EQ(x.to_vector<int>(), counting(96, 1));
    return std::pair(events.count(Kind::compiled), events.count(Kind::tuned));
  };
  EXPECT_EQ(compiles_and_tunings(0), std::pair(3, 1));
  EXPECT_EQ(compiles_and_tunings(1), std::pair(0, 0));
  EXPECT_EQ(compiles_and_tunings(2), std::pair(0, 1));
  EXPECT_EQ(compiles_and_tunings(3), std::pair(3, 1));
}

TEST(Gpus, AColdKernelTunesWithoutSpoilingAnotherThreadsCapture) {
  const Stream captured(Device::cuda(0));
  for (const int gpu : {0, 1}) {
    const Listener events;
    const Array x(counting(96), Device::cuda(gpu));
    const Stream stream(x.device());
    const int live = emulator().counters().live_allocations;
    emulator().set_capturing(captured.handle(), true);
    std::async(std::launch::async, [&] {
      add_one.autotune(three_blocks())[by_block](x, x, 96, "stream"_a = stream);
      auto mode = cuda::CaptureMode::global;
      emulator_api().cuThreadExchangeStreamCaptureMode(&mode);
      EXPECT_EQ(mode, cuda::CaptureMode::global);
    }).get();
    emulator().set_capturing(captured.handle(), false);
    EXPECT_EQ(events.count(Kind::tuned), 1);
    EXPECT_EQ(emulator().counters().refusals_in_capture, 0);
    EXPECT_EQ(emulator().counters().live_allocations, live);
    EXPECT_EQ(x.to_vector<int>(), counting(96, 1));
  }
}

}  // namespace
}  // namespace tegula::test

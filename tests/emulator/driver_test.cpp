// The emulator refuses what the driver refuses, and obeys its controls.
#include <cstdlib>
#include <future>
#include <thread>

#include "tests/emulator/hand_written.h"

namespace tegula::test {
namespace {

constexpr cuda::Status invalid_value = 1;
constexpr cuda::Status invalid_context = 201;
constexpr cuda::Status no_binary_for_gpu = 209;
constexpr cuda::Status invalid_handle = 400;
constexpr cuda::Status illegal_address = 700;
constexpr cuda::Status capture_unsupported = 900;
constexpr cuda::Status capture_implicit = 906;

[[maybe_unused]] const int two_gpus = setenv("TEGULA_EMULATOR_GPUS", "90,86:Another model", 1);

class Driver : public HandWritten {
 protected:
  static constexpr const char* count_threads = "tl::atomic_add(x, 1, true);";

  cuda::StreamHandle stream_on(int device, unsigned flags = 0) {
    cuda::ContextHandle primary = nullptr;
    cuda::StreamHandle stream = nullptr;
    api.cuDevicePrimaryCtxRetain(&primary, device);
    api.cuCtxPushCurrent(primary);
    api.cuStreamCreate(&stream, flags);
    api.cuCtxPopCurrent(nullptr);
    return stream;
  }

  float milliseconds(cuda::KernelHandle kernel, unsigned programs) {
    cuda::EventHandle start = nullptr;
    cuda::EventHandle end = nullptr;
    float elapsed = 0;
    api.cuEventCreate(&start, 0);
    api.cuEventCreate(&end, 0);
    api.cuEventRecord(start, nullptr);
    launch(kernel, {.programs = programs});
    api.cuEventRecord(end, nullptr);
    EXPECT_EQ(api.cuEventElapsedTime(&elapsed, start, end), cuda::success);
    return elapsed;
  }
};

TEST_F(Driver, AThreadWithNoContextCannotAllocateOrUseTheDefaultStream) {
  const auto kernel = build(count_threads);
  cuda::StreamHandle stream = nullptr;
  api.cuStreamCreate(&stream, 0);
  std::async(std::launch::async, [&] {
    cuda::Address address = 0;
    EXPECT_TRUE(is_error(api.cuMemAlloc(&address, 4), invalid_context, {"no current context"}));
    EXPECT_EQ(launch(kernel), invalid_context);
    EXPECT_EQ(launch(kernel, {.stream = stream}), cuda::success);
  }).get();
  EXPECT_EQ(emulator().counters().last_launch.context, context);
}

TEST_F(Driver, AnEventBelongsToItsContext) {
  cuda::EventHandle event = nullptr;
  api.cuEventCreate(&event, 0);
  api.cuCtxPushCurrent(emulator().create_context());
  EXPECT_TRUE(is_error(api.cuEventRecord(event, nullptr), invalid_handle, {"different contexts"}));
  api.cuCtxPopCurrent(nullptr);
  EXPECT_EQ(api.cuEventRecord(event, nullptr), cuda::success);
}

TEST_F(Driver, ADestroyedStreamIsRefused) {
  cuda::StreamHandle stream = nullptr;
  api.cuStreamCreate(&stream, 0);
  api.cuStreamDestroy(stream);
  EXPECT_EQ(api.cuStreamSynchronize(stream), invalid_handle);
}

TEST_F(Driver, MemoryStartsAsGarbageAndIsCounted) {
  cuda::Address address = 0;
  ASSERT_EQ(api.cuMemAlloc(&address, 4), cuda::success);
  EXPECT_EQ(address % 256, 0);
  EXPECT_EQ(emulator().counters().live_allocations, 2);
  EXPECT_EQ(api.cuMemcpyAsync(memory, address, 8, nullptr), illegal_address);
  EXPECT_EQ(api.cuMemcpyAsync(memory, address, 4, nullptr), cuda::success);
  EXPECT_NE(read_memory()[0], 0);
  EXPECT_EQ(api.cuMemFree(address), cuda::success);
  EXPECT_EQ(api.cuMemFree(address), invalid_value);
  EXPECT_EQ(api.cuMemAlloc(&address, emulator::memory_bytes), cuda::out_of_memory);
  EXPECT_EQ(emulator().counters().live_allocations, 1);
}

TEST_F(Driver, ALaunchBeyondTheLimitsIsRefused) {
  const auto kernel = build(count_threads);
  void* parameters[] = {&memory};
  EXPECT_TRUE(is_error(api.cuLaunchKernel(kernel, 1, 65536, 1, 32, 1, 1, 0, nullptr, parameters, nullptr),
                       invalid_value, {"1 x 65536 x 1"}));
  EXPECT_TRUE(is_error(launch(kernel, {.programs = 0}), invalid_value, {"grid"}));
  EXPECT_TRUE(is_error(launch(kernel, {.threads = 2048}), invalid_value, {"2048 threads is not"}));
  EXPECT_TRUE(is_error(launch(kernel, {.threads = 256}), invalid_value, {"launch bounds"}));
  EXPECT_EQ(emulator().counters().launches, 0);
}

TEST_F(Driver, SharedMemoryOver48KbNeedsTheAttribute) {
  const auto kernel = build(count_threads);
  const auto attribute = cuda::KernelAttribute::max_dynamic_shared_bytes;
  EXPECT_EQ(launch(kernel, {.shared_bytes = 48 * 1024}), cuda::success);
  EXPECT_TRUE(is_error(launch(kernel, {.shared_bytes = 48 * 1024 + 1}), invalid_value, {"shared memory"}));
  EXPECT_EQ(api.cuKernelSetAttribute(attribute, 227 * 1024 + 1, kernel, 0), invalid_value);
  EXPECT_EQ(api.cuKernelSetAttribute(attribute, 227 * 1024, kernel, 0), cuda::success);
  EXPECT_EQ(launch(kernel, {.shared_bytes = 227 * 1024}), cuda::success);
}

TEST_F(Driver, ElapsedTimeCountsWork) {
  const auto kernel = build(count_threads);
  const float one = milliseconds(kernel, 1);
  EXPECT_GT(one, 0);
  EXPECT_FLOAT_EQ(milliseconds(kernel, 3), 3 * one);
}

TEST_F(Driver, ACaptureAllowsLaunchesOnly) {
  cuda::StreamHandle stream = nullptr;
  cuda::EventHandle event = nullptr;
  cuda::Address address = 0;
  int capturing = 0;
  api.cuStreamCreate(&stream, 0);
  api.cuEventCreate(&event, 0);
  emulator().set_capturing(stream, true);
  const auto kernel = build(count_threads);

  EXPECT_EQ(api.cuStreamIsCapturing(stream, &capturing), cuda::success);
  EXPECT_EQ(capturing, 1);
  EXPECT_EQ(launch(kernel, {.stream = stream}), cuda::success);
  EXPECT_EQ(launch(kernel), capture_implicit);
  EXPECT_EQ(api.cuStreamSynchronize(stream), capture_unsupported);
  EXPECT_EQ(api.cuCtxSynchronize(), capture_unsupported);
  EXPECT_EQ(api.cuMemAlloc(&address, 4), capture_unsupported);
  EXPECT_EQ(api.cuEventRecord(event, stream), capture_unsupported);

  emulator().set_capturing(stream, false);
  EXPECT_EQ(api.cuStreamSynchronize(stream), cuda::success);
  EXPECT_EQ(emulator().counters().synchronizations, 1);
}

TEST_F(Driver, AThreadsModeExcusesItFromACaptureButNotOnTheCapturedStream) {
  constexpr unsigned non_blocking = 1;
  const cuda::StreamHandle captured = stream_on(0, non_blocking);
  const cuda::StreamHandle other = stream_on(0);
  const auto expect_in = [&](cuda::CaptureMode mode, cuda::Status expected) {
    cuda::Address address = 0;
    api.cuCtxPushCurrent(context);
    api.cuThreadExchangeStreamCaptureMode(&mode);
    EXPECT_EQ(api.cuMemAlloc(&address, 4), expected);
    EXPECT_EQ(api.cuMemFree(address), expected);
    EXPECT_EQ(api.cuStreamSynchronize(other), expected);
    EXPECT_EQ(api.cuStreamSynchronize(nullptr), expected);
    EXPECT_EQ(api.cuStreamSynchronize(captured), capture_unsupported);
    EXPECT_EQ(api.cuCtxSynchronize(), capture_unsupported);
    api.cuThreadExchangeStreamCaptureMode(&mode);
    api.cuCtxPopCurrent(nullptr);
  };
  emulator().set_capturing(captured, true);
  expect_in(cuda::CaptureMode::relaxed, cuda::success);
  EXPECT_EQ(emulator().counters().refusals_in_capture, 2);
  expect_in(cuda::CaptureMode::thread_local_, capture_unsupported);
  std::thread(expect_in, cuda::CaptureMode::global, capture_unsupported).join();
  std::thread(expect_in, cuda::CaptureMode::thread_local_, cuda::success).join();
}

TEST_F(Driver, MemoryCubinsAndAttributesServeOneGpu) {
  const cuda::StreamHandle second = stream_on(1);
  const auto kernel = build(count_threads);
  EXPECT_TRUE(is_error(launch(kernel, {.stream = second}), illegal_address, {"on this GPU"}));
  EXPECT_EQ(api.cuMemsetD8Async(memory, 0, 4, second), illegal_address);

  emulator().set_count_only(true);
  const auto for_sm80 = build(count_threads, {}, "--gpu-architecture=sm_80");
  EXPECT_TRUE(is_error(launch(for_sm80), no_binary_for_gpu, {"sm_80", "sm_90"}));
  EXPECT_EQ(launch(for_sm80, {.stream = second}), cuda::success);
  EXPECT_EQ(emulator().counters().last_launch.device, 1);

  const auto attribute = cuda::KernelAttribute::max_dynamic_shared_bytes;
  EXPECT_EQ(api.cuKernelSetAttribute(attribute, 100 * 1024, kernel, 0), cuda::success);
  EXPECT_EQ(launch(kernel, {.shared_bytes = 99 * 1024, .stream = second}), invalid_value);
  EXPECT_EQ(api.cuKernelSetAttribute(attribute, 100 * 1024, kernel, 1), invalid_value);
  EXPECT_EQ(api.cuKernelSetAttribute(attribute, 99 * 1024, kernel, 1), cuda::success);
  EXPECT_EQ(launch(kernel, {.shared_bytes = 99 * 1024, .stream = second}), cuda::success);
}

TEST_F(Driver, LaunchesFailOrOnlyCountWhenAsked) {
  const auto kernel = build(count_threads);
  emulator().fail_launches(1, cuda::launch_out_of_resources);
  EXPECT_EQ(launch(kernel), cuda::launch_out_of_resources);
  EXPECT_EQ(launch(kernel), cuda::success);
  emulator().set_count_only(true);
  EXPECT_EQ(launch(kernel), cuda::success);
  EXPECT_EQ(emulator().counters().launches, 2);
  EXPECT_EQ(read_memory()[0], 64);
}

TEST_F(Driver, ACompileThatFailsLeavesALog) {
  EXPECT_TRUE(fails_with([&] { build("tl::no_such_function();"); }, {"body.cpp:1", "no_such_function"}));
  emulator().fail_compiles(1);
  EXPECT_TRUE(fails_with([&] { build(count_threads); }, {"asked for this compile to fail"}));
  EXPECT_NO_THROW(build(count_threads));
}

TEST_F(Driver, CompilesOverlap) {
  emulator().set_compile_delay(300);
  auto other = std::async(std::launch::async, [&] { build(count_threads); });
  build(count_threads);
  other.get();
  EXPECT_EQ(emulator().counters().compiles, 2);
  EXPECT_EQ(emulator().counters().peak_concurrent_compiles, 2);
}

}  // namespace
}  // namespace tegula::test

// Tegula beside the real CUDA runtime: its streams, its graphs and its threads' contexts.
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <gmock/gmock.h>

#include <atomic>
#include <chrono>
#include <future>
#include <thread>

#include "tests/runtime/common.h"

namespace tegula::test {
namespace {

using testing::Each;
using testing::ElementsAre;

void check(cudaError_t status, Location at = Location::current()) {
  if (status != cudaSuccess) throw Error("line " + std::to_string(at.line) + ": " + cudaGetErrorString(status));
}

using OwnedStream = std::unique_ptr<CUstream_st, cudaError_t (*)(cudaStream_t)>;

OwnedStream make_stream(unsigned flags = cudaStreamNonBlocking) {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, flags));
  return {stream, cudaStreamDestroy};
}

/// What some work puts on a stream, captured in the strictest mode.
class Graph {
 public:
  Graph(cudaStream_t stream, const std::function<void()>& work) : stream_(stream) {
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    try {
      work();
    } catch (const std::exception& error) {
      ADD_FAILURE() << error.what();  // and end the capture, which would fail every later test
    }
    check(cudaStreamEndCapture(stream, &graph_));
    check(cudaGraphInstantiate(&executable_, graph_, 0));
  }
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph() {
    cudaGraphExecDestroy(executable_);
    cudaGraphDestroy(graph_);
  }

  std::vector<cudaGraphNodeType> nodes() const {
    std::size_t count = 0;
    check(cudaGraphGetNodes(graph_, nullptr, &count));
    std::vector<cudaGraphNode_t> all(count);
    if (count > 0) check(cudaGraphGetNodes(graph_, all.data(), &count));
    std::vector<cudaGraphNodeType> types(count);
    for (std::size_t i = 0; i < count; ++i) check(cudaGraphNodeGetType(all[i], &types[i]));
    return types;
  }

  void replay() const {
    check(cudaGraphLaunch(executable_, stream_));
    check(cudaStreamSynchronize(stream_));
  }

 private:
  cudaStream_t stream_;
  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t executable_ = nullptr;
};

/// Counts its launches in each of n integers, and notes its BLOCK in one more.
TL_KERNEL(count_launches, Tensor counts, Tensor n, int BLOCK) {
  const auto i = tl::program_id(0) * BLOCK + tl::arange(0, BLOCK);
  tl::store(counts + i, tl::load(counts + i, i < n) + 1, i < n);
  TL_IF (tl::program_id(0) == 0) {
    tl::store(counts + n, BLOCK);
  }
}

constexpr int n = 1 << 20;
/// The first config has a program for each element, so it is sure to lose.
constexpr int first_block = 1;
constexpr int best_block = 1024;

/// A cold tuned kernel, and zeros from cudaMalloc for it to count in.
class Counter {
 public:
  Counter() {
    check(cudaMalloc(&memory_, bytes));
    clear(cudaStreamLegacy);
    check(cudaDeviceSynchronize());
  }
  Counter(const Counter&) = delete;
  Counter& operator=(const Counter&) = delete;
  ~Counter() { cudaFree(memory_); }

  void clear(cudaStream_t stream) const { check(cudaMemsetAsync(memory_, 0, bytes, stream)); }
  void launch(cudaStream_t stream) const { kernel_[by_block](view(), n, "stream"_a = stream); }
  void warm_up(cudaStream_t stream) const { kernel_[by_block].warm_up(view(), n, "stream"_a = stream); }

  /// Waits for that stream alone.
  void expect(int launches, int block, cudaStream_t stream, Location at = Location::current()) const {
    const testing::ScopedTrace trace(at.file, at.line, "from here");
    std::vector<int> host(n + 1);
    check(cudaMemcpyAsync(host.data(), memory_, bytes, cudaMemcpyDeviceToHost, stream));
    check(cudaStreamSynchronize(stream));
    EXPECT_EQ(std::count(host.begin(), host.end() - 1, launches), n) << "the first count is " << host[0];
    EXPECT_EQ(host.back(), block);
  }

 private:
  static constexpr std::size_t bytes = (n + 1) * sizeof(int);

  View view() const { return {static_cast<int*>(memory_), n + 1, Device::cuda(0)}; }

  Kernel kernel_ =
      count_launches.autotune({.configs = {{"BLOCK"_a = first_block}, {"BLOCK"_a = best_block}}, .key = {"n"}});
  void* memory_ = nullptr;
};

class CudaRuntime : public testing::Test {
 protected:
  void SetUp() override {
    if (backend() != Backend::gpu) GTEST_SKIP() << "only on a GPU";
    check(cudaSetDevice(0));
    on_event([this](const Event& event) {
      compiles += event.kind == Event::Kind::compiled;
      tunings += event.kind == Event::Kind::tuned;
    });
  }
  void TearDown() override { on_event({}); }

  std::atomic<int> compiles = 0;
  std::atomic<int> tunings = 0;
};

TEST_F(CudaRuntime, AFirstCallDuringCaptureRecordsOneLaunchAndALaterCallStillTunes) {
  const OwnedStream blocking = make_stream(cudaStreamDefault), non_blocking = make_stream();
  for (cudaStream_t stream : {non_blocking.get(), blocking.get(), cudaStreamPerThread}) {
    tunings = 0;
    const Counter counter;
    const Graph graph(stream, [&] { counter.launch(stream); });
    EXPECT_THAT(graph.nodes(), ElementsAre(cudaGraphNodeTypeKernel));
    EXPECT_EQ(tunings, 0);
    counter.expect(0, 0, stream);
    graph.replay();
    counter.expect(1, first_block, stream);

    counter.launch(stream);
    EXPECT_EQ(tunings, 1);
    counter.expect(2, best_block, stream);
    graph.replay();
    counter.expect(3, first_block, stream);
  }
}

TEST_F(CudaRuntime, ACaptureAfterAWarmUpRecordsTheWinner) {
  const OwnedStream stream = make_stream();
  const Counter counter;
  counter.warm_up(stream.get());
  EXPECT_EQ(tunings, 1);
  counter.expect(0, 0, stream.get());

  const Graph graph(stream.get(), [&] { counter.launch(stream.get()); });
  EXPECT_THAT(graph.nodes(), ElementsAre(cudaGraphNodeTypeKernel));
  graph.replay();
  graph.replay();
  counter.expect(2, best_block, stream.get());
}

Array filled(float value, const Shape& shape) {
  Array array(float32, shape);
  array.copy_from(View(std::vector(array.size(), value)));
  return array;
}

TEST_F(CudaRuntime, TheShippedKernelsAreCapturedAfterAWarmUp) {
  // These are large enough for each kernel to have configs to choose among.
  const Array bytes(counting<std::uint8_t>(256 * 140000)), counts(int64, {256});
  const std::vector<std::uint8_t> pixels = {1, 1, 0, 2,  //
                                            0, 0, 1, 2};
  const Array mask(View(pixels).reshape({2, 4})), labels(int32, {2, 4}), sizes(int32, {2, 4});
  const Array cleaned(uint8, {2, 4});
  const Array row(std::vector<std::uint8_t>(80, 1)), row_labels(int32, {80}), row_sizes(int32, {80});
  const Array x = filled(1, {64, 64}), table = filled(0.5, {4096}), y(float32, {64, 128});
  const Array qk = filled(0.25, {1, 1, 200, 128}), v = filled(4, {1, 1, 200, 128}), out(float32, {1, 200, 1, 128});

  const OwnedStream stream = make_stream();
  const auto zeros = [](std::size_t size) { return Array::zeros(uint8, {static_cast<std::int64_t>(size)}); };
  const Array for_histogram = zeros(kernels::histogram_workspace_bytes(bytes));
  const Array for_components = zeros(kernels::connected_components_workspace_bytes(mask));
  const Array for_cleaning = zeros(kernels::fill_holes_workspace_bytes(mask));
  const Array for_attention = zeros(kernels::sol_attention_workspace_bytes(qk));
  const auto launches = [&] {
    kernels::histogram(bytes, counts, {stream.get(), for_histogram});
    kernels::connected_components(mask, labels, sizes, {stream.get(), for_components});
    kernels::connected_components(row.reshape({1, 80}), row_labels, row_sizes, {stream.get()});
    kernels::fill_holes(mask, cleaned, 3, {stream.get(), for_cleaning});
    kernels::remove_specks(cleaned, cleaned, 2, {stream.get(), for_cleaning});
    kernels::rzlinear({.tf32 = true}, x, table, std::nullopt, y, {stream.get()});
    kernels::sol_attention({}, qk, qk, v, out, {stream.get(), for_attention});
  };
  warm_up(launches);
  check(cudaStreamSynchronize(stream.get()));
  EXPECT_GE(tunings, 4);

  compiles = 0;
  const Graph graph(stream.get(), launches);
  EXPECT_EQ(compiles, 0);
  for (int replay = 0; replay < 2; ++replay) {
    for (const Array& result : {counts, labels, sizes, row_sizes, cleaned, y, out}) {
      check(cudaMemsetAsync(result.data(), 0xFF, result.bytes(), stream.get()));
    }
    graph.replay();
    EXPECT_THAT(counts.to_vector<std::int64_t>(), Each(140000));
    EXPECT_THAT(labels.to_vector<int>(), ElementsAre(1, 1, 0, 4, 0, 0, 1, 4));
    EXPECT_THAT(sizes.to_vector<int>(), ElementsAre(3, 3, 0, 2, 0, 0, 3, 2));
    EXPECT_THAT(row_sizes.to_vector<int>(), Each(80));
    EXPECT_THAT(cleaned.to_vector<std::uint8_t>(), ElementsAre(1, 1, 1, 0, 1, 1, 1, 0));
    EXPECT_THAT(y.to_vector<float>(), Each(64 * 0.5F));
    EXPECT_THAT(out.to_vector<float>(), Each(testing::FloatNear(4, 0x1p-5)));  // a mean of fours, with bf16's error
  }
}

TEST_F(CudaRuntime, ALaunchTakesItsTurnOnEachKindOfStream) {
  const OwnedStream non_blocking = make_stream();
  const cudaHostFn_t dawdle = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(50)); };
  for (cudaStream_t stream : {cudaStreamPerThread, cudaStreamLegacy, non_blocking.get()}) {
    const Counter counter;
    for (const char* state : {"cold", "warm"}) {
      SCOPED_TRACE(state);
      // A launch that did not wait its turn would be wiped out.
      check(cudaLaunchHostFunc(stream, dawdle, nullptr));
      counter.clear(stream);
      counter.launch(stream);
      counter.expect(1, best_block, stream);
    }
  }
}

/// The thread's GPU, as the runtime sees it, and its context, as the driver does.
std::pair<int, void*> whereabouts() {
  static const auto get_context =
      reinterpret_cast<int (*)(void**)>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuCtxGetCurrent"));
  std::pair<int, void*> now;
  check(cudaGetDevice(&now.first));
  EXPECT_EQ(get_context(&now.second), 0);
  return now;
}

TEST_F(CudaRuntime, ALaunchFromAFreshThreadLeavesItsDeviceAndContextAsTheyWere) {
  const OwnedStream non_blocking = make_stream();
  for (const Device chosen : Device::all()) {  // the CPU stands for a thread that has chosen none
    for (cudaStream_t stream : {cudaStreamLegacy, non_blocking.get()}) {
      const Counter counter;
      std::async(std::launch::async, [&] {
        if (!chosen.is_cpu()) check(cudaSetDevice(chosen.index()));
        const auto before = whereabouts();
        for (const char* state : {"cold", "warm"}) {
          counter.launch(stream);
          EXPECT_EQ(whereabouts(), before) << state;
        }
      }).get();
      counter.expect(2, best_block, stream);
    }
  }
}

TEST_F(CudaRuntime, OneThreadTunesWhileAnotherCaptures) {
  for (const unsigned flags : {cudaStreamNonBlocking, cudaStreamDefault}) {
    const OwnedStream capturing = make_stream(flags), tuning = make_stream(flags);
    const Counter captured, tuned;
    captured.warm_up(capturing.get());
    tunings = 0;

    const Graph graph(capturing.get(), [&] {
      captured.launch(capturing.get());
      std::async(std::launch::async, [&] { tuned.launch(tuning.get()); }).get();
      captured.launch(capturing.get());
    });
    EXPECT_EQ(tunings, 1);
    tuned.expect(1, best_block, tuning.get());
    EXPECT_THAT(graph.nodes(), ElementsAre(cudaGraphNodeTypeKernel, cudaGraphNodeTypeKernel));
    graph.replay();
    captured.expect(2, best_block, capturing.get());
  }
}

}  // namespace
}  // namespace tegula::test

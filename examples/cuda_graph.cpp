// Tegula within a program that uses the CUDA runtime: its memory, its stream, and a tuned kernel in a graph.
#include <cuda_runtime_api.h>
#include <tegula/tegula.h>

#include <iostream>
#include <numeric>

namespace tl = tegula::language;
using namespace tegula::literals;
using tl::Tensor;

TL_KERNEL(accumulate, Tensor x, Tensor sums, Tensor n, int BLOCK) {
  auto i = tl::program_id(0) * BLOCK + tl::arange(0, BLOCK);
  tl::store(sums + i, tl::load(sums + i, i < n) + tl::load(x + i, i < n), i < n);
}

static void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

static int* allocate(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes));
  return static_cast<int*>(memory);
}

int main() try {
  constexpr int n = 1'000'000;
  constexpr std::size_t bytes = n * sizeof(int);
  constexpr int replays = 5;
  const tegula::Device gpu = tegula::Device::cuda(0);
  check(cudaSetDevice(gpu.index()));
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));

  std::vector<int> host(n);
  std::iota(host.begin(), host.end(), 0);
  int* const x = allocate(bytes);
  int* const sums = allocate(bytes);
  check(cudaMemcpyAsync(x, host.data(), bytes, cudaMemcpyHostToDevice, stream));
  check(cudaMemsetAsync(sums, 0, bytes, stream));

  // A raw pointer will do for x. The kernel both reads and writes the sums, so tuning needs their length to restore
  // them.
  const tegula::View sums_view(sums, n, gpu);
  const auto tuned = accumulate.autotune(
      {.configs = {{"BLOCK"_a = 128}, {"BLOCK"_a = 1024}, {"BLOCK"_a = 4096, "num_warps"_a = 8}}, .key = {"n"}});
  const auto grid = [](const tegula::Arguments& a) { return tl::cdiv(a["n"], a["BLOCK"]); };

  // Nothing can be timed during a capture, so tune first. A warm-up leaves the data as it was.
  tuned[grid].warm_up(x, sums_view, n, "stream"_a = stream);

  cudaGraph_t graph = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  const tegula::Config& chosen = tuned[grid](x, sums_view, n, "stream"_a = stream);
  check(cudaStreamEndCapture(stream, &graph));

  cudaGraphExec_t executable = nullptr;
  check(cudaGraphInstantiate(&executable, graph, 0));
  for (int replay = 0; replay < replays; ++replay) check(cudaGraphLaunch(executable, stream));
  check(cudaMemcpyAsync(host.data(), sums, bytes, cudaMemcpyDeviceToHost, stream));
  check(cudaStreamSynchronize(stream));

  check(cudaGraphExecDestroy(executable));
  check(cudaGraphDestroy(graph));
  check(cudaFree(sums));
  check(cudaFree(x));
  check(cudaStreamDestroy(stream));

  int wrong = 0;
  for (int i = 0; i < n; ++i) wrong += host[i] != replays * i;
  std::cout << "wrong elements: " << wrong << "\nafter " << replays << " replays with " << to_string(chosen) << '\n';
  return wrong != 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

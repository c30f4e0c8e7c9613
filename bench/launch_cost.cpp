// What Tegula adds to a launch: the host's time for one through it, and for cuLaunchKernel on the same cubin.
#include <tegula/tegula.h>

#include <bit>
#include <cstdio>

#include "bare_driver.h"
#include "kernels.h"
#include "measuring.h"

namespace bench {
namespace {

using namespace tegula::literals;

constexpr int n = 1024;
constexpr float alpha = 2;

struct Options {
  int rounds;
  /// The launches between two waits. The driver's queue holds about a thousand, and a launch blocks once it is full.
  int batch;
};

/// How the driver is asked to run axpy.
struct BareLaunch {
  int block;
  int warps;
  tegula::Stream stream{};
  /// Whether the thread has a current context when it calls Tegula. The driver needs one, so Tegula must enter it.
  bool in_context = true;
};

class Comparison {
 public:
  explicit Comparison(Options options) : options_(options) {}

  /// Prints a row. `launch` must run axpy over the arrays just as `same` says.
  template <class Launch>
  void measure(const char* name, const BareLaunch& same, const Launch& launch) const {
    const std::string cubin = axpy.emit({.as = tegula::Stage::cubin, .architecture = gpu.properties().architecture}, x,
                                        y, out, alpha, n, same.block, "num_warps"_a = same.warps);
    void* const function = bare::load_function(cubin, "axpy_kernel");
    const auto launch_bare = [&, launch_kernel = bare::Launch("cuLaunchKernel")] {
      void* pointers[] = {x.data(), y.data(), out.data()};
      float factor = alpha;
      int length = n;
      void* parameters[] = {&pointers[0], &pointers[1], &pointers[2], &factor, &length};
      launch_kernel(function, n / same.block, 1, 1, 32 * same.warps, 1, 1, 0, same.stream.handle(), parameters,
                    nullptr);
    };
    check(name, launch_bare);
    check(name, launch);

    std::vector<double> bare_times, times;
    for (int turn = 0; turn < 2 * options_.rounds; ++turn) {
      if (turn % 4 == 0 || turn % 4 == 3) {  // each side goes first in every other round
        bare_times.push_back(time_batch(launch_bare));
      } else {
        if (!same.in_context) bare::leave_context();
        times.push_back(time_batch(launch));
        if (!same.in_context) bare::enter_context();
      }
    }
    std::printf("%-42s%10.3f%10.3f%10.3f\n", name, median(bare_times), median(times),
                median(times) - median(bare_times));
  }

  const tegula::Device gpu = tegula::Device::cuda(0);
  const tegula::Array x{std::vector<float>(n, 3), gpu};
  const tegula::Array y{std::vector<float>(n, 1), gpu};
  const tegula::Array out{tegula::float32, {n}, gpu};

 private:
  void check(const std::string& name, const std::function<void()>& launch) const {
    out.copy_from(y);
    launch();
    if (out.to_vector<float>() != std::vector<float>(n, 7)) throw std::runtime_error(name + ": the result is wrong");
  }

  /// In microseconds a launch, without the wait at the end.
  template <class Launch>
  double time_batch(const Launch& launch) const {
    const double start = milliseconds_now();
    for (int i = 0; i < options_.batch; ++i) launch();
    const double elapsed = milliseconds_now() - start;
    gpu.synchronize();
    return 1e3 * elapsed / options_.batch;
  }

  Options options_;
};

void run(Options options) {
  bare::start_driver();
  bare::enter_context();
  const Comparison c(options);
  const tegula::View x = c.x, y = c.y, out = c.out;
  const tegula::Stream stream(c.gpu);
  const auto grid = [](const tegula::Arguments& a) { return tl::cdiv(a["n"], a["BLOCK"]); };
  std::printf("%s: microseconds a launch, the medians of %d batches of %d\n", c.gpu.properties().name.c_str(),
              options.rounds, options.batch);
  std::printf("%-42s%10s%10s%10s\n", "", "bare", "Tegula", "added");

  const auto with_views = [&] { axpy[1](x, y, out, alpha, n, "BLOCK"_a = n); };
  c.measure("views", {n, 4}, with_views);
  c.measure("views, on a thread with no context", {.block = n, .warps = 4, .in_context = false}, with_views);

  const auto raw = [](const tegula::View& view) { return static_cast<float*>(view.data()); };
  c.measure("raw pointers and a stream", {n, 4, stream},
            [&] { axpy[1](raw(x), raw(y), raw(out), alpha, n, "BLOCK"_a = n, "stream"_a = stream); });

  const auto tuned = axpy.autotune({.configs = {{"BLOCK"_a = 256}, {"BLOCK"_a = 1024}}, .key = {"n"}});
  const auto with_tuning = [&]() -> auto& { return tuned[grid](x, y, out, alpha, n, "stream"_a = stream); };
  c.measure("tuned, with a grid function", {with_tuning()["BLOCK"].as<int>(), 4, stream}, with_tuning);

  const auto whole = [](const tegula::Arguments& a) { return std::bit_ceil(a["n"].value().as<unsigned>()); };
  const auto bucketed = axpy.heuristics({{"BLOCK", whole}})
                            .autotune({.configs = {{"num_warps"_a = 4}, {"num_warps"_a = 8}}, .bucketed = {"n"}});
  const auto with_buckets = [&]() -> auto& { return bucketed[grid](x, y, out, alpha, n, "stream"_a = stream); };
  c.measure("tuned, with a bucketed key and a heuristic", {n, with_buckets()["num_warps"].as<int>(), stream},
            with_buckets);
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
  bench::Words words(argc, argv);
  const bench::Options options{words.take_count("--rounds", 500), words.take_count("--batch", 200)};
  words.expect_no_more("launch_cost [--rounds N] [--batch N]");
  bench::start_cold();
  unsetenv("TEGULA_DEVICE");
  bench::run(options);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

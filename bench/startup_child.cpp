#include "startup_child.h"

#include <tegula/tegula.h>

#include <atomic>
#include <cstdio>

#include "bare_driver.h"
#include "examples/matmul.h"
#include "measuring.h"

namespace bench {
namespace {

using tegula::Array;
using tegula::Float16;

constexpr std::string_view triton_source =
#include "triton_kernels.inc"
    ;

std::vector<std::pair<double, const char*>> phases;

void reach(const char* phase) { phases.emplace_back(milliseconds_now(), phase); }

void create_context() {
  bare::start_driver();
  reach("driver");
  bare::enter_context();
  reach("context");
}

/// Ones and zeros, so that every sum is exact until it is rounded to fp16.
Array pattern(std::int64_t size, int period, tegula::Device device) {
  std::vector<Float16> host(size * size, Float16(1));
  const Float16 zero(0);
  for (std::size_t i = 0; i < host.size(); i += period) host[i] = zero;
  return Array(tegula::View(host).reshape({size, size}), device);
}

void multiply_from_source(const Array& a, const Array& b, const Array& c, int size) {
  const tegula::Kernel matmul = tegula::load_source(triton_source, "matmul");
  reach("source read");
  const auto tiles = [](const tegula::Arguments& chosen) {
    return examples::tl::cdiv(chosen["M"], chosen["BM"]) * examples::tl::cdiv(chosen["N"], chosen["BN"]);
  };
  matmul[tiles](a, b, c, size, size, size);
}

void get_product(bool from_source, int size) {
  constexpr int period_a = 3, period_b = 5;
  tegula::Device::cuda(0);
  reach("driver");
  const tegula::Device device = tegula::Device::automatic();
  if (device.is_cpu()) throw std::runtime_error("the automatic device is the CPU: is NVRTC installed?");
  reach("NVRTC or bundle opened");
  device.synchronize();
  reach("context");
  const Array a = pattern(size, period_a, device), b = pattern(size, period_b, device);
  const Array c(tegula::float16, {size, size}, device);
  reach("arrays");
  from_source ? multiply_from_source(a, b, c, size) : void(examples::multiply(a, b, c));
  reach("first launch");

  const std::int64_t last = size - 1;
  int expected = 0;
  for (std::int64_t k = 0; k < size; ++k) expected += (last * size + k) % period_a && (k * size + last) % period_b;
  if (float{c.to_vector<Float16>().back()} != float{Float16(expected)})
    throw std::runtime_error("the product is wrong");
  reach("result");
}

void get_product_warm(bool from_source, int size) {
  static std::atomic<bool> was_cold = false;
  tegula::on_event([](const tegula::Event& event) {
    if (event.kind == tegula::Event::Kind::compiling || event.kind == tegula::Event::Kind::tuning) was_cold = true;
  });
  get_product(from_source, size);
  if (was_cold) throw std::runtime_error("a process that should have been warm compiled or tuned");
}

}  // namespace

void run_child(std::string_view task, int size, const char* bundle) {
  reach("main");
  if (task == "context") {
    create_context();
  } else if (task == "warm") {
    for (const bool from_source : {false, true}) get_product(from_source, size);
    tegula::save_bundle(bundle);
  } else {
    get_product_warm(task == "triton", size);
  }
  for (const auto& [time, name] : phases) std::printf("%.3f %s\n", time, name);
}

}  // namespace bench

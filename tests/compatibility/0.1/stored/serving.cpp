// The stored bundle still serves the launches that it was made for, with compiling forbidden. Its cubins are for an
// H100. With --backend=emulator, which cannot load them, this checks only that each launch finds what it needs.
// Its tuning result was written on the emulator, under an H100's name, so the times in it mean nothing.
#include <tegula/tegula.h>

#include <iostream>

#include "check.h"

namespace tl = tegula::language;
using namespace tegula::literals;
using tegula::Array;
using tl::Tensor;

TL_KERNEL(tall, Tensor out) { tl::store(out + tl::program_id(1), tl::program_id(1)); }

tegula::Kernel from_source(const char* name) { return tegula::load_source(read_file(stored("kernels.py")), name); }

/// Tuned, and with a plan of version 1.
void launch_scale(int n) {
  const Array x(std::vector(n, 2.0F));
  from_source("scale")[n](x, n, 1.5);
  CHECK(x.to_vector<float>() == std::vector(n, 3.0F));
}

/// With a sliced plan.
void launch_tall(int n) {
  const Array out(tl::int32, {n});
  tall.do_not_specialize({"out"})[{1, n}](out);
  CHECK(out.to_vector<int>().back() == n - 1);
}

/// With a plan of version 2, which has tensor maps.
void launch_product(int depth) {
  const Array ones(std::vector(64 * depth, tegula::Float16(1))), out(tl::float32, {64, 64});
  from_source("product")[1](ones, ones, out, depth, "num_copy_warps"_a = 4);
  CHECK(out.to_vector<float>() == std::vector(64 * 64, static_cast<float>(depth)));
}

bool is_emulated = false;

/// The events of a launch.
std::string events_of(void (*launch)(int), int size) {
  static std::string heard;
  heard.clear();
  tegula::on_event([](const tegula::Event& event) {
    if (event.kind == tegula::Event::Kind::loaded) heard += "loaded " + event.kernel + ";";
    if (event.kind == tegula::Event::Kind::recalled) heard += "recalled " + event.trials.at(1).config + ";";
  });
  try {
    launch(size);
  } catch (const tegula::Error& error) {
    check(is_emulated, error.what());
  }
  return heard;
}

int main(int, char** arguments) {
  is_emulated = arguments[1] == std::string_view("--backend=emulator");
  tegula::load_bundle(stored("kernels.bundle"));
  tegula::allow_compiling(false);
  const tegula::DeviceProperties& gpu = tegula::Device::all().back().properties();
  if (!is_emulated && gpu.architecture != 90) {
    std::cout << "Skipped: there is no GPU of sm_90\n";
    return 77;
  }
  const std::string tuned = events_of(launch_scale, 1024);
  CHECK(holds(tuned, "loaded scale;"));
  if (gpu.name == "NVIDIA H100 80GB HBM3") check(holds(tuned, "recalled BLOCK=128, num_warps=4, num_stages=3;"), tuned);
  CHECK(holds(events_of(launch_scale, 1000), "loaded scale;"));
  CHECK(events_of(launch_tall, 70000) == "loaded tall;");
  CHECK(events_of(launch_product, 256) == "loaded product;");
  REFUSED("num_warps=8", tall[1](Array(tl::int32, {1}), "num_warps"_a = 8));
}

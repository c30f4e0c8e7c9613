// Also opens the stored bundle, from which stored/serving.cpp launches.
#include <tegula/bundle.h>

#include "check.h"

void check_holds(const std::vector<tegula::StoredKernel>& kernels, std::string_view expected) {
  std::string held;
  for (const tegula::StoredKernel& kernel : kernels) {
    held += kernel.name + " " + std::to_string(kernel.variants) + " " + std::to_string(kernel.tunings) + ";";
  }
  check(held == expected, held);
}

int main() {
  const std::string bytes = read_file(stored("kernels.bundle"));
  check_holds(tegula::load_bundle(stored("kernels.bundle")), "product 2 0;scale 4 1;tall 1 0;");
  check_holds(tegula::load_bundle(std::as_bytes(std::span(bytes))), "product 2 0;scale 4 1;tall 1 0;");
  REFUSED("", tegula::load_bundle(std::as_bytes(std::span(bytes)).first(100)));

  // This kernel's one variant is unspecialised already, so packing it needs no NVRTC.
  use_stored_cache();
  const std::string path = new_folder() + "/tall.bundle";
  check_holds(tegula::save_bundle(path, tegula::BundleOptions{.kernels = {"tall"}}), "tall 1 0;");
  check_holds(tegula::load_bundle(path), "tall 1 0;");
  tegula::clear_cache();
  REFUSED("", tegula::save_bundle(path));
  tegula::allow_compiling(false);
}

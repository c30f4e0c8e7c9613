#pragma once

#include <gmock/gmock.h>
#include <tegula/bundle.h>

#include "dsl/support/digest.h"
#include "dsl/support/format.h"
#include "runtime/store/cache.h"
#include "runtime/store/format.h"
#include "tests/store/scratch.h"
#include "tests/support/backend.h"
#include "tests/support/errors.h"

namespace tegula::test {

using namespace store;
using enum codegen::Specialization;

/// Its identity is its name.
inline StoredVariant variant(const std::string& kernel, std::string cubin) {
  return {kernel, kernel, "x: *fp32, n: int32", 90, {multiple_of_16, none}, {"symbol", 128}, std::move(cubin)};
}

inline StoredTuning tuning(const std::string& kernel, const std::string& winner) {
  return {kernel, kernel, "n=1024", 90, "NVIDIA H100", {{winner, 0.5, "", true}}};
}

/// "name sm_90 variants+tunings, ...".
inline std::string spell(const std::vector<StoredKernel>& kernels) {
  return joined(kernels, [](const StoredKernel& kernel) {
    return sformat("{} sm_{} {}+{}", kernel.name, kernel.architecture, kernel.variants, kernel.tunings);
  });
}

/// Gives a test a cache of its own, which does not exist yet, and collects the warnings.
class WithCache : public testing::Test {
 protected:
  WithCache() {
    on_event([this](const Event& event) {
      if (event.kind == Event::Kind::warning) warnings.push_back(event.detail);
    });
  }
  ~WithCache() override { on_event({}); }

  static std::string key(int number) { return digest({std::to_string(number)}); }
  fs::path file(int number) const { return folder / (key(number) + ".tegula-cache"); }

  const Scratch scratch;
  const fs::path folder = scratch / "caches/tegula";
  const ScopedEnvironment in_folder{"TEGULA_CACHE_DIR", folder.c_str()}, usual_cap{"TEGULA_CACHE_MB", ""};
  std::vector<std::string> warnings;
};

}  // namespace tegula::test

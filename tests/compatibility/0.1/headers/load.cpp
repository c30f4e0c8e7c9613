#include <tegula/load.h>

#include "check.h"

using namespace tegula::literals;

constexpr const char* source = R"(
import triton
import triton.language as tl
from elsewhere import BASE

SCALE = tl.constexpr(1)
ARCH = tl.constexpr(triton.runtime.driver.active.get_current_target().arch)

@triton.jit
def twice(x):
    return 2 * x

@triton.autotune(configs=[triton.Config({"BLOCK": 2})], key=[])
@triton.jit
def fill(out, F: tl.constexpr, BLOCK: tl.constexpr):
    i = tl.arange(0, BLOCK)
    tl.store(out + i, BASE + F(i) * SCALE + ARCH)
)";

std::vector<int> results_of(const tegula::Kernel& kernel) {
  const tegula::Array out(tegula::int32, {2});
  kernel[1](out, "F"_a = tegula::Expression{"twice"});
  return out.to_vector<int>();
}

int main() {
  const std::string folder = new_folder();
  write_file(folder + "/k.py", source);
  write_file(folder + "/elsewhere.py", "import triton.language as tl\nBASE = tl.constexpr(1000)\n");
  CHECK(results_of(tegula::load(folder + "/k.py", "fill")) == std::vector{1090, 1092});

  const tegula::LoadOptions named{.globals = {"SCALE"_a = 3}, .search_path = {folder}, .architecture = 80};
  CHECK(results_of(tegula::load_source(source, "fill", named)) == std::vector{1080, 1086});
  CHECK(results_of(tegula::load(folder + "/k.py", "fill", {{"elsewhere.BASE"_a = 0}, {}, 75})) == std::vector{75, 77});
  REFUSED("absent", tegula::load_source(source, "absent"));
}

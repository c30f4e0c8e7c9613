// The module `tegula`, which has what the language adds to Triton's.
#include "tests/dsl/python/reader_support.h"

namespace tegula::test {
namespace {

using testing::ElementsAre;

TEST(TegulaModule, ElementsLoopOverScratchMemory) {
  const std::string source = R"(
import tegula
from tegula import scratch
@triton.jit
def count_digits(n, counts):
    while n > 0:
        tl.atomic_add(counts + n % 4, 1)
        n //= 4
@triton.jit
def first_above(counts, limit):
    place = 0
    while tl.load(counts + place) <= limit:
        place += 1
    if place == 0:
        return -1
    return place
@triton.jit
def k(out, N: tl.constexpr):
    counts = scratch((2, 2), tl.int32)
    digit = tl.arange(0, 4)
    tl.store(counts + digit, 0)
    tegula.map_elementwise(count_digits, tl.arange(0, N), counts)
    tl.store(out + digit, tl.load(counts + digit))
    tl.store(out + 4 + tl.arange(0, 2), tl.map_elementwise(first_above, counts, 20 + 20 * tl.arange(0, 2))))";
  EXPECT_THAT(results_of(source, 6, {"N"_a = 64}), ElementsAre(27, 48, 48, 48, -1, 1));
}

TEST(TegulaModule, AMistakeNamesTheKernelsLine) {
  const auto body = [](const std::string& line) {
    return [=] { results_of("import tegula\n@triton.jit\ndef k(out):\n    " + line, 1); };
  };
  EXPECT_TRUE(fails_with(body("tegula.scratch([0], tl.int32)"), {":6", "scratch", "positive"}));
  EXPECT_TRUE(fails_with(body("tegula.shared(4)"), {":6", "shared"}));
  EXPECT_TRUE(fails_with(body("tl.scratch(4, tl.int32)"), {":6", "no attribute 'scratch'"}));
}

}  // namespace
}  // namespace tegula::test

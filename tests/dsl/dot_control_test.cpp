// The CPU and the GPU agree on random loops and branches, in which dots of several kinds share operands and sums.
#include <random>

#include "tests/dsl/matrices.h"
#include "tests/dsl/probe.h"
#include "tests/support/backend.h"

namespace tegula::test {
namespace {

constexpr int tile_size = 64 * 64;
constexpr int tiles = 8;

class Composer {
 public:
  /// `halves` is also written. `three` is a run-time 3.
  Composer(const Tensor& halves, const Tensor& floats, const Tensor& three, int seed)
      : halves_(halves), floats_(floats), three_(three), random_(seed), width_(16 << below(2)), counter_(1) {
    for (Tensor& sum : sums) sum = one_in(3) ? load(64, width_, float32) : tl::zeros({64, width_}, float32);
    kept_ = load(64, 32, float16);
    block(3);
  }

  std::array<Tensor, 2> sums;

 private:
  int below(int bound) { return static_cast<int>(random_() % bound); }
  bool one_in(int n) { return below(n) == 0; }

  /// One of the tiles, sometimes by way of a load.
  Tensor start() { return ((one_in(4) ? tl::load(floats_ + counter_).to(int32) : counter_) & (tiles - 1)) * tile_size; }

  Tensor load(int rows, int columns, DType type) {
    const bool from_halves = type == float16 && one_in(2);
    const Tensor array = from_halves ? halves_ : floats_;
    const Tensor at = array + start() + offsets({rows, columns});
    if (!one_in(4)) return tl::load(at).to(type);
    return tl::load(at, tl::arange(0, columns) < counter_ * 16, below(2)).to(type);
  }

  static Tensor shrunk(const Tensor& x, DType type) { return ((x.to(int32) & 3) - 1).to(type); }

  Tensor product(const Tensor& acc) {
    const DType type = one_in(3) ? float32 : float16;
    const Tensor a = one_in(4) ? shrunk(sums[below(2)], type) : one_in(3) ? kept_.to(type) : load(64, 32, type);
    const auto depth = static_cast<int>(a.shape()[1]);
    const Tensor b = one_in(3) ? tl::trans(load(width_, depth, type)) : load(depth, width_, type);
    return tl::dot(a, b, acc, {.input_precision = one_in(2) ? "tf32" : "ieee"});
  }

  void block(int statements) {
    ++depth_;
    while (statements-- > 0) depth_ < 3 && below(depth_ + 1) == 0 ? control() : action();
    --depth_;
  }

  void action() {
    const int which = below(2);
    Tensor& sum = sums[which];
    switch (below(9)) {
      case 0: sum += product(tl::none); break;
      case 1: sum = product(sums[1 - which]); break;
      case 2: std::swap(sums[0], sums[1]); break;
      case 3: sum -= tl::max(shrunk(sum, float32), below(2), {.keep_dims = true}); break;
      case 4: tl::store(halves_ + start() + offsets(sum.shape()), shrunk(sum, float16)); break;
      case 5: kept_ = load(64, 32, float16); break;
      default: sum = product(sum);
    }
  }

  void control() {
    const Tensor outer = counter_;
    if (one_in(4)) {
      TL_IF (counter_ > below(2)) {
        block(2);
      } else {
        block(below(2));
      }
    } else if (one_in(5)) {
      counter_ = three_ - 3;
      TL_WHILE (counter_ < 2) {
        block(2);
        counter_ += 1;
      }
    } else {
      const tl::RangeOptions options{.num_stages = one_in(3) ? std::optional(below(5)) : std::nullopt};
      for (auto i : tl::range(0, three_ - below(3), 1, options)) {
        counter_ = i;
        block(1 + below(2));
      }
    }
    counter_ = outer;
  }

  Tensor halves_, floats_, three_;
  std::mt19937 random_;
  int width_;
  Tensor counter_, kept_;
  int depth_ = 0;
};

TL_KERNEL(composed_dots, Tensor halves, Tensor floats, Tensor out, Tensor three, int SEED) {
  const Composer composed(halves, floats, three, SEED);
  for (const Tensor& sum : composed.sums) {
    tl::store(out + offsets(sum.shape()), sum);
    out += tile_size;
  }
}

std::vector<int> run_on(Device device, int seed) {
  const Array halves(to_array(small(float16, {tiles, tile_size}, 1)), device);
  const Array floats(to_array(small(float32, {tiles, tile_size}, 2)), device);
  const Array out = Array::zeros(int32, {2, tile_size}, device);
  composed_dots[1](halves, floats, out, 3, seed, "num_warps"_a = seed % 3 == 0 ? 8 : 4);
  return out.to_vector<int>();
}

TEST(DotAgreement, RandomControlFlowGivesTheInterpretersResults) {
  if (backend() == Backend::interpreter) GTEST_SKIP() << "the interpreter is the reference";
  for (const int seed : random_kernel_seeds(8)) {
    EXPECT_TRUE(run_on(Device::automatic(), seed) == run_on(Device::cpu(), seed)) << "seed " << seed;
  }
}

}  // namespace
}  // namespace tegula::test

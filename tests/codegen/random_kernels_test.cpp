// Generated code against the interpreter, on kernels that are made up from a seed.
#include <gtest/gtest.h>
#include <tegula/tegula.h>

#include <bit>
#include <cstdlib>
#include <numeric>
#include <random>

namespace tegula::test {
namespace {

namespace tl = language;
using namespace literals;

constexpr int reach = 1 << 13;  // of offsets, on either side of a pointer
constexpr int most_elements = 1 << 12;
constexpr int steps = 7;

/// Each draw is a statement of its own, so that every compiler makes the same kernel of a seed.
class Maker {
 public:
  Maker(int seed, const Tensor& input, const Tensor& n) : random_(seed), input_(input + reach), n_(n) {}

  int below(int bound) { return static_cast<int>(random_() % bound); }

  Shape shape_of(std::int64_t size) {
    Shape shape(1 + below(3), 1);
    for (; size > 1; size /= 2) shape[below(static_cast<int>(shape.size()))] *= 2;
    return shape;
  }

  /// Each element's place when the dimensions are stored in some order.
  Tensor places(const Shape& shape) {
    std::vector<int> order = permutation(shape.size());
    Shape stored(shape.size());
    for (std::size_t axis = 0; axis < shape.size(); ++axis) stored[order[axis]] = shape[axis];
    const std::int64_t size = std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
    return tl::permute(tl::reshape(tl::arange(0, size), stored), order);
  }

  /// Index arithmetic that is often, but not always, still contiguous.
  Tensor disturbed(Tensor i) {
    for (int left = below(3); left > 0; --left) {
      const int amount = std::array{1, 2, 3, 4, 15, 16, 32, 48, 64}[below(9)];
      switch (below(12)) {
        case 0: i += amount; break;
        case 1: i -= amount; break;
        case 2: i = i / amount; break;
        case 3: i = i % amount; break;
        case 4: i = i & amount; break;
        case 5: i = i >> amount % 5; break;
        case 6: i = i % n_; break;
        case 7: i = n_ - i; break;
        case 8: i = (i + amount).to(int8).to(int32); break;
        case 9: i = (i - amount).to(uint8).to(int32); break;
        case 10: i = tl::where(i < amount, i + n_, i); break;
        default: i = tl::minimum(i, n_ * amount);
      }
    }
    return i;
  }

  Tensor load(const Shape& shape) {
    const Tensor at = places(shape);
    const Tensor offsets = disturbed(at);
    if (below(2) == 0) return tl::load(input_ + offsets);
    const Tensor tested = disturbed(at);
    return tl::load(input_ + offsets, below(2) == 0 ? tested < n_ : tested >= n_, -1);
  }

  Tensor step(const Tensor& x) {
    Shape shape = x.shape();
    const int axis = below(static_cast<int>(shape.size()));
    const DType dtype = x.dtype();
    const auto plus = [](const Tensor& a, const Tensor& b) { return a + b; };
    // Composing the maps t -> gain * t + bias does not commute.
    const auto compose = [](auto gain, auto bias, auto next_gain, auto next_bias) {
      return std::tuple{gain * next_gain, bias * next_gain + next_bias};
    };
    switch (below(9)) {
      case 0: return tl::reshape(x, shape_of(x.numel()));
      case 1: return tl::permute(x, permutation(shape.size()));
      case 2: return x ^ load(shape);
      case 3: shape[axis] = 1; return x + load(shape);
      case 4: return x - tl::reduce(x, axis, plus, {.keep_dims = true});
      case 5: return tl::expand_dims(tl::argmax(x, axis), 0).to(dtype);
      case 6: return std::get<1>(tl::associative_scan({x | 1, x}, axis, compose, {.reverse = below(2) == 0}));
      case 7: {
        if (x.numel() * 8 > most_elements || shape.size() > 3) return x;
        const Tensor column = tl::expand_dims(x, axis);
        Shape wide = column.shape();
        wide[axis] = 2 << below(3);
        return column * load(wide);
      }
      default: {
        Tensor carried = x;
        for (auto i : tl::range(n_ % 3)) carried = carried * 3 + load(shape) + i.to(dtype);
        return carried;
      }
    }
  }

 private:
  std::vector<int> permutation(std::size_t rank) {
    std::vector<int> order(rank);
    std::iota(order.begin(), order.end(), 0);
    for (int i = 1; i < static_cast<int>(rank); ++i) std::swap(order[i], order[below(i + 1)]);
    return order;
  }

  std::mt19937 random_;
  Tensor input_, n_;
};

TL_KERNEL(made_up, Tensor input, Tensor out, Tensor n, int SEED) {
  Maker maker(SEED, input, n);
  Tensor x = maker.load(maker.shape_of(most_elements >> maker.below(9)));
  for (int step = 0; step < steps; ++step) {
    x = maker.step(x);
    const Tensor row = out + step * most_elements;
    if (step + 1 < steps && maker.below(3) != 0) continue;
    tl::store(row + maker.places(x.shape()), x);
    if (maker.below(2) == 0) x += tl::load(row + maker.places(x.shape()));
  }
}

TEST(RandomKernels, AgreeWithTheInterpreter) {
  const char* wanted = std::getenv("TEGULA_RANDOM_KERNELS");
  std::mt19937 random(1);
  std::vector<std::uint8_t> noise(std::size_t{2} * reach * 8);
  for (std::uint8_t& byte : noise) byte = random();

  for (int seed = 0; seed < (wanted ? std::atoi(wanted) : 100); ++seed) {
    const DType dtype = std::array{int8, int16, int32, int64}[seed % 4];
    const int warps = std::array{4, 1, 8, 2, 16}[seed % 5];
    const int n = std::array{80, 32, 37}[seed % 3];
    const auto run = [&](Device device) {
      const Array out = Array::zeros(dtype, {steps, most_elements}, device);
      made_up[1](Array(noise, device).reinterpret(dtype), out, n, seed, "num_warps"_a = warps);
      return out.reinterpret(uint8).to_vector<std::uint8_t>();
    };
    ASSERT_TRUE(run(Device::automatic()) == run(Device::cpu())) << "seed " << seed;
  }
}

}  // namespace
}  // namespace tegula::test

// The CPU and the GPU agree on kernels made up at random, in which operations meet in ways that no one wrote down.
// TEGULA_RANDOM_KERNELS=5000 makes up more of them.
#include <algorithm>
#include <bit>
#include <numeric>
#include <random>

#include "tests/dsl/probe.h"
#include "tests/support/backend.h"

namespace tegula::test {
namespace {

constexpr int most_elements = 1024;
constexpr int array_size = 4 * most_elements;
constexpr int results = 3;
constexpr std::array element_types{int8, int16, int32, int64};

/// Traces random operations on integers. No two elements of a store or an atomic share an address, so none races.
class Improviser {
 public:
  Improviser(std::vector<Tensor> arrays, const Tensor& three, int seed, int largest)
      : arrays_(std::move(arrays)), three_(three), random_(seed), largest_(largest) {}

  Tensor block(int steps) { return change(source(any_shape(1 << below(std::bit_width(1U * largest_)))), steps); }

 private:
  int below(std::int64_t bound) { return static_cast<int>(random_() % bound); }
  int any_axis(const Tensor& x) { return below(std::ssize(x.shape())); }
  Tensor any_array() { return arrays_[below(std::ssize(arrays_))]; }

  Shape any_shape(std::int64_t elements) {
    Shape shape(1 + below(3), 1);
    for (; elements > 1; elements /= 2) shape[below(std::ssize(shape))] *= 2;
    return shape;
  }

  Tensor any_permutation(const Tensor& x) {
    std::vector<int> dims(x.shape().size());
    std::iota(dims.begin(), dims.end(), 0);
    for (int i = below(6); i > 0; --i) std::ranges::next_permutation(dims);
    return tl::permute(x, dims);
  }

  Tensor distinct_pointers(const Shape& shape) {
    const Tensor i = offsets(shape);
    const Tensor array = any_array();
    switch (below(7)) {
      case 0: return array + i + below(20);
      case 1: return array + three_ * 16 + i;
      case 2: return array + i * three_;
      case 3: return array + (i * 37 + 11) % i.numel();
      case 4: return array + (i ^ below(64));
      case 5: return array + tl::reshape(any_permutation(i), shape);
      default: return array + i;
    }
  }

  /// Index arithmetic that is often, but not always, still contiguous. It stays within 2048 of zero.
  Tensor disturbed(Tensor i) {
    for (int left = 1 + below(2); left > 0; --left) {
      const int amount = std::array{1, 2, 3, 4, 15, 16, 32, 48, 64}.at(below(9));
      switch (below(11)) {
        case 0: i += amount; break;
        case 1: i -= amount; break;
        case 2: i /= amount; break;
        case 3: i %= amount; break;
        case 4: i &= amount; break;
        case 5: i >>= amount % 5; break;
        case 6: i %= three_ * 16; break;
        case 7: i = (i + amount).to(int8).to(int32); break;
        case 8: i = (i - amount).to(uint8).to(int32); break;
        case 9: i = tl::where(i < amount, i + 48, i); break;
        default: i = tl::minimum(i, three_ * amount);
      }
    }
    return i;
  }

  Tensor any_mask(const Shape& shape) {
    switch (below(5)) {
      case 0: return offsets(shape) < three_ * 16;
      case 1: return tl::arange(0, shape.back()) != three_;
      case 2: return disturbed(offsets(shape)) >= three_ * 16;
      default: return true;
    }
  }

  Tensor source(const Shape& shape) {
    if (below(5) == 0) return offsets(shape) - three_;
    const Tensor middle = any_array() + array_size / 2;
    const Tensor pointers = below(3) == 0 ? middle + disturbed(offsets(shape)) : distinct_pointers(shape);
    return tl::load(pointers, any_mask(shape), -1);
  }

  /// Makes x take the place of `model`, by summing or repeating its elements.
  Tensor fit(Tensor x, const Tensor& model) {
    const std::int64_t has = x.numel();
    const std::int64_t needs = model.numel();
    if (has > needs) x = tl::sum(tl::reshape(x, {needs, has / needs}), 1);
    if (has < needs) x = tl::broadcast_to(tl::reshape(x, {1, has}), {needs / has, has});
    return tl::reshape(x, model.shape()).to(model.dtype());
  }

  Tensor change(Tensor x, int steps) {
    for (; steps > 0; --steps) x = below(5) == 0 ? in_region(x, below(steps) + 1) : step(x);
    return x;
  }

  Tensor in_region(Tensor x, int steps) {
    if (depth_ == 2) return step(x);
    ++depth_;
    const auto update = [&] { x = fit(change(x, std::min(steps, 3)), x); };
    const int kind = below(3);
    if (kind == 0) {
      Tensor moving = distinct_pointers(x.shape());
      for (const Tensor& i : tl::range(three_ - below(4))) {
        update();
        x = (x + tl::load(moving)).to(x.dtype());
        if (below(2) == 0) tl::store(moving, x + i);
        moving += 4 * below(9);
      }
    } else if (kind == 1) {
      Tensor trips = 0;
      TL_WHILE (trips < (tl::sum(x) & 3)) {
        update();
        trips += 1;
      }
    } else {
      TL_IF (tl::max(x) & 1) {
        update();
      } else if (below(2) == 0) {
        update();
      }
    }
    --depth_;
    return x;
  }

  Tensor step(const Tensor& x) {
    const int axis = any_axis(x);
    // Composing the maps t -> gain * t + bias does not commute.
    const auto compose = [](auto gain, auto bias, auto next_gain, auto next_bias) {
      return std::tuple{gain * next_gain, bias * next_gain + next_bias};
    };
    switch (below(21)) {
      case 0: return tl::reshape(x, any_shape(x.numel()));
      case 1: return any_permutation(x);
      case 2: return x + source(x.shape());
      case 3: return x ^ fit(block(1), x);
      case 4: return x * 3 + fit(any_permutation(x), x);
      case 5: return x - tl::max(x, axis, {.keep_dims = true});
      case 6: return tl::sum(x, axis, {.keep_dims = true});
      case 7: return x + tl::argmin(x & 7, axis, {.keep_dims = true});
      case 8: return tl::cumsum(x, axis, {.reverse = below(2) == 0});
      case 9: return x.to(element_types.at(below(element_types.size())));
      case 10: return tl::histogram(tl::ravel(x) & 63, 1 << below(7));
      case 11: return tl::load(any_array() + (x.to(int32) & (array_size - 1)));
      case 12: return x.numel() * 4 > largest_ || x.shape().size() > 3 ? -x : tl::expand_dims(x, -1) + source({4});
      case 13: return atomic(x);
      case 14: return std::get<1>(tl::associative_scan({x | 1, x}, axis, compose, {.reverse = below(2) == 0}));
      case 15: return store(x);
      default: return rearranged(x, axis);
    }
  }

  Tensor rearranged(const Tensor& x, int axis) {
    const std::int64_t length = x.shape()[axis];
    const bool can_grow = x.numel() * 2 <= largest_;
    switch (below(9)) {
      case 0: return tl::flip(x, axis);
      case 1: return can_grow ? tl::interleave(x, fit(block(1), x)) : x;
      case 2: return can_grow ? tl::cat(~x, x) : x;
      case 3: {
        if (x.numel() == 1) return x;
        const auto [even, odd] = tl::split(tl::reshape(x, {x.numel() / 2, 2}));
        return below(2) == 0 ? even - odd : tl::join(odd, even);
      }
      case 4: return length > 64 ? tl::bitonic_merge(x, axis) : tl::sort(x, axis, {.descending = below(2) == 0});
      case 5: return tl::topk(x, std::min<std::int64_t>(length, 1 << below(3)), axis);
      case 6: return tl::map_elementwise(halved_until_odd, x);
      default: {
        Shape shape = x.shape();
        if (below(2) == 0) shape[axis] = std::max<std::int64_t>((can_grow ? 2 * length : length) >> below(4), 1);
        return tl::gather(x, source(shape).to(int32) & (length - 1), axis);
      }
    }
  }

  static Tensor halved_until_odd(Tensor x) {
    TL_WHILE (x != 0 && (x & 1) == 0) x >>= 1;
    return x;
  }

  Tensor atomic(const Tensor& x) {
    const Tensor pointers = distinct_pointers(x.shape());
    if (pointers.dtype().element_ty().itemsize() < 4) return x;
    return tl::atomic_add(pointers, x, any_mask(x.shape()));
  }

  Tensor store(const Tensor& x) {
    const Tensor pointers = distinct_pointers(x.shape());
    tl::store(pointers, x, any_mask(x.shape()));
    return x;
  }

  std::vector<Tensor> arrays_;
  Tensor three_;
  std::mt19937 random_;
  int largest_;
  int depth_ = 0;
};

TL_KERNEL(improvised, std::vector<Tensor> arrays, Tensor out, Tensor three, int SEED, int LARGEST) {
  Improviser improviser(arrays, three, SEED, LARGEST);
  for (int k = 0; k < results; ++k) {
    const Tensor x = improviser.block(5);
    tl::store(out + k * most_elements + offsets(x.shape()), x);
  }
}

/// The arrays that the kernel may change, and then its results.
std::vector<Array> run_on(Device device, int seed) {
  std::vector<Array> arrays;
  for (const DType type : element_types) {
    arrays.emplace_back(to_array(random_block(type, {array_size}, -999, 999, seed)), device);
  }
  const Array out = Array::zeros(int64, {results, most_elements}, device);
  const int warps = 1 << seed % 5;
  improvised[1](arrays, out, 3, seed, std::min(most_elements, 256 * warps), "num_warps"_a = warps);
  arrays.push_back(out);
  return arrays;
}

TEST(Agreement, RandomKernelsGiveTheInterpretersResults) {
  if (backend() == Backend::interpreter) GTEST_SKIP() << "the interpreter is the reference";
  for (const int seed : random_kernel_seeds(120)) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const std::vector<Array> expected = run_on(Device::cpu(), seed);
    std::vector<Array> actual;
    EXPECT_NO_THROW(actual = run_on(Device::automatic(), seed));
    for (std::size_t i = 0; i < actual.size(); ++i)
      EXPECT_TRUE(holds(actual[i], to_block(expected[i]))) << "array " << i;
  }
}

}  // namespace
}  // namespace tegula::test

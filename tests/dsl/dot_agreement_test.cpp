// The CPU and the GPU agree on dots made up at random. Their operands are small whole numbers, so they agree exactly.
// TEGULA_RANDOM_KERNELS=500 makes up more of them.
#include <algorithm>
#include <random>

#include "tests/dsl/matrices.h"
#include "tests/dsl/probe.h"
#include "tests/support/backend.h"

namespace tegula::test {
namespace {

constexpr int most_elements = 1 << 15;
constexpr int array_size = 4 * most_elements;
constexpr std::array operand_types{float16, bfloat16, float32, int8, float16, float8e4nv, float64, float32, float8e5};

/// What a kernel is launched with.
struct Plan {
  explicit Plan(int seed) {
    std::mt19937 random(seed);
    type = operand_types[seed % operand_types.size()];
    warps = std::array{1, 2, 4, 4, 4, 8, 8, 16}[random() % 8];
    stages = 1 + static_cast<int>(random() % 5);
    trips = std::array{0, 1, 2, 3, 5, 7}[random() % 6];
  }

  DType type;
  int warps, stages, trips;
};

class Improviser {
 public:
  /// `sixteen` is a run-time 16, of which the compiler knows only that 16 divides it.
  Improviser(const Tensor& data, const Tensor& notes, const Tensor& sixteen, int seed)
      : data_(data), notes_(notes), sixteen_(sixteen), plan_(seed), random_(~seed), is_chain_(one_in(3)) {
    if (plan_.type == float32)
      options_.input_precision = std::array{"tf32", "tf32", "tf32", "ieee", "tf32x3"}[below(5)];
    do {
      batch_ = one_in(6) ? 2 << below(2) : 1;
      for (std::int64_t* side : {&m_, &n_, &k_}) *side = one_in(10) ? 1 << below(4) : 16 << below(5);
      if (one_in(2)) m_ = 64 << below(2);
    } while (!fits());
  }

  Tensor result(const Tensor& trips) {
    const DType sum_type = plan_.type == int8 ? int32 : plan_.type == float64 ? float64 : float32;
    Tensor sums = tl::full(shape(m_, is_chain_ ? k_ : n_), below(2), sum_type);
    if (one_in(4)) return finish(step(operand(m_, k_, 0), sums, 0));
    const bool keeps_a = one_in(3);
    const Tensor kept = keeps_a ? operand(m_, k_, 0) : Tensor(0);
    for (auto i : tl::range(trips)) sums = step(keeps_a ? kept : operand(m_, k_, i), sums, i);
    return finish(sums);
  }

 private:
  int below(int bound) { return static_cast<int>(random_() % bound); }
  bool one_in(int n) { return below(n) == 0; }

  /// Whether the tiles fit in the threads' registers and in the shared memory of any GPU with tensor cores.
  bool fits() const {
    const std::int64_t bytes = plan_.type.itemsize() * (options_.input_precision == "tf32x3" ? 3 : 1);
    const std::int64_t operands = batch_ * k_ * (m_ + (is_chain_ ? 2 : 1) * n_) * bytes;
    const std::int64_t sums = batch_ * m_ * (is_chain_ ? 2 * n_ + k_ : n_) * std::max<std::int64_t>(bytes, 4);
    return operands * (plan_.stages + 1) + sums / 4 <= 96 << 10 &&
           operands + sums <= std::min(plan_.warps, 12) * 32 * 400 &&
           batch_ * std::max({m_ * n_, m_ * k_, k_ * n_}) <= most_elements;
  }

  Shape shape(std::int64_t rows, std::int64_t columns) const {
    return batch_ == 1 ? Shape{rows, columns} : Shape{batch_, rows, columns};
  }

  /// Tiles overlap in memory, which does no harm since they are only read.
  Tensor tile(std::int64_t rows, std::int64_t columns, const Tensor& i, bool by_columns) {
    Tensor line = tl::arange(0, by_columns ? columns : rows);
    Tensor along = tl::arange(0, by_columns ? rows : columns);
    const std::int64_t length = along.shape()[0];
    if (one_in(6)) line = (tl::load(data_ + i * 16 + line).to(int32) + 2) * 7 + line / 2;
    if (one_in(6)) along = (i * 16 + along) % (sixteen_ * 3);
    line = tl::expand_dims(line, by_columns ? 0 : 1);
    along = tl::expand_dims(along, by_columns ? 1 : 0);

    const Tensor pitch = one_in(8) ? sixteen_ + (length + 1) : sixteen_ * (length / 16 + 1);
    Tensor start = one_in(6) ? tl::load(data_ + i).to(int32) * 32 + 64 : i * 48;
    start += one_in(10) ? 1 + below(8) : 16 * below(9);
    if (batch_ > 1) start = start + tl::arange(0, batch_)(tl::all, tl::none, tl::none) * 80;
    const Tensor pointers = data_ + start + line * pitch + along;
    const double other = one_in(3) ? 1 : 0;
    switch (below(6)) {
      case 0: return tl::load(pointers, along < length + sixteen_ - i * 16, other);
      case 1: return tl::load(pointers, along < length - 1 - i, other);
      case 2: return tl::load(pointers, (line + i) % 5 != 0, other);
      default: return tl::load(pointers);
    }
  }

  Tensor operand(std::int64_t rows, std::int64_t columns, const Tensor& i) {
    const bool by_columns = one_in(2);
    const Tensor x = one_in(4) ? tl::trans(tile(columns, rows, i, by_columns)) : tile(rows, columns, i, by_columns);
    return one_in(8) ? (1 - x.to(float32)).to(plan_.type) : x;
  }

  /// Brings a result back to small numbers of the operands' type.
  Tensor shrink(const Tensor& x) {
    const Tensor whole = x.to(int32);
    if (one_in(2)) return ((whole & 3) - 1).to(plan_.type);
    const int axis = -1 - below(2);
    return tl::maximum(whole - tl::max(whole, axis, {.keep_dims = true}) + 2, -1).to(plan_.type);
  }

  Tensor add_product(const Tensor& a, const Tensor& b, const Tensor& sums) {
    switch (below(4)) {
      case 0: return sums + tl::dot(a, b, tl::none, options_);
      case 1: return tl::dot(a, b, -sums, options_);
      default: return tl::dot(a, b, sums, options_);
    }
  }

  /// Adds an operand's row sums to the notes, so that the loop writes memory and uses the operand twice.
  void note(const Tensor& x) {
    const Tensor sums = tl::sum(x.to(int32), -1), at = notes_ + offsets(sums.shape());
    one_in(2) ? void(tl::atomic_add(at, sums)) : tl::store(at, tl::load(at) + sums);
  }

  Tensor step(const Tensor& a, const Tensor& sums, const Tensor& i) {
    const Tensor b = operand(k_, n_, i);
    if (one_in(3)) note(one_in(2) ? b : a);
    if (!is_chain_) return add_product(a, b, sums);
    const Tensor middle = shrink(tl::dot(a, b, tl::none, options_));
    if (m_ == k_ && m_ == n_ && one_in(2)) return add_product(operand(m_, m_, i), middle, sums);
    return add_product(middle, one_in(4) ? tl::trans(b) : operand(n_, k_, i), sums);
  }

  Tensor finish(const Tensor& sums) {
    const int axis = -1 - below(2);
    switch (below(8)) {
      case 0: return sums + tl::sum(sums, axis, {.keep_dims = true});
      case 1: return tl::cumsum(sums, axis);
      case 2: return tl::trans(sums);
      case 3: return sums.to(bfloat16);
      default: return sums;
    }
  }

  Tensor data_, notes_, sixteen_;
  Plan plan_;
  std::mt19937 random_;
  bool is_chain_;
  tl::DotOptions options_;
  std::int64_t batch_ = 1, m_ = 1, n_ = 1, k_ = 1;
};

TL_KERNEL(improvised_dot, Tensor data, Tensor out, Tensor sixteen, Tensor trips, int SEED) {
  const Tensor x = Improviser(data, out + most_elements, sixteen, SEED).result(trips);
  tl::store(out + offsets(x.shape()), x);
}

/// As integers, since the sign of a zero depends on the order of a sum.
std::vector<int> run_on(Device device, const Array& data, int seed, int copy_warps = 0) {
  const Plan plan(seed);
  const Array out = Array::zeros(int32, {std::int64_t{2} * most_elements}, device);
  improvised_dot[1](Array(data, device), out, 16, plan.trips, seed, "num_warps"_a = plan.warps,
                    "num_stages"_a = plan.stages, "num_copy_warps"_a = copy_warps);
  return out.to_vector<int>();
}

TEST(DotAgreement, RandomKernelsGiveTheInterpretersResults) {
  if (backend() == Backend::interpreter) GTEST_SKIP() << "the interpreter is the reference";
  const Block numbers = small(float32, {array_size}, 1);
  std::vector<Array> data;
  for (const DType type : operand_types) data.push_back(to_array(as(type, numbers)));
  for (const int seed : random_kernel_seeds(operand_types.size())) {
    const Plan plan(seed);
    SCOPED_TRACE(testing::Message() << "seed " << seed << ": " << to_string(plan.type) << ", " << plan.warps
                                    << " warps, " << plan.stages << " stages, " << plan.trips << " trips");
    const Array& operands = data[seed % data.size()];
    const std::vector<int> expected = run_on(Device::cpu(), operands, seed);
    for (const int copy_warps : {0, seed % 3 == 0 ? 8 : 4}) {
      std::vector<int> actual = expected;
      EXPECT_NO_THROW(actual = run_on(Device::automatic(), operands, seed, copy_warps));
      const auto [seen, wanted] = std::ranges::mismatch(actual, expected);
      EXPECT_TRUE(seen == actual.end()) << "with " << copy_warps << " copy warps, element " << seen - actual.begin()
                                        << " is " << *seen << " and not " << *wanted;
    }
  }
}

}  // namespace
}  // namespace tegula::test

#include <tegula/tegula.h>

#include <cmath>
#include <numeric>
#include <sstream>

#include "probe.h"

using namespace tegula::literals;

namespace {

constexpr int most_results = 4096;

struct Expected {
  double number, tolerance;
  tegula::Location at;
};

/// The launch that is being traced.
struct {
  void (*body)();
  const Tensor *results, *ints, *floats;
  std::vector<Expected> expected;
  int serial = 0;
} current;

TL_KERNEL(probe, Tensor results, Tensor ints, Tensor floats, int SERIAL) {
  current = {current.body, &results, &ints, &floats, {}, SERIAL};
  current.body();
}

template <class T>
tegula::Array counting() {
  std::vector<T> numbers(64);
  std::iota(numbers.begin(), numbers.end(), T(0));
  return tegula::Array(numbers, tegula::Device::cpu());
}

void launch(void (*body)(), tegula::Grid grid, bool is_debug) {
  current.body = body;
  const tegula::Array results(std::vector(most_results, std::nan("")), tegula::Device::cpu());
  probe[grid](results, counting<int>(), counting<float>(), ++current.serial, "debug"_a = is_debug);
  CHECK(!current.expected.empty());
  const std::vector<double> got = results.to_vector<double>();
  for (std::size_t i = 0; i < current.expected.size(); ++i) {
    const auto& [number, tolerance, at] = current.expected[i];
    std::ostringstream what;
    what.precision(17);
    what << "expected " << number << ", but got " << got[i];
    check(got[i] == number || std::abs(got[i] - number) <= tolerance * std::abs(number), what.str(), at.file, at.line);
  }
}

Tensor block(const Numbers& numbers, const tl::Shape& shape, tl::DType dtype) {
  const auto constant = [&](double number) { return tl::full({}, number, tl::float64).to(dtype); };
  Tensor all = constant(numbers[0]);
  for (int i = 1; i < std::ssize(numbers); ++i) {
    all = tl::where(tl::arange(0, std::ssize(numbers)) == i, constant(numbers[i]), all);
  }
  return shape.empty() ? all : tl::reshape(all, shape);
}

TL_KERNEL(checked, Tensor out, int BLOCK) {
  tl::static_assert_(BLOCK != 3);
  tl::store(out + tl::arange(0, BLOCK), 1);
}

}  // namespace

void run(void (*body)(), int x, int y, int z) { launch(body, {x, y, z}, false); }
void debug(void (*body)()) { launch(body, 1, true); }

std::string cuda_of(void (*body)()) {
  current.body = body;
  return probe.emit({}, counting<double>(), counting<int>(), counting<float>(), ++current.serial);
}

Tensor ints(const Numbers& numbers, const tl::Shape& shape) { return block(numbers, shape, tl::int32); }
Tensor floats(const Numbers& numbers, const tl::Shape& shape) { return block(numbers, shape, tl::float32); }

Tensor int_memory() { return *current.ints; }
Tensor float_memory() { return *current.floats; }
Tensor peek(const Tensor& pointer, int count) { return tl::load(pointer + tl::arange(0, count)); }

void expect(const Tensor& x, const Numbers& numbers, double tolerance, tegula::Location at) {
  check(x.numel() == std::ssize(numbers), "the number of elements", at.file, at.line);
  Tensor is_last = true;
  for (int axis = 0; axis < 3; ++axis) is_last = is_last && tl::program_id(axis) == tl::num_programs(axis) - 1;
  const Tensor places = *current.results + current.expected.size() + tl::arange(0, x.numel());
  tl::store(places, x.shape().empty() ? x : tl::ravel(x), is_last);
  for (const double number : numbers) current.expected.push_back({number, x.dtype().is_floating() ? tolerance : 0, at});
}

void launch_checked_kernel() {
  checked.autotune({.configs = {{"BLOCK"_a = 4}, {"BLOCK"_a = 3}}, .check = 0.0})[1](counting<int>());
}

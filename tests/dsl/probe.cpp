#include "tests/dsl/probe.h"

#include <cmath>
#include <iomanip>
#include <numeric>
#include <string>
#include <vector>

namespace tegula::test {
namespace {

struct Memory {
  Block before;
  Block after;
  double tolerance;
  Location location;
};

/// The first trace of a body finds out what memory it wants, and the second is given that memory.
struct Probe {
  std::vector<Memory> wanted;
  std::vector<Tensor> pointers;
  bool has_memory = false;
};

Probe* probe;

Kernel kernel_of(Probe& state, const Body& body) {
  const auto traced = [&](std::span<detail::Traced> arguments) {
    probe = &state;
    state.wanted.clear();
    state.pointers = detail::unpack<std::vector<Tensor>>(arguments[0]);
    body();
  };
  return Kernel({.name = testing::UnitTest::GetInstance()->current_test_info()->test_suite_name(),
                 .location = Location::current(),
                 .parameters = {{"array", detail::ParameterKind::tuple}},
                 .body = traced});
}

std::vector<Memory> memory_wanted_by(const Body& body) {
  Probe state;
  const std::vector<const std::uint8_t*> placeholder{nullptr};
  (void)kernel_of(state, body).emit({.as = Stage::ir}, placeholder);
  return state.wanted;
}

Tensor claim(const Memory& memory) {
  probe->wanted.push_back(memory);
  if (probe->has_memory) return probe->pointers.at(probe->wanted.size() - 1);
  return probe->pointers[0].to(tl::pointer_type(memory.before.dtype));
}

/// Differs from the block in every element, so that one which is never written shows.
Block unlike(const Block& block) {
  return each(block.dtype, block, [](Value value) { return value == 0 ? 77 : 0; });
}

bool is_close(Value actual, Value expected, double tolerance) {
  if (std::isnan(expected)) return std::isnan(actual);
  if (actual == expected) return std::signbit(actual) == std::signbit(expected);
  return std::isfinite(expected) && std::abs(actual - expected) <= tolerance * std::abs(expected);
}

std::string describe(DType dtype, const Shape& shape) { return to_string(dtype) + testing::PrintToString(shape); }

}  // namespace

void run(const Body& body) { run({}, body); }

void run(const RunOptions& options, const Body& body) {
  const std::vector<Memory> wanted = memory_wanted_by(body);
  if (wanted.empty()) FAIL() << "the kernel expects nothing";
  std::vector<Array> arrays;
  for (const Memory& memory : wanted) arrays.push_back(to_array(memory.before));

  Probe state{.wanted{}, .pointers{}, .has_memory = true};
  const Kernel kernel = kernel_of(state, body);
  kernel[options.grid](arrays, "num_warps"_a = options.warps, "num_stages"_a = options.stages,
                       "num_copy_warps"_a = options.copy_warps);

  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const auto result = holds(arrays[i], wanted[i].after, wanted[i].tolerance);
    if (result) continue;
    ADD_FAILURE_AT(wanted[i].location.file, wanted[i].location.line)
        << "with " << options.warps << " warps, " << result.message();
  }
}

void trace(const Body& body) { memory_wanted_by(body); }

testing::AssertionResult refused(Words words, const Body& body) {
  return fails_at_fault([&] { trace(body); }, words);
}

Tensor given(const Block& block, Location at) { return tl::load(input(block, at) + offsets(block.shape)); }

Tensor memory(const Block& before, const Block& after, Location at) { return claim({before, after, 0, at}); }
Tensor input(const Block& block, Location at) { return memory(block, block, at); }
Tensor output(const Block& expected, Location at) { return memory(unlike(expected), expected, at); }

void expect(const Tensor& actual, const Block& expected, double tolerance, Location at) {
  const Tensor pointer = claim({unlike(expected), expected, tolerance, at});
  if (!probe->has_memory && (actual.dtype() != expected.dtype || actual.shape() != expected.shape)) {
    ADD_FAILURE_AT(at.file, at.line) << "the result is " << describe(actual.dtype(), actual.shape()) << " and not "
                                     << describe(expected.dtype, expected.shape);
  }
  tl::store(pointer + offsets(expected.shape), actual);
}

void expect_comparisons(const Tensor& x, const Tensor& y, const Block& a, const Block& b) {
  expect(x == y, each(int1, a, b, std::equal_to()));
  expect(x != y, each(int1, a, b, std::not_equal_to()));
  expect(x < y, each(int1, a, b, std::less()));
  expect(x <= y, each(int1, a, b, std::less_equal()));
  expect(x > y, each(int1, a, b, std::greater()));
  expect(x >= y, each(int1, a, b, std::greater_equal()));
}

Tensor offsets(const Shape& shape) {
  if (shape.empty()) return 0;
  Tensor index = tl::arange(0, shape[0]);
  for (std::size_t axis = 1; axis < shape.size(); ++axis) {
    index = tl::expand_dims(index, -1) * shape[axis] + tl::arange(0, shape[axis]);
  }
  return index;
}

testing::AssertionResult holds(const View& array, const Block& expected, double tolerance) {
  const Block actual = to_block(array);
  if (actual.size() != expected.size()) return testing::AssertionFailure() << "it has " << actual.size() << " elements";
  constexpr int most_shown = 4;
  testing::Message shown;
  int wrong = 0;
  for (int i = 0; i < expected.size(); ++i) {
    if (is_close(actual[i], expected[i], tolerance) || wrong++ >= most_shown) continue;
    shown << std::setprecision(20) << "\n  element " << i << " is " << actual[i] << " and not " << expected[i];
  }
  if (wrong == 0) return testing::AssertionSuccess();
  return testing::AssertionFailure() << wrong << " elements of " << describe(expected.dtype, expected.shape)
                                     << " are wrong:" << shown;
}

}  // namespace tegula::test

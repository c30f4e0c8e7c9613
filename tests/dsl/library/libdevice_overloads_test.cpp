// Every overload of libdevice: that NVRTC knows it, and that a device agrees with the host's version.
#include <gmock/gmock.h>

#include <set>

#include "dsl/ir/libdevice.h"
#include "dsl/language/libdevice.h"
#include "dsl/support/format.h"
#include "runtime/cpu/libdevice.h"
#include "runtime/cuda/nvrtc.h"
#include "tests/dsl/probe.h"
#include "tests/support/backend.h"

namespace tegula::test {
namespace {

using ir::Overload;

bool is_exact(const Overload& overload) {
  static const std::set<std::string_view> exact = {"abs",  "ceil",  "copysign",  "fdim",      "floor",     "fma",
                                                   "fmod", "ldexp", "logb",      "nearbyint", "nextafter", "remainder",
                                                   "rint", "round", "saturatef", "scalbn",    "trunc"};
  return overload.result.is_int() || overload.operands.back().is_int() || exact.contains(overload.name) ||
         overload.name.find("_r") != std::string_view::npos;
}

/// Those that CUDA bounds only by an absolute error, or only on part of their domain.
bool is_rough(const Overload& overload) {
  return overload.name.starts_with("fast_") || overload.name.starts_with("cyl_") || overload.name.starts_with('j') ||
         overload.name.starts_with('y');
}

std::vector<Value> samples(const Overload& overload, DType dtype) {
  if (is_rough(overload))
    return dtype.is_int() ? std::vector<Value>{0, 1, 2, 3} : std::vector<Value>{0.3, 0.7, 1.3, 1.9};
  if (dtype.is_int()) {
    return {0,
            1,
            -1,
            2,
            7,
            -20,
            0x3210,
            0x800000,
            0x1000001,
            -0x1000003,
            0x12345678,
            0x7654321fedcba987,
            -0x20000000000003,
            least(dtype),
            most(dtype),
            most(dtype) - 2};
  }
  std::vector<Value> reals = {0, -0.0, infinity, -infinity, not_a_number, 1, -1, 0.3, -0.7, -1.5, 2.5};
  reals.insert(reals.end(), is_exact(overload) ? std::initializer_list<Value>{1e-30, 3e9, -3e9, 1e19, 1e30}
                                               : std::initializer_list<Value>{0.001, 0.5, 0.999, 1.7, 6.3});
  return reals;
}

ir::Cell as_cell(Value value, DType dtype) {
  if (dtype.is_floating()) return ir::from_real(static_cast<double>(value), dtype);
  return static_cast<ir::Cell>(static_cast<Wide>(value));
}

Value as_number(ir::Cell cell, DType dtype) {
  if (dtype.is_floating()) return ir::to_real(cell, dtype);
  return dtype.is_int_signed() ? static_cast<Value>(static_cast<std::int64_t>(cell)) : static_cast<Value>(cell);
}

void expect_the_hosts_results(const Overload& overload) {
  constexpr int count = 256;
  std::vector<Block> blocks;
  std::vector<Tensor> tensors;
  for (const DType dtype : overload.operands) {
    // The first two operands make every pair.
    const std::vector<Value> values = samples(overload, dtype);
    const std::size_t n = blocks.size();
    blocks.push_back(generate(dtype, {count},
                              [&](int i) { return values[(n == 0 ? i : i / 16 + (n - 1) * 3 * i) % values.size()]; }));
    tensors.push_back(given(blocks.back()));
  }
  const bool exact = is_exact(overload);
  const Block expected = generate(overload.result, {count}, [&](int i) {
    std::vector<unsigned long long> cells;
    for (const Block& block : blocks) cells.push_back(as_cell(block[i], block.dtype));
    const Value result =
        as_number(cpu::call_cuda_function(std::string(overload.cuda).c_str(), cells.data()), overload.result);
    return exact ? result : result + 0;
  });
  const Tensor result = tl::libdevice::call(overload.name, std::vector<Operand>(tensors.begin(), tensors.end()));
  const double ulps = exact ? 0 : is_rough(overload) ? 256 : 16;
  // The function's name stands in for the file in a failure's message. Adding 0 makes the sign of a zero moot.
  expect(exact ? result : result + 0.0, expected, ulps * (overload.result == float32 ? 0x1p-23 : 0x1p-52),
         {overload.cuda.data(), 1});
}

TEST(LibdeviceOverloads, AgreeWithTheHost) {
  constexpr std::size_t in_a_kernel = 40;
  for (llvm::ArrayRef<Overload> rest = ir::libdevice_overloads(); !rest.empty();) {
    const llvm::ArrayRef<Overload> some = rest.take_front(in_a_kernel);
    rest = rest.drop_front(some.size());
    run({.warps = 8}, [&] { std::ranges::for_each(some, expect_the_hosts_results); });
  }
}

TEST(LibdeviceOverloads, AreKnownToNvrtcWithTheirTypes) {
  if (backend() == Backend::emulator || !cuda::has_nvrtc()) GTEST_SKIP() << "this needs the real NVRTC";
  const auto c_type = [](DType dtype) -> std::string {
    if (dtype.is_floating()) return dtype == float32 ? "float" : "double";
    return sformat("{} {}", dtype.is_int_signed() ? "signed" : "unsigned", dtype.itemsize() == 8 ? "long long" : "int");
  };
  std::string source;
  for (const Overload& overload : ir::libdevice_overloads()) {
    const std::string call =
        sformat("{}({})", overload.cuda,
                joined(overload.operands, [&](DType dtype) { return sformat("({})1", c_type(dtype)); }));
    // Half of one is zero only in an integer type.
    source += sformat("static_assert(sizeof({0}) == sizeof({1}) && (decltype({0})(1) / 2 == 0) == {2}, \"{0}\");\n",
                      call, c_type(overload.result), overload.result.is_int());
  }
  EXPECT_NO_THROW(cuda::compile("extern \"C\" __global__ void overloads() {\n" + source + "}", "overloads", 80));
}

TEST(LibdeviceOverloads, HaveTheSameNamesAsTheFunctionsInCpp) {
  std::set<std::pair<std::string_view, std::size_t>> declared;
  std::size_t operands = 0;
#define TEGULA_NOTE(name) declared.emplace(#name, operands);
  operands = 1;
  TEGULA_LIBDEVICE_OF_ONE(TEGULA_NOTE)
  operands = 2;
  TEGULA_LIBDEVICE_OF_TWO(TEGULA_NOTE)
  operands = 3;
  TEGULA_LIBDEVICE_OF_THREE(TEGULA_NOTE)
  operands = 4;
  TEGULA_LIBDEVICE_OF_FOUR(TEGULA_NOTE)
#undef TEGULA_NOTE
  decltype(declared) listed = {{"rcp64h", 1}};
  for (const Overload& overload : ir::libdevice_overloads()) listed.emplace(overload.name, overload.operands.size());
  EXPECT_THAT(declared, testing::ContainerEq(listed));
  for (const auto& [name, count] : declared) EXPECT_TRUE(tl::libdevice::has(name));
  EXPECT_FALSE(tl::libdevice::has("cot"));
}

}  // namespace
}  // namespace tegula::test

#include <thread>

#include "tests/runtime/common.h"

namespace tegula::test {
namespace {

int traces = 0;
std::string traced_dtype;

TL_KERNEL(put, Tensor out, Tensor value) {
  ++traces;
  traced_dtype = value == tl::none ? "None" : to_string(value.dtype());
  if (value != tl::none) tl::store(out, value);
}

TEST(Arguments, NumbersHaveTheTypesOfTheirCppTypes) {
  const Array out(float64, {1});
  const auto seen = [&](const auto& value) {
    put.defaults({})[1](out, value);
    return std::pair(traced_dtype, out.to_vector<double>()[0]);
  };
  using Seen = std::pair<std::string, double>;
  EXPECT_EQ(seen(1), Seen("int32", 1));
  EXPECT_EQ(seen(-16), Seen("int32", -16));
  EXPECT_EQ(seen(1L), Seen("int64", 1));
  EXPECT_EQ(seen(std::size_t{1} << 40), Seen("int64", 0x1p40));
  EXPECT_EQ(seen(true), Seen("int1", 1));
  EXPECT_EQ(seen(0.1), Seen("fp32", 0.1F));
  EXPECT_EQ(seen(scalar(0.1, float64)), Seen("fp64", 0.1));
  EXPECT_EQ(seen(scalar(-2.5, bfloat16)), Seen("bf16", -2.5));
  EXPECT_EQ(seen(scalar(-3, int8)), Seen("int8", -3));
  EXPECT_EQ(seen(tl::none).first, "None");
  EXPECT_EQ(seen(nullptr).first, "None");
  EXPECT_EQ(seen(std::optional<Array>()).first, "None");
  EXPECT_TRUE(fails_with([] { scalar(200, int8); }, {"200", "int8"}));
}

TEST(Arguments, ADefaultKeepsItsType) {
  const Array out(float64, {1});
  put.defaults({"value"_a = scalar(0.1, float64)})[1](out);
  EXPECT_EQ(out.to_vector<double>()[0], 0.1);
  put.defaults({"value"_a = 5L})[1](out);
  EXPECT_EQ(traced_dtype, "int64");
}

TEST(Arguments, GoByPositionOrByNameAndMayBeRawPointers) {
  const Array from(counting(40));
  const Array to(int32, {40});
  add_one[by_block](static_cast<const int*>(from.data()), "BLOCK"_a = 32, "n"_a = 40,
                    "to"_a = static_cast<int*>(to.data()));
  EXPECT_EQ(to.to_vector<int>(), counting(40, 1));
}

TL_KERNEL(constants, Tensor out, bool FLAG, double SCALE, tl::DType TYPE, const std::string& NAME, tl::Const ANY) {
  const int any = ANY.is_none() ? 0 : ANY.as<Const::Tuple>().at(1).as<int>();
  tl::store(out, tl::full({}, (FLAG ? SCALE : -SCALE) * static_cast<double>(NAME.size()) + any, TYPE));
}

TEST(Arguments, EachConstantMakesItsOwnVariant) {
  const Array out(float32, {1});
  const auto result = [&](const auto&... values) {
    constants[1](out, values...);
    return out.to_vector<float>()[0];
  };
  EXPECT_EQ(result(true, 1.25, float32, "ab", tl::none), 2.5);
  EXPECT_EQ(result(false, 1.25, float32, "ab", tl::none), -2.5);
  EXPECT_EQ(result(true, 3, float32, "ab", tl::none), 6);
  EXPECT_EQ(result(true, 1.25, int32, "ab", tl::none), 2);
  EXPECT_EQ(result(true, 1.25, float32, "abc", tl::none), 3.75);
  EXPECT_EQ(result(true, 1.25, float32, "ab", std::vector{1, 10}), 12.5);
  EXPECT_EQ(result(true, 1.25, float32, "ab", Const(Const::Tuple{1, 20})), 22.5);
}

TEST(Arguments, DefaultsAndHeuristicsFillWhatIsLeftOut) {
  const Kernel kernel = add_one.defaults({"n"_a = 3})
                            .heuristics({{"BLOCK", [](auto& a) { return a["n"] > 4 ? 8 : 4; }},
                                         {"num_warps", [](auto& a) { return a["BLOCK"] / 4; }}});
  const auto result = [&](const auto&... more) {
    const Array numbers = Array::zeros(int32, {8});
    kernel[1](numbers, numbers, more...);
    return numbers.to_vector<int>();
  };
  EXPECT_EQ(result(), (std::vector{1, 1, 1, 0, 0, 0, 0, 0}));
  EXPECT_EQ(result(7), (std::vector{1, 1, 1, 1, 1, 1, 1, 0}));
  EXPECT_EQ(result(7, "BLOCK"_a = 4), (std::vector{1, 1, 1, 1, 0, 0, 0, 0}));
}

TEST(Arguments, MistakesAreNamed) {
  const Array x(counting(4));
  EXPECT_TRUE(fails_with([&] { add_one[1](x, x, 4); }, {"common.h", "add_one", "no value", "'BLOCK'"}));
  EXPECT_TRUE(fails_with([&] { add_one[1](x, x, 4, 4, 4); }, {"too many", "4"}));
  EXPECT_TRUE(fails_with([&] { add_one[1](x, x, 4, 4, "n"_a = 4); }, {"'n'", "twice"}));
  EXPECT_TRUE(fails_with([&] { add_one[1](x, x, 4, "BLOK"_a = 4); }, {"'BLOK'", "BLOCK"}));
  EXPECT_TRUE(fails_with([&] { add_one[1](x, x, 4, 4.5); }, {"'BLOCK'", "integer", "4.5"}));
  EXPECT_TRUE(fails_with([&] { add_one[1](x, x, 4, x); }, {"'BLOCK'", "pointer"}));
  EXPECT_TRUE(fails_with([&] { add_one[1](x, x.data(), 4, 4); }, {"'to'", "typed pointer"}));
  EXPECT_TRUE(fails_with([&] { add_one[1](x, x, 4, 4, "num_warps"_a = 3); }, {"num_warps", "power of two"}));
  EXPECT_TRUE(fails_with([&] { add_one[1](x, x, 4, 4, "num_warps"_a = 64); }, {"num_warps", "32"}));
  EXPECT_TRUE(fails_with([&] { add_one[-1](x, x, 4, 4); }, {"grid", "-1"}));
  EXPECT_TRUE(fails_with([&] { add_one[std::int64_t{1} << 32](x, x, 4, 4); }, {"grid", "4294967296"}));
  EXPECT_TRUE(fails_with([&] { (void)add_one.defaults({"m"_a = 1}); }, {"default", "'m'"}));
  const View odd = x.reinterpret(uint8).slice(1, 8).reinterpret(int32);
  EXPECT_TRUE(fails_with([&] { add_one[1](odd, x, 2, 2); }, {"'from'", "aligned"}));
  if (backend() == Backend::interpreter) return;
  EXPECT_TRUE(fails_with([&] { add_one[1](x, Array(x, Device::cpu()), 4, 4); }, {"'to'", "cpu", "cuda:0"}));
}

TEST(Cache, TracesOnceForEachSignatureWhateverTheThread) {
  const Kernel kernel = put.do_not_specialize({"value"});
  std::vector<Array> outs;
  for (int i = 0; i < 8; ++i) outs.emplace_back(int32, Shape{1});
  traces = 0;
  std::vector<std::thread> threads;
  for (int i = 0; i < 8; ++i) threads.emplace_back([&, i] { kernel[1](outs[i], i); });
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(traces, 1);
  for (int i = 0; i < 8; ++i) EXPECT_EQ(outs[i].to_vector<int>()[0], i);
  kernel[1](outs[0], 1.5);
  EXPECT_EQ(traces, 2);
}

namespace first {
TL_KERNEL(twin, Tensor out) { tl::store(out, 1); }
}  // namespace first
namespace second {
TL_KERNEL(twin, Tensor out) { tl::store(out, 2); }
}  // namespace second

TEST(Cache, KernelsOfOneNameStayApart) {
  const Array out(int32, {2});
  first::twin[1](out);
  second::twin[1](out.slice(1, 1));
  second::twin[1](out);
  first::twin[1](out.slice(1, 1));
  EXPECT_EQ(out.to_vector<int>(), (std::vector{2, 1}));
}

}  // namespace
}  // namespace tegula::test

#include "tests/runtime/common.h"

namespace tegula::test {
namespace {

TEST(Arrays, HoldWhatTheyWereGiven) {
  const Array numbers(counting<std::int16_t>(6));
  EXPECT_EQ(numbers.dtype(), int16);
  EXPECT_EQ(numbers.device(), Device::automatic());
  EXPECT_EQ(numbers.bytes(), 12U);
  EXPECT_EQ(numbers.to_vector<std::int16_t>(), counting<std::int16_t>(6));
  EXPECT_EQ(Array(std::vector{true, false, true}).to_vector<bool>(), (std::vector{true, false, true}));
  EXPECT_EQ(Array::zeros(float64, {2, 3}).to_vector<double>(), std::vector<double>(6));
  EXPECT_TRUE(Array(int32, {3, 0}).to_vector<int>().empty());
}

TEST(Arrays, MoveBetweenDevices) {
  const Array there(counting(5));
  const Array here(there, Device::cpu());
  EXPECT_NE(here.data(), there.data());
  EXPECT_EQ(static_cast<const int*>(here.data())[4], 4);
}

TEST(Arrays, ViewsShareTheirMemory) {
  const Array numbers(counting(6));
  const std::vector<int> patch = {-1, 256};
  numbers.slice(2, 2).copy_from(View(patch));
  EXPECT_EQ(numbers.reshape({2, 3}).to_vector<int>(), (std::vector{0, 1, -1, 256, 4, 5}));
  EXPECT_EQ(numbers.slice(3, 1).reinterpret(uint8).to_vector<std::uint8_t>(), (std::vector<std::uint8_t>{0, 1, 0, 0}));
}

TEST(Arrays, RefuseWhatDoesNotFit) {
  const Array numbers(counting(6));
  EXPECT_TRUE(fails_with([&] { numbers.slice(4, 3); }, {"3 elements", "index 4", "6"}));
  EXPECT_TRUE(fails_with([&] { numbers.reshape({4, 2}); }, {"6 elements", "[4, 2]"}));
  EXPECT_TRUE(fails_with([&] { numbers.slice(0, 3).reinterpret(int64); }, {"12 bytes", "int64"}));
  EXPECT_TRUE(fails_with([&] { numbers.to_vector<float>(); }, {"int32", "fp32"}));
  EXPECT_TRUE(fails_with([] { Array(int32, {2, -1}); }, {"negative"}));
  EXPECT_TRUE(fails_with([] { Array(int32, {INT64_MAX, 2}); }, {"too large"}));
  EXPECT_TRUE(fails_with([] { Array(uint8, {std::int64_t{1} << 60}); }, {"memory", "1152921504606846976 bytes"}));
}

TEST(Devices, AreNamed) {
  EXPECT_EQ(Device::parse("cpu"), Device::cpu());
  EXPECT_EQ(to_string(Device::automatic()), backend() == Backend::interpreter ? "cpu" : "cuda:0");
  EXPECT_TRUE(fails_with([] { Device::parse("gpu"); }, {"'gpu'", "cuda:N"}));
  EXPECT_THROW(Device::parse("cuda:99"), Error);
}

TEST(Streams, RunLaunchesInOrder) {
  const Array numbers(counting(100));
  const Stream stream(numbers.device());
  for (int i = 0; i < 3; ++i) add_one[by_block](numbers, numbers, 100, 64, "stream"_a = stream);
  stream.synchronize();
  EXPECT_EQ(numbers.to_vector<int>(), counting(100, 3));
}

}  // namespace
}  // namespace tegula::test

// How a launch uses the driver, seen from the emulator.
#include <thread>

#include "tests/runtime/common.h"
#include "tests/support/emulator_api.h"

namespace tegula::test {
namespace {

void* current_context() {
  void* context = nullptr;
  emulator_api().cuCtxGetCurrent(&context);
  return context;
}

TEST(Driver, AThreadWithNoContextIsLeftWithNone) {
  const Array x(counting(32));
  std::thread([&] {
    add_one[1](x, x, 32, 32);
    EXPECT_EQ(current_context(), nullptr);
  }).join();
  EXPECT_EQ(x.to_vector<int>(), counting(32, 1));
}

TEST(Driver, UsesTheStreamsContextOrElseTheCallers) {
  const Array x(counting(32));
  const Stream primary_stream(x.device());
  void* own = emulator().create_context();
  emulator_api().cuCtxPushCurrent(own);
  emulator().set_count_only(true);

  add_one[1](x, x, 32, 32);
  EXPECT_EQ(emulator().counters().last_launch.context, own);
  add_one[1](x, x, 32, 32, "stream"_a = primary_stream.handle());
  EXPECT_NE(emulator().counters().last_launch.context, own);
  EXPECT_EQ(emulator().counters().last_launch.stream, primary_stream.handle());
  EXPECT_EQ(current_context(), own);
  emulator_api().cuCtxPopCurrent(&own);
}

TEST(Driver, SpecialisesOnAlignmentAndOnIntegersThatAreOneOrMultiplesOf16) {
  const Array x(counting(1024));
  const auto compiles = [&](const Kernel& kernel, int skip, int n) {
    emulator().reset();
    kernel[1](x.slice(skip, 512), x.slice(512, 512), n, 512);
    return emulator().counters().compiles;
  };
  const Kernel kernel = add_one.defaults({});
  EXPECT_EQ(compiles(kernel, 0, 512), 1);
  EXPECT_EQ(emulator().counters().widest_load, 16);
  EXPECT_EQ(compiles(kernel, 4, 48), 0);
  EXPECT_EQ(compiles(kernel, 1, 48), 1);
  EXPECT_EQ(emulator().counters().widest_load, 4);
  EXPECT_EQ(compiles(kernel, 0, 47), 1);
  EXPECT_EQ(compiles(kernel, 0, 2), 0);
  EXPECT_EQ(compiles(kernel, 0, 1), 1);

  const Kernel general = add_one.do_not_specialize({"from", "n"});
  EXPECT_EQ(compiles(general, 0, 512), 1);
  EXPECT_EQ(compiles(general, 1, 1), 0);
}

TEST(Driver, ShippedKernelsCanBeCapturedOnceTuned) {
  const Array image = Array::zeros(uint8, {9, 33});
  const Array labels(int32, {9, 33});
  const Array sizes(int32, {9, 33});
  const Array counts(int64, {256});
  const Stream stream(image.device());
  for (const bool capturing : {false, true}) {
    emulator().reset();
    emulator().set_capturing(stream.handle(), capturing);
    kernels::connected_components(image, labels, sizes, {.stream = stream});
    kernels::histogram(image, counts, {.stream = stream});
  }
  EXPECT_EQ(emulator().counters().synchronizations + emulator().counters().allocations + emulator().counters().compiles,
            0);
  emulator().set_capturing(stream.handle(), false);
  EXPECT_EQ(counts.to_vector<std::int64_t>()[0], 9 * 33);
}

}  // namespace
}  // namespace tegula::test

// Runs the tests that are written in C, and those of the C interface that need C++ around them.
#include "tests/interchange/c_test.h"

#include <gmock/gmock.h>
#include <llvm/ADT/SmallVector.h>
#include <tegula/array.h>
#include <tegula/bundle.h>

#include <fstream>
#include <vector>

#include "c/errors.h"
#include "tests/support/fresh_cache.h"

namespace tegula::test {
namespace {

std::vector<tegula_array*> arrays;
Stream stream;
std::string folder;

class InC : public testing::Test {
 public:
  explicit InC(void (*run)()) : run_(run) {}

 private:
  void TestBody() override {  // NOLINT(readability-identifier-naming)
    const FreshCache cache;
    folder = cache.folder;
    stream = Stream(Device::automatic());
    run_();
    for (tegula_array* array : std::exchange(arrays, {})) tegula_array_free(array);
    stream = {};
  }

  void (*run_)();
};

[[maybe_unused]] const bool registered = [] {
  for (const CTest* test : {launch_tests, kernel_tests}) {
    for (; test->name; ++test) {
      testing::RegisterTest("InC", test->name, nullptr, nullptr, __FILE__, __LINE__,
                            [test] { return new InC(test->run); });
    }
  }
  return true;
}();

// Programs that are already built rely on these.
static_assert(sizeof(tegula_tensor) == 88 && sizeof(tegula_argument) == 64 && sizeof(tegula_grid) == 48 &&
              sizeof(tegula_device_properties) == 24);

TEST(CErrors, EveryExceptionBecomesAValue) {
  const auto thrown = [](auto exception) {
    tegula_error* error = c::guarded([&] { throw exception; });
    const std::pair<std::uint32_t, std::string> told(tegula_error_code(error), tegula_error_message(error));
    tegula_error_free(error);
    return told;
  };
  using testing::HasSubstr, testing::Pair;
  EXPECT_THAT(thrown(Error("yours")), Pair(TEGULA_ERROR_FAILED, "yours"));
  EXPECT_THAT(thrown(InternalError("ours")), Pair(TEGULA_ERROR_INTERNAL, "ours"));
  EXPECT_THAT(thrown(std::bad_alloc()), Pair(TEGULA_ERROR_OUT_OF_MEMORY, HasSubstr("out of memory")));
  EXPECT_THAT(thrown(7), Pair(TEGULA_ERROR_INTERNAL, HasSubstr("unknown")));
}

TEST(CErrors, AContainerOfLlvmsThatCannotGrowDoesNotAbort) {
#if LLVM_ADDRESS_SANITIZER_BUILD || LLVM_THREAD_SANITIZER_BUILD
  GTEST_SKIP() << "a sanitizer ends the process at so large an allocation";
#endif
  llvm::SmallVector<char> bytes;
  tegula_error* error = c::guarded([&] { bytes.reserve(std::size_t{1} << 60); });
  EXPECT_EQ(tegula_error_code(error), TEGULA_ERROR_OUT_OF_MEMORY);
  tegula_error_free(error);
}

TEST(CBundles, ServeLaunchesThatMayNotCompile) {
  if (backend() == Backend::interpreter) GTEST_SKIP() << "the CPU compiles nothing";
  const tegula_grid grid{1, {1}, nullptr, nullptr};
  const Array out(int32, {1});
  const auto launch = [&](int value) {
    tegula_kernel* kernel = nullptr;
    OK(
        tegula_load_source("import triton, triton.language as tl\n@triton.jit\ndef put(out, V: tl.constexpr):\n"
                           "    tl.store(out, V)\n",
                           "put", nullptr, 0, &kernel));
    const tegula_argument arguments[] = {
        {nullptr, TEGULA_ARG_POINTER, TEGULA_INT32, 0, 0, nullptr, nullptr, nullptr, out.data()},
        {nullptr, TEGULA_ARG_INTEGER, 0, value, 0, nullptr, nullptr, nullptr, nullptr}};
    tegula_error* error = tegula_launch(kernel, &grid, arguments, 2);
    OK(tegula_synchronize(test_device()));
    tegula_kernel_free(kernel);
    return error;
  };

  for (const int value : {1, 2}) {
    const FreshCache cache;
    const std::string path = cache.folder + "/put.tegula";
    OK(launch(value));
    save_bundle(path);
    clear_cache();
    out.copy_from(View(std::vector{0}));

    OK(tegula_allow_compiling(0));
    FAILS(launch(value), "put");
    std::ifstream file(path, std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    OK(value == 1 ? tegula_load_bundle(path.c_str()) : tegula_load_bundle_bytes(bytes.data(), bytes.size()));
    OK(launch(value));
    OK(tegula_allow_compiling(1));
    EXPECT_EQ(out.to_vector<int>()[0], value);
  }
}

}  // namespace
}  // namespace tegula::test

void check_true(int holds, const char* text, const char* file, int line) {
  if (!holds) ADD_FAILURE_AT(file, line) << "not true: " << text;
}

void check_near(double got, double wanted, double tolerance, const char* file, int line) {
  const testing::ScopedTrace trace(file, line, "here");
  if (!testing::Test::HasFailure()) {
    EXPECT_NEAR(got, wanted, tolerance);
  }
}

void check_error(tegula_error* error, const char* words, const char* file, int line) {
  const testing::ScopedTrace trace(file, line, "here");
  EXPECT_EQ(tegula_error_code(error), words ? TEGULA_ERROR_FAILED : 0) << tegula_error_message(error);
  EXPECT_THAT(tegula_error_message(error), testing::HasSubstr(words ? words : ""));
  tegula_error_free(error);
}

int32_t test_device() { return tegula::Device::automatic().index(); }

void* test_stream() { return tegula::test::stream.handle(); }

const char* test_folder() { return tegula::test::folder.c_str(); }

const tegula_tensor* upload(tegula_tensor like) {
  tegula_tensor placed = like;
  placed.device = test_device();
  tegula_array*& array = tegula::test::arrays.emplace_back();
  OK(tegula_array_new(&placed, &array));
  if (like.data) OK(tegula_copy(tegula_array_tensor(array), &like));
  return tegula_array_tensor(array);
}

void download(void* to, const tegula_tensor* from) {
  tegula_tensor host = *from;
  host.data = to;
  host.device = TEGULA_CPU;
  OK(tegula_synchronize(from->device));
  OK(tegula_copy(&host, from));
}

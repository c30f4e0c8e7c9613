#include <atomic>
#include <cstdlib>

#include "tests/runtime/common.h"

namespace {
std::atomic<int> allocations = 0;
thread_local bool counting_allocations = false;
}  // namespace

// LLVM's containers call malloc and not operator new, so glibc's allocator itself is wrapped. A sanitizer has its own.
#ifndef __SANITIZE_ADDRESS__
extern "C" {
void* __libc_malloc(std::size_t bytes);
void* __libc_realloc(void* memory, std::size_t bytes);

void* malloc(std::size_t size) noexcept {
  allocations += counting_allocations ? 1 : 0;
  return __libc_malloc(size);
}

void* realloc(void* ptr, std::size_t size) noexcept {
  allocations += counting_allocations ? 1 : 0;
  return __libc_realloc(ptr, size);
}
}
#endif

namespace tegula::test {
namespace {

int count_allocations(const std::function<void()>& action) {
  allocations = 0;
  counting_allocations = true;
  action();
  counting_allocations = false;
  return allocations;
}

TL_KERNEL(everything, std::vector<Tensor> inputs, Tensor bias, Tensor out, Tensor n, std::string_view NAME,
          bool HAS_BIAS, int BLOCK) {
  const auto i = tl::program_id(0) * BLOCK + tl::arange(0, BLOCK);
  Tensor total = tl::load(inputs[0] + i, i < n) * tl::load(inputs[1] + i, i < n);
  if (HAS_BIAS) total += tl::load(bias);
  tl::store(out + i, total + NAME.size(), i < n);
}

TEST(WarmLaunch, AllocatesNothing) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "allocations cannot be counted under AddressSanitizer";
#endif
  const Kernel kernel =
      everything.autotune(three_blocks()).heuristics({{"HAS_BIAS", [](auto& a) { return !a["bias"].is_none(); }}});
  const std::vector<Array> inputs(2, Array(counting(100)));
  const Array out(int32, {100});
  const Stream stream(out.device());
  const auto launch = [&] {
    kernel[by_block](inputs, tl::none, out, 100, "NAME"_a = "a name too long for a small string", "stream"_a = stream);
  };
  EXPECT_GT(count_allocations(launch), 0);
  launch();
  EXPECT_EQ(out.to_vector<int>()[9], 9 * 9 + 34);
  if (backend() == Backend::emulator) emulator().set_count_only(true);
  EXPECT_EQ(count_allocations(launch), 0);
}

}  // namespace
}  // namespace tegula::test

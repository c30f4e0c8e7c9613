#include <atomic>
#include <cstdlib>

#include "runtime/store/format.h"
#include "tests/runtime/common.h"

namespace {
std::atomic<int> allocations = 0;
thread_local bool counting_allocations = false;
/// How many more allocations this thread is granted, if that is not negative.
thread_local int granted = -1;

[[maybe_unused]] bool allows_allocation() {
  allocations += counting_allocations ? 1 : 0;
  if (granted == 0) return false;
  if (granted > 0) --granted;
  return true;
}
}  // namespace

// LLVM's containers call malloc and not operator new, so glibc's allocator itself is wrapped. A sanitizer has its own.
#ifndef __SANITIZE_ADDRESS__
extern "C" {
void* __libc_malloc(std::size_t bytes);
void* __libc_realloc(void* memory, std::size_t bytes);

void* malloc(std::size_t size) noexcept { return allows_allocation() ? __libc_malloc(size) : nullptr; }

void* realloc(void* ptr, std::size_t size) noexcept {
  return allows_allocation() ? __libc_realloc(ptr, size) : nullptr;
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

TEST(OutOfMemory, AnArchiveThrowsWhicheverAllocationFails) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "allocations cannot be refused under AddressSanitizer";
#endif
  const store::StoredVariant variant{"k", "", "", 90, {codegen::Specialization::one}, {"k", 32}, "cubin"};
  const store::Archive archive{{variant}, {{"k", "", "", 90, "größe", {{"BLOCK=64", 0.25, "", true}}}}};
  const auto round_trip = [&] { store::decode(store::encode(archive)); };
  const int needed = count_allocations(round_trip);
  int thrown = 0;
  for (int limit = 0; limit < needed; ++limit) {
    try {
      granted = limit;
      round_trip();
    } catch (const std::bad_alloc&) {
      ++thrown;
    }
    granted = -1;
  }
  EXPECT_GT(needed, 0);
  EXPECT_EQ(thrown, needed);
}

}  // namespace
}  // namespace tegula::test

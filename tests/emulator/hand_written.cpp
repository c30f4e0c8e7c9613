#include "tests/emulator/hand_written.h"

#include <stdexcept>

namespace tegula::test {
namespace {

constexpr std::string_view heading = R"(using u32 = unsigned;
namespace tl {
The emulator must not compile this.
}  // namespace tl
namespace tl {
TL_LOAD(load, ".global")
TL_LOAD(load_volatile, ".volatile.global")
TL_STORE(store, ".global")
TL_ATOMIC(atomic_add, u32, "r", ".relaxed.gpu.global", "add.u32")
TL_ATOMIC(atomic_of_the_wrong_width, u32, "r", ".relaxed.gpu.global", "add.u64")
)";

constexpr std::string_view opening = R"(
}  // namespace tl
extern "C" __global__ void __launch_bounds__(128) probe(
    u32* x) {
  u32* s = tl::shared_memory<u32>(0);
  u32 t = tl::thread_id(), v[4] = {t, t, t, t};
#line 1 "body.cpp"
)";

}  // namespace

void HandWritten::SetUp() {
  ASSERT_EQ(api.cuDevicePrimaryCtxRetain(&context, 0), cuda::success);
  ASSERT_EQ(api.cuCtxPushCurrent(context), cuda::success);
  ASSERT_EQ(api.cuMemAlloc(&memory, words * sizeof(unsigned)), cuda::success);
  ASSERT_EQ(api.cuMemsetD8Async(memory, 0, words * sizeof(unsigned), nullptr), cuda::success);
  emulator().reset();
}

void HandWritten::TearDown() {
  emulator().reset();
  EXPECT_EQ(api.cuMemFree(memory), cuda::success);
  EXPECT_EQ(api.cuCtxPopCurrent(&context), cuda::success);
}

std::string HandWritten::source_of(std::string_view body, std::string_view instances) {
  return std::string(heading).append(instances).append(opening).append(body) + "\n}\n";
}

cuda::KernelHandle HandWritten::build(std::string_view body, std::string_view instances, const char* option) {
  cuda::ProgramHandle program = nullptr;
  api.nvrtcCreateProgram(&program, source_of(body, instances).c_str(), "probe.cu", 0, nullptr, nullptr);
  const bool compiled = api.nvrtcCompileProgram(program, option ? 1 : 0, &option) == 0;
  std::size_t size = 0;
  (compiled ? api.nvrtcGetCUBINSize : api.nvrtcGetProgramLogSize)(program, &size);
  std::string output(size, '\0');
  (compiled ? api.nvrtcGetCUBIN : api.nvrtcGetProgramLog)(program, output.data());
  api.nvrtcDestroyProgram(&program);
  if (!compiled) throw Error(output);

  cuda::LibraryHandle library = nullptr;
  cuda::KernelHandle kernel = nullptr;
  EXPECT_EQ(api.cuLibraryLoadData(&library, output.data(), nullptr, nullptr, 0, nullptr, nullptr, 0), cuda::success);
  EXPECT_EQ(api.cuLibraryGetKernel(&kernel, library, "probe"), cuda::success);
  return kernel;
}

cuda::Status HandWritten::launch(cuda::KernelHandle kernel, const LaunchShape& shape) {
  void* parameters[] = {&memory};
  return api.cuLaunchKernel(kernel, shape.programs, 1, 1, shape.threads, 1, 1, shape.shared_bytes, shape.stream,
                            parameters, nullptr);
}

std::vector<unsigned> HandWritten::read_memory() const {
  std::vector<unsigned> host(words);
  const auto address = reinterpret_cast<cuda::Address>(host.data());
  EXPECT_EQ(api.cuMemcpyAsync(address, memory, words * sizeof(unsigned), nullptr), cuda::success);
  return host;
}

testing::AssertionResult HandWritten::is_error(cuda::Status status, cuda::Status expected, Words explanation) const {
  const char* text = nullptr;
  api.cuGetErrorString(status, &text);
  if (status != expected) return testing::AssertionFailure() << "the status is " << status << ": " << text;
  return fails_with([&] { throw Error(text); }, explanation);
}

}  // namespace tegula::test

// The surroundings of the reference pages' blocks of C++. Kernels and the pass are run, and host code is only compiled.
#include <tegula/tegula.h>

#include <iostream>

#include "language/the_language.1.cpp"

using namespace tegula::literals;

namespace host {

using tegula::Array, tegula::Kernel, tegula::Stream;

void launching(const Kernel& kernel, Array x, Array out, int rows, int width, int across, int down, Stream stream) {
#include "runtime/launching.1.cpp"
}

void deriving(const Kernel& kernel) {
#include "runtime/deriving_kernels.1.cpp"
}

void retuning(const Kernel& loaded) {
#include "runtime/tuning.1.cpp"
}

void warming_up(const Kernel& kernel, const Kernel& first, int grid, int n, Array x, Array y, Array out, Array bytes,
                Array counts) {
#include "runtime/warming_up_and_graphs.1.cpp"
}

void listening() {
#include "runtime/events.1.cpp"
}

void loading(Array x, Array out, int rows, int width) {
#include "python/triton_source.1.cpp"
}

void giving_globals() {
#include "python/what_is_evaluated.1.cpp"
}

void shipping(){
#include "caching/bundles.1.cpp"
}

DLManagedTensorVersioned* sharing(DLManagedTensor* theirs, const Kernel& kernel, int grid, Array out, int n) {
#include "interchange/dlpack.1.cpp"
  return ours;
}

void attending(Array q, Array k, Array v, Array out, Stream stream) {
  using namespace tegula;
#include "kernels/streams_and_workspace.1.cpp"
}

void cleaning(Array masks, Array out, Stream stream, Array workspace) {
  using namespace tegula;
#include "kernels/holes_and_specks.1.cpp"
}

#include "porting/port.1.cpp"

void normalising(Array x, Array weight, Array out, int rows, int width) {
#include "porting/port.2.cpp"
}

}  // namespace host

TL_KERNEL(windows, Tensor a, Tensor b, Tensor c, Tensor M, Tensor N, Tensor K, Tensor stride, int BM, int BN, int BK) {
  const Tensor top = 0, left = 0;
  auto acc = tl::zeros({BM, BN}, tl::float32);
#include "language/block_pointers_and_descriptors.1.cpp"
  tl::make_tensor_descriptor(c, {M, N}, {N, 1}, {BM, BN}).store({top, left}, acc);
}

TL_KERNEL(count_bytes, Tensor bytes, Tensor counts, Tensor n, int BLOCK){
#include "language/scratch_memory.1.cpp"
}

TL_KERNEL(find_roots, Tensor parents, Tensor out) {
  const auto nodes = tl::arange(0, 4);
#include "language/elements_that_go_their_own_way.1.cpp"
  tl::store(out + nodes, roots);
}

TL_KERNEL(fast_tanh, Tensor at) {
  const auto x = tl::load(at);
#include "language/inline_ptx.1.cpp"
  tl::store(at, y);
}

#include "dsl/ir/verifier.h"
#include "tests/codegen/traced.h"

namespace tegula::codegen {
using namespace ir;
#include "architecture/adding_a_pass.1.cpp"
}  // namespace tegula::codegen

namespace tegula::test {
namespace {

using testing::ElementsAre;

TEST(Language, ScalesAllButTheMaskedElement) {
  const Array x(std::vector<float>{1, 2, 3, 4});
  scale[2](x, 10, 3, 2);
  EXPECT_THAT(x.to_vector<float>(), ElementsAre(10, 20, 30, 4));
}

TEST(Language, WindowsFeedADot) {
  const Array a(std::vector<float>{1, 2, 3}), b(std::vector<float>{1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1});
  const Array c(float32, {4});
  windows[1](a, b, c, 1, 4, 3, 3, "BM"_a = 2, "BN"_a = 4, "BK"_a = 2);
  EXPECT_THAT(c.to_vector<float>(), ElementsAre(1, 2, 3, 6));
}

TEST(Language, ScratchMemoryCountsBytes) {
  const Array counts(int32, {256});
  count_bytes[1](Array(std::vector<std::uint8_t>{7, 255, 7}), counts, 3, 2);
  std::vector<int> expected(256);
  expected[7] = 2;
  expected[255] = 1;
  EXPECT_EQ(counts.to_vector<int>(), expected);
}

TEST(Language, ElementsFindTheirRoots) {
  const Array roots(int32, {4});
  find_roots[1](Array(std::vector{0, 0, 1, 3}), roots);
  EXPECT_THAT(roots.to_vector<int>(), ElementsAre(0, 0, 0, 3));
}

TEST(Language, InlinePtxReachesTheCudaC) {
  EXPECT_THAT(fast_tanh.emit({}, Array(float32, {1})), testing::HasSubstr("tanh.approx.f32 %0, %1;"));
}

TEST(Architecture, ThePassReplacesOnlySquares) {
  const auto powers_left = [](const auto& exponent) {
    ir::Function function = traced([&](const Tensor& p, const Tensor&, const Tensor& n) {
      tl::store(p + tl::arange(0, 8), tl::pow(tl::load(p + tl::arange(0, 8)), exponent(n)));
    });
    codegen::square_powers(function);
    ir::verify(function, "square_powers");
    return ir::contains(function.body, [](const ir::Op& op) { return op.opcode == ir::Opcode::pow; });
  };
  EXPECT_FALSE(powers_left([](const Tensor&) { return 2; }));
  EXPECT_TRUE(powers_left([](const Tensor&) { return 3; }));
  EXPECT_TRUE(powers_left([](const Tensor& n) { return n; }));
}

}  // namespace
}  // namespace tegula::test

// Runs the programs of the tutorial and the README. pages_test.cpp builds the first as its reader would.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wreturn-type"  // only the real main may end without a return
#define main first_main
#include "tutorial/a_first_kernel.1.cpp"
#undef main
#pragma GCC diagnostic pop

#include "tutorial/a_loop_and_a_reduction.1.cpp"
#include "tutorial/masks.2.cpp"
#include "tutorial/two_dimensions_and_a_dot.1.cpp"

namespace readme {
#include "README/a_kernel.1.cpp"
}

#include <numeric>
#include <sstream>

#include "tests/docs/manual.h"

namespace {

using testing::ElementsAre;

class Tutorial : public tegula::test::Manual {
 protected:
  ~Tutorial() override { std::cout.rdbuf(standard_output_); }

  /// What was printed since the last call.
  std::string printed() { return std::exchange(printed_, {}).str(); }

  /// A kernel's lines are those of the page here, and those of main.cpp for the reader.
  static std::string in_main(std::string text, const std::string& kernel, int first_line) {
    const int offset = first_line - std::stoi(block(kernel).substr(std::size("#line")));
    const std::regex place(R"(.*/tutorial\.md:(\d+))");
    for (std::smatch match; std::regex_search(text, match, place);) {
      text.replace(match.position(), match.length(), "main.cpp:" + std::to_string(std::stoi(match[1]) + offset));
    }
    return text;
  }

 private:
  std::stringbuf printed_;
  std::streambuf* standard_output_ = std::cout.rdbuf(&printed_);
};

TEST_F(Tutorial, SixNumbersWithoutAMaskAreAnError) {
  const std::string error = tegula::tools::error_of([] {
#include "tutorial/masks.1.cpp"
  });
  EXPECT_EQ(in_main(error, "tutorial/a_first_kernel.1.cpp", 1) + '\n', block("tutorial/masks.1.text"));
}

TEST_F(Tutorial, AMaskCuresIt) {
#include "tutorial/masks.3.cpp"
  EXPECT_TRUE(is_shown(printed(), block("tutorial/masks.2.text")));
}

TEST_F(Tutorial, ALoopGivesTheLengthsOfRows) {
#include "tutorial/a_loop_and_a_reduction.2.cpp"
  EXPECT_TRUE(is_shown(printed(), block("tutorial/a_loop_and_a_reduction.1.text")));
}

TEST_F(Tutorial, OneTileGivesASmallProduct) {
#include "tutorial/two_dimensions_and_a_dot.2.cpp"
  EXPECT_TRUE(is_shown(printed(), block("tutorial/two_dimensions_and_a_dot.1.text")));
}

TEST_F(Tutorial, TheTunedKernelRunsAndIsExplained) {
#include "tutorial/tuning.1.cpp"
  EXPECT_TRUE(is_shown(printed(), block("tutorial/tuning.1.text")));
#include "tutorial/what_the_compiler_made_of_it.1.cpp"
  EXPECT_TRUE(is_shown(in_main(printed(), "tutorial/two_dimensions_and_a_dot.1.cpp", 37),
                       block("tutorial/what_the_compiler_made_of_it.1.text")));
  EXPECT_THAT(tuned.emit({.as = tegula::Stage::report}, a, a, c, 256, 256, 256),
              testing::ContainsRegex("load by TMA.*from a.*load by TMA.*from b"));
}

TEST_F(Tutorial, TheMatmulIsRightForSizesThatNoTileDivides) {
  constexpr int M = 37, N = 21, K = 43;
  std::vector<float> a(M * K), b(K * N), product(M * N);
  for (int i = 0; i < M * K; ++i) a[i] = i % 7 - 3;
  for (int i = 0; i < K * N; ++i) b[i] = i % 5 - 2;
  for (int i = 0; i < M * N; ++i) {
    for (int k = 0; k < K; ++k) product[i] += a[i / N * K + k] * b[k * N + i % N];
  }
  const Array c(tl::float32, {M, N});
  matmul[{3, 2}](Array(a), Array(b), c, M, N, K, 16, 16, 16);
  EXPECT_EQ(c.to_vector<float>(), product);
}

using Readme = tegula::test::Manual;

TEST_F(Readme, SumsRows) {
  std::vector<float> numbers(2000);
  std::iota(numbers.begin(), numbers.end(), 0.0F);
  const Array sums(tl::float32, {2});
  readme::sum_rows(Array(numbers), sums, 2, 1000);
  EXPECT_THAT(sums.to_vector<float>(), ElementsAre(499500, 1499500));
}

TEST_F(Readme, LoadsASoftmax) {
  put("ops.py", get("examples/load_softmax.py") + "\nsoftmax = softmax_rows\n");
  const int rows = 2, width = 2;
  const Array x(std::vector<float>{3, 3, 1, -1000}), out(tl::float32, {rows, width});
#include "README/a_kernel.2.cpp"
  EXPECT_THAT(out.to_vector<float>(), ElementsAre(0.5, 0.5, 1, 0));
}

}  // namespace

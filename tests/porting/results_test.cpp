// Runs ported kernels, and compares with what Triton gave or with what their Python source gives.
#include <gmock/gmock.h>

#include "tests/cases/recorded_case.h"
#include "tests/porting/ported.h"
#include "tests/support/errors.h"

namespace tegula::test {
namespace {

using namespace literals;

const std::filesystem::path tests = TEGULA_TESTS;

/// All the main cases, and those of breadth/ whose kernels are ported.
std::vector<std::string> ported_cases() {
  std::vector<std::string> paths;
  for (const std::string& name : case_names(tests / "cases/recorded")) paths.push_back("recorded/" + name);
  for (const std::string& name : case_names(tests / "cases/breadth/recorded")) {
    const RecordedCase recorded(tests / "cases/breadth/recorded" / (name + ".safetensors"));
    if (ported_kernels().contains(recorded.kernel())) paths.push_back("breadth/recorded/" + name);
  }
  return paths;
}

class Ported : public testing::TestWithParam<std::string> {};

TEST_P(Ported, GivesWhatTritonGave) {
  const RecordedCase recorded(tests / "cases" / (GetParam() + ".safetensors"));
  recorded.expect_results_of(ported_kernels().at(recorded.kernel()));
}

INSTANTIATE_TEST_SUITE_P(Cases, Ported, testing::ValuesIn(ported_cases()), name_of_test);

Kernel corner_in_python(const std::string& name) { return load(tests / "porting/kernels/corners.py", name); }

template <class... A>
std::vector<double> results_of(const Kernel& kernel, const A&... arguments) {
  const Array out = Array::zeros(float64, {64});
  kernel[1](out, arguments...);
  return out.to_vector<double>();
}

class Corner : public testing::TestWithParam<std::string> {};

TEST_P(Corner, GivesWhatItsSourceGives) {
  const Kernel source = corner_in_python(GetParam());
  const Kernel& ported = ported_kernels().at("corners.py:" + GetParam());
  const Array x(std::vector<std::int8_t>{100});
  const Array h(std::vector{Float16(0.3)});
  for (const int n : {-5, 2, 3, 6}) {
    for (const auto& [a, b] : {std::pair{-7, 2}, {7, -2}, {1, 1}, {0, 3}}) {
      for (const bool on : {false, true}) {
        EXPECT_EQ(results_of(ported, x, h, n, a, b, on), results_of(source, x, h, n, a, b, on))
            << "n=" << n << " A=" << a << " B=" << b << " ON=" << on;
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Corners, Corner,
                         testing::Values("division", "wide_numbers", "precedence", "logic", "weak_literals", "scopes",
                                         "order", "returns", "names", "large_products", "flags", "shapes", "tables",
                                         "absent"),
                         name_of_test);

TEST(PortedDecorators, PruneAndComputeAsTheirSourceDoes) {
  for (const std::string name : {"pruned_in_a_loop", "pruned_by_a_filter"}) {
    for (const int n : {4, 5, 7}) {
      EXPECT_EQ(results_of(ported_kernels().at("corners.py:" + name), n), results_of(corner_in_python(name), n))
          << name << " n=" << n;
    }
  }
}

TEST(PortedParameters, KeepAnIntegerThatReplacesAFloat) {
  EXPECT_EQ(results_of(ported_kernels().at("corners.py:scaled"), 16'777'217, 1)[0], 16'777'217);
}

TEST(PortedParameters, MayBeFarLargerThanTheBlockThatTheyLimit) {
  EXPECT_EQ(results_of(ported_kernels().at("corners.py:limited"), 1 << 20)[3], 0x1p40);
}

TEST(PortedExample, NormalisesRows) {
  const Array x(std::vector<float>{2, -2, 2, 1, 5, 7}), weight(std::vector<float>{1, 2, 3});
  const Array out = Array::zeros(float32, {6});
  ported_kernels().at("rms_norm.py:rms_norm")[2](x, weight, out, 3);
  EXPECT_THAT(out.to_vector<float>(), testing::Pointwise(testing::FloatNear(1e-5), {1.0, -2.0, 3.0, 0.2, 2.0, 4.2}));
}

TEST(PortedParameters, KeepTheirNamesAndAnnotations) {
  const Kernel& ported = ported_kernels().at("corners.py:keywords");
  EXPECT_EQ(ported.parameters(), corner_in_python("keywords").parameters());
  EXPECT_EQ(results_of(ported, "do"_a = 1, "this"_a = 2, "keywords"_a = 3, "wide"_a = 0.1)[0], 7 + 0.1);
}

TEST(PortedParameters, MayBeNamedAsMacrosAre) {
  const Kernel& ported = ported_kernels().at("corners.py:macros");
  EXPECT_EQ(ported.parameters(), corner_in_python("macros").parameters());
  EXPECT_EQ(results_of(ported, 9, 2, 3, 4, 5, 6, 100, 200, 400, 800)[0], 7 + 12 + 30 + 1500);
}

TEST(PortedStrings, KeepEveryCharacter) {
  const Kernel& ported = ported_kernels().at("corners.py:texts");
  EXPECT_EQ(results_of(ported, 3, std::string("a\0b", 3))[0], 106);
  EXPECT_EQ(results_of(ported, 3, "a")[0], 6);
}

TEST(PortedParameters, RefuseAValueThatTheirTypeCannotHold) {
  const Array x = Array::zeros(int8, {1});
  EXPECT_TRUE(fails_with([&] { results_of(ported_kernels().at("corners.py:division"), x, x, 1, 2.5, 1, true); },
                         {"'A'", "expected an integer"}));
}

}  // namespace
}  // namespace tegula::test

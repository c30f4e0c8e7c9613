// Repeats launches that Triton made, from the same source, and compares.
#include <tegula/load.h>

#include <cstdlib>

#include "tests/cases/recorded_case.h"
#include "tests/support/backend.h"

namespace tegula::test {
namespace {

std::filesystem::path folder() {
  const char* other = std::getenv("TEGULA_CASES");
  return other ? other : TEGULA_CASES;
}

class Recorded : public testing::TestWithParam<std::string> {};

TEST_P(Recorded, GivesWhatTritonGave) {
  if (GetParam().starts_with("ptx.") && backend() != Backend::gpu) GTEST_SKIP() << "only a GPU runs inline PTX";
  const RecordedCase recorded(folder() / "recorded" / (GetParam() + ".safetensors"));
  const std::string& kernel = recorded.kernel();
  const std::size_t colon = kernel.find(':');
  recorded.expect_results_of(load(folder() / "kernels" / kernel.substr(0, colon), kernel.substr(colon + 1)));
}

INSTANTIATE_TEST_SUITE_P(Cases, Recorded, testing::ValuesIn(case_names(folder() / "recorded")), name_of_test);

}  // namespace
}  // namespace tegula::test

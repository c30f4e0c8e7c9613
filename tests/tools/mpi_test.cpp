// examples/mpi_histogram.cpp, as four ranks on this machine.
#include <array>
#include <fstream>
#include <random>

#include "tests/support/backend.h"
#include "tests/tools/sandbox.h"

namespace tegula::tools {
namespace {

using Counts = std::array<std::int64_t, 256>;

/// Open MPI's settings: any user and any number of cores will do, and nothing leaves the machine.
constexpr std::string_view settings =
    "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 "
    "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_hwloc_base_binding_policy=none "
    "OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader "
    "OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_MCA_oob_tcp_if_include=lo";

class MpiHistogram : public Sandbox {
 protected:
  /// The variable TEGULA_MPI_HISTOGRAM may name another copy of the example.
  static Outcome mpiexec(std::string_view words) {
    setenv("TEGULA_MPI_HISTOGRAM", TEGULA_MPI_HISTOGRAM, 0);
    return shell(sformat("{} timeout 600 '{}' {}", settings, TEGULA_MPIEXEC, words));
  }

  /// Gives the ranks' messages.
  static std::string expect_counts(const Counts& counts) {
    std::string table;
    for (int value = 0; value < 256; ++value) table += sformat("{} {}\n", value, counts.at(value));
    const Outcome outcome = mpiexec(sformat("-n 4 {} data", example));
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    EXPECT_EQ(outcome.out, table);
    return outcome.err;
  }

  static Counts put_random(std::size_t size) {
    std::minstd_rand random;
    std::string bytes(size, 0);
    Counts counts{};
    for (char& byte : bytes) ++counts.at(static_cast<unsigned char>(byte = static_cast<char>(random() >> 8)));
    put("data", bytes);
    return counts;
  }

  static constexpr std::string_view example = "\"$TEGULA_MPI_HISTOGRAM\"";
  const bool on_cpu = test::backend() == test::Backend::interpreter;

 private:
  test::ScopedEnvironment cache_size_{"TEGULA_CACHE_MB", "64"};
};

TEST_F(MpiHistogram, FourRanksCountTheirSharesAndFillOneCache) {
  const Counts counts = put_random(40'003);
  const std::string messages = expect_counts(counts);
  EXPECT_THAT(messages, HasSubstr(on_cpu ? "rank 0: 10001 bytes on cpu" : "rank 0: 10001 bytes on cuda:0"));
  EXPECT_THAT(messages, HasSubstr(on_cpu ? "rank 3: 10000 bytes on cpu" : "rank 3: 10000 bytes on cuda:"));
  if (on_cpu) return;
  // One variant between them. So few bytes need no tuning.
  EXPECT_THAT(shell("tegula cache").out, testing::ContainsRegex("\ncount_bytes +sm_[0-9]+ +1 +0\n"));
  const test::ScopedEnvironment from_the_cache("TEGULA_NO_COMPILE", "1");
  expect_counts(counts);
}

TEST_F(MpiHistogram, AFileMayBeShorterThanTheRanks) {
  expect_counts(put_random(0));
  expect_counts(put_random(3));
}

TEST_F(MpiHistogram, AShareMayTakeManyPiecesAndPassTwoGibibytes) {
  if (test::backend() == test::Backend::emulator) GTEST_SKIP() << "too slow on the emulator";
  // Mostly holes, with a mark at each end of each share.
  const std::int64_t share = (std::int64_t{1} << (on_cpu ? 24 : 31)) + 5;
  Counts counts{4 * share - 8};
  std::ofstream file("data", std::ios::binary);
  for (int mark = 1; mark <= 8; ++mark) {
    file.seekp(mark / 2 * share - (mark % 2 == 0)).put(static_cast<char>(mark));
    counts.at(mark) = 1;
  }
  file.close();
  expect_counts(counts);
}

TEST_F(MpiHistogram, AFailureOnOneRankEndsAll) {
  put("data", "abcd");
  put("longer", "abcde");
  for (const auto& [file, message] : {std::pair("absent", "rank 3: absent: its size cannot be found: No such file"),
                                      std::pair("longer", "rank 3: longer: its size is not the one that rank 0")}) {
    const Outcome outcome = mpiexec(sformat("-n 3 {0} data : -n 1 {0} {1}", example, file));
    EXPECT_EQ(outcome.code, 1);
    EXPECT_THAT(outcome.out, testing::Not(HasSubstr("\n255 ")));
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace tegula::tools

#include "runtime/store/draft.h"

#include <fcntl.h>
#include <gmock/gmock.h>

#include <csignal>
#include <thread>

#include "tests/store/scratch.h"

namespace tegula::test {
namespace {

using store::Draft;
using testing::ElementsAre;
using testing::KilledBySignal;

class Drafts : public testing::TestWithParam<Draft::Naming> {
 protected:
  Drafts() { write_file(target, "old"); }

  void expect_only(std::string_view contents) const {
    EXPECT_THAT(files_in(scratch.path), ElementsAre(target));
    EXPECT_EQ(read_file(target), contents);
  }

  /// In the child of a death test.
  void interrupt(int signal) const {
    Draft draft(target, {}, GetParam());
    draft.file().write("new");
    std::thread([&] { raise(signal); }).join();
    draft.commit();
    _exit(0);
  }

  const Scratch scratch;
  const fs::path target = scratch / "file";
};

TEST_P(Drafts, ChangeNothingUntilTheyAreCommitted) {
  Draft(target, {}, GetParam()).file().write("new");
  expect_only("old");
  Draft draft(target, {}, GetParam());
  draft.file().write("new");
  draft.commit();
  expect_only("new");
}

TEST_P(Drafts, GoWhenASignalEndsTheProgram) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    EXPECT_EXIT((std::signal(signal, SIG_DFL), Draft::remove_all_on_signals(), interrupt(signal)),
                KilledBySignal(signal), "");
    expect_only("old");
  }
}

TEST_P(Drafts, LeaveAnIgnoredSignalIgnored) {
  EXPECT_EXIT((std::signal(SIGHUP, SIG_IGN), Draft::remove_all_on_signals(), interrupt(SIGHUP)),
              testing::ExitedWithCode(0), "");
  expect_only("new");
}

TEST_P(Drafts, OutliveAKillOnlyIfTheyHaveAName) {
  const int nameless = open(scratch.path.c_str(), O_WRONLY | O_TMPFILE, 0600);
  close(nameless);
  EXPECT_EXIT(interrupt(SIGKILL), KilledBySignal(SIGKILL), "");
  EXPECT_EQ(files_in(scratch.path).size(), nameless >= 0 && GetParam() == Draft::Naming::late_if_possible ? 1 : 2);
  EXPECT_EQ(read_file(target), "old");
}

INSTANTIATE_TEST_SUITE_P(Named, Drafts, testing::Values(Draft::Naming::late_if_possible, Draft::Naming::at_once));

}  // namespace
}  // namespace tegula::test

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/tools/sandbox.h"
#include "tools/formats/output_file.h"

namespace tegula::tools {
namespace {

namespace fs = std::filesystem;

class Files : public Sandbox {
 protected:
  static void write(const std::string& name, std::string_view bytes) {
    OutputFile out(name);
    out.write(bytes);
    out.commit();
  }
};

TEST_F(Files, LookingAtTheHeadConsumesNothing) {
  InputFile file = open("abcdefghijklmnopqrstuvwxyz");
  EXPECT_TRUE(file.head().starts_with("abcdefghij"));
  EXPECT_EQ(as_text(file.read(3, "")), "abc");
  EXPECT_EQ(as_text(file.read(20, "")), "defghijklmnopqrstuvw");
  EXPECT_EQ(as_text(file.read_up_to(20)), "xyz");
  EXPECT_EQ(as_text(file.read_up_to(20)), "");
}

TEST_F(Files, AHugeReadOfASmallFileIsRefusedWithoutAllocating) {
  EXPECT_EQ(error_of([] { open("abc").read(std::size_t{1} << 60, "the moon"); }),
            "sample: is cut short: the moon takes 1152921504606846976 bytes, and 3 are left");
}

TEST_F(Files, AnUnreadableInputNamesTheCause) {
  EXPECT_EQ(error_of([] { InputFile("absent"); }), "absent: cannot be opened: No such file or directory");
  EXPECT_EQ(error_of([] { InputFile("."); }), ".: cannot be read: Is a directory");
}

TEST_F(Files, AnUnwritableOutputIsRefusedBeforeAnyWrite) {
  put("plain", "");
  EXPECT_EQ(error_of([] { OutputFile("absent/a"); }), "absent/a: cannot be written: No such file or directory");
  EXPECT_EQ(error_of([] { OutputFile("plain/a"); }), "plain/a: cannot be written: Not a directory");
  EXPECT_EQ(error_of([] { OutputFile("."); }), ".: cannot be written: Is a directory");
}

TEST_F(Files, WithoutACommitNothingChanges) {
  put("old", "before");
  OutputFile("old").write("after");
  OutputFile("new").write("after");
  EXPECT_EQ(files(), std::set<std::string>{"old"});
  EXPECT_EQ(get("old"), "before");
}

TEST_F(Files, ACommitReplacesTheFileAndKeepsItsPermissions) {
  put("old", "a longer text");
  fs::permissions("old", fs::perms{0640});
  write("old", "after");
  EXPECT_EQ(files(), std::set<std::string>{"old"});
  EXPECT_EQ(get("old"), "after");
  EXPECT_EQ(fs::status("old").permissions(), fs::perms{0640});
}

TEST_F(Files, ANewFileGetsTheUsualPermissions) {
  put("usual", "");
  write("new", "");
  EXPECT_EQ(fs::status("new").permissions(), fs::status("usual").permissions());
}

TEST_F(Files, ALinkIsFollowedAndStaysALink) {
  put("target", "before");
  fs::create_symlink("target", "link");
  write("link", "after");
  EXPECT_TRUE(fs::is_symlink("link"));
  EXPECT_EQ(get("target"), "after");
}

TEST_F(Files, APipeIsWrittenAndNotReplaced) {
  ASSERT_EQ(mkfifo("pipe", 0600), 0);
  const int reader = ::open("pipe", O_RDONLY | O_NONBLOCK);
  write("pipe", "hello");
  std::string heard(5, ' ');
  EXPECT_EQ(read(reader, heard.data(), heard.size()), 5);
  close(reader);
  EXPECT_EQ(heard, "hello");
  EXPECT_TRUE(fs::is_fifo("pipe"));
}

}  // namespace
}  // namespace tegula::tools

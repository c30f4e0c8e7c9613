#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <map>

#include "tests/tools/samples.h"
#include "tests/tools/sandbox.h"
#include "tools/formats/safetensors.h"

namespace tegula::tools {
namespace {

class Histogram : public Sandbox {
 protected:
  static std::string counted(std::string_view bytes) {
    put("input", bytes);
    const Outcome outcome = shell("tegula histogram input");
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    return outcome.out;
  }

  static std::string table(std::map<int, int> counts) {
    std::string text;
    for (int value = 0; value < 256; ++value)
      text += std::to_string(value) + " " + std::to_string(counts[value]) + "\n";
    return text;
  }
};

TEST_F(Histogram, CountsTheBytesOfAnyFile) {
  EXPECT_EQ(counted("abracadabra\xFF"), table({{'a', 5}, {'b', 2}, {'c', 1}, {'d', 1}, {'r', 2}, {255, 1}}));
  EXPECT_EQ(counted(""), table({}));
}

TEST_F(Histogram, AddsUpThePiecesOfALongPipe) {
  EXPECT_EQ(shell("yes | head -c 17000001 | tegula histogram -").out, table({{'y', 8'500'001}, {'\n', 8'500'000}}));
}

TEST_F(Histogram, AddsUpThePiecesOfALongTensor) {
  const std::string values = std::string(std::size_t{1} << 24, 'a') + "bbb";
  EXPECT_EQ(counted(npy("|u1", "(16777219,)", values)), table({{'a', 1 << 24}, {'b', 3}}));
}

TEST_F(Histogram, CountsEverySampleOfAPicture) {
  EXPECT_EQ(counted(png({2, 1, 8, ColourType::rgba}, {1, 2, 2, 255, 0, 1, 2, 255})),
            table({{0, 1}, {1, 2}, {2, 3}, {255, 2}}));
  EXPECT_EQ(counted(png({3, 1, 1}, {1, 0, 1})), table({{0, 1}, {255, 2}}));
  EXPECT_EQ(counted(png({3, 1, 1, ColourType::palette}, {1, 0, 1}, png_chunk("PLTE", "abcdef"))),
            table({{0, 1}, {1, 2}}));
}

TEST_F(Histogram, CountsATensorWithoutItsHeader) {
  EXPECT_EQ(counted(safetensors(R"({"x":{"dtype":"U8","shape":[1,3],"data_offsets":[0,3]}})", "aab")),
            table({{'a', 2}, {'b', 1}}));
}

TEST_F(Histogram, RefusesWiderValues) {
  put("deep.png", png({1, 1, 16}, {300}));
  put("wide.npy", npy("<i2", "(1,)", "ab"));
  expect_refusal("tegula histogram deep.png", 1, "deep.png: has 16-bit samples");
  expect_refusal("tegula histogram wide.npy", 1, "wide.npy: holds int16 values, and the histogram counts uint8");
}

TEST_F(Histogram, WritesTheFormatThatTheNameAsksFor) {
  put("input", "aab");
  for (const char* name : {"a.txt", "a.npy", "a.safetensors"}) {
    EXPECT_EQ(shell(sformat("tegula histogram input --out {}", name)).out, "");
  }
  std::vector<std::int64_t> counts(256);
  counts['a'] = 2;
  counts['b'] = 1;
  EXPECT_EQ(get("a.txt"), table({{'a', 2}, {'b', 1}}));
  EXPECT_EQ(get("a.npy"), npy("<i8", "(256,)", raw(counts)));
  InputFile file("a.safetensors");
  EXPECT_EQ(elements<std::int64_t>(read_safetensors(file).tensors.at("counts")), counts);
}

TEST_F(Histogram, DrawsBarsOnATerminal) {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  ASSERT_TRUE(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
  put("input", std::string(28, 'a') + "A");
  ASSERT_EQ(shell(sformat("tegula histogram input > {}", ptsname(terminal))).code, 0);
  std::string screen;
  for (char c = 0; read(terminal, &c, 1) == 1;) screen += c;
  close(terminal);

  EXPECT_THAT(screen, StartsWith("  0-7   0\r\n"));
  EXPECT_THAT(screen, HasSubstr(" 64-71  ██ 1\r\n"));
  EXPECT_THAT(screen, HasSubstr("██████ 28\r\n"));
  EXPECT_THAT(screen, testing::EndsWith("248-255 0\r\n29 values\r\n"));
}

}  // namespace
}  // namespace tegula::tools

#include <cmath>

#include "tests/tools/samples.h"
#include "tests/tools/sandbox.h"
#include "tools/formats/npy.h"
#include "tools/formats/png.h"
#include "tools/formats/safetensors.h"

namespace tegula::tools {
namespace {

using Labels = std::vector<int>;

// Three regions: two of them touch but differ in value, and one holds together only by a corner.
const std::vector<std::uint8_t> regions = {7, 7, 0, 7,  //
                                           2, 0, 0, 7,  //
                                           0, 0, 7, 0};
const Labels labels_of_regions = {1, 1, 0, 4, 5, 0, 0, 4, 0, 0, 4, 0};

class Label : public Sandbox {
 protected:
  static Labels labels(std::string_view bytes, std::string_view options = {}) {
    put("image", bytes);
    const Outcome outcome = shell(sformat("tegula label image --out labels.npy {}", options));
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    InputFile file("labels.npy");
    return elements<int>(read_npy(file));
  }

  static void expect_refused(std::string_view bytes, std::string_view words) {
    put("image", bytes);
    expect_refusal("tegula label image", 1, sformat("image: {}", words));
  }
};

TEST_F(Label, PrintsTheCountFirst) {
  put("a.npy", npy("|u1", "(3, 4)", raw(regions)));
  const Outcome outcome = shell("tegula label a.npy");
  EXPECT_EQ(outcome.code, 0);
  EXPECT_EQ(outcome.out, "3 components\nsizes in pixels: smallest 1, median 2, largest 3\n");
  EXPECT_THAT(shell("tegula label a.npy --threshold 0").out, StartsWith("2 components\n"));
}

TEST_F(Label, TellsTheFormatByContentAndReadsPipes) {
  put("picture.npy", png({4, 3}, {regions.begin(), regions.end()}));
  put("array.png", npy("|u1", "(3, 4)", raw(regions)));
  put("tensor", safetensors(R"({"mask":{"dtype":"U8","shape":[3,4],"data_offsets":[0,12]}})", raw(regions)));
  for (const char* line : {"tegula label picture.npy", "tegula label array.png", "cat tensor | tegula label -"}) {
    EXPECT_THAT(shell(line).out, StartsWith("3 components\n")) << line;
  }
}

TEST_F(Label, WritesNpyInTheShapeOfTheInput) {
  put("a.npy", npy("|u1", "(2, 1, 1, 2)", "\1\1\1\1"));
  ASSERT_EQ(shell("tegula label a.npy --out a.npy").code, 0);
  EXPECT_EQ(get("a.npy"), npy("<i4", "(2, 1, 1, 2)", raw<int>({1, 1, 3, 3})));
}

TEST_F(Label, WritesLabelsAndSizesAsSafetensors) {
  put("a.npy", npy("|u1", "(3, 4)", raw(regions)));
  ASSERT_EQ(shell("tegula label a.npy --out b.safetensors").code, 0);
  InputFile file("b.safetensors");
  const auto tensors = read_safetensors(file).tensors;
  EXPECT_EQ(elements<int>(tensors.at("labels")), labels_of_regions);
  EXPECT_EQ(elements<int>(tensors.at("sizes")), (std::vector{2, 2, 0, 3, 1, 0, 0, 3, 0, 0, 3, 0}));
  EXPECT_EQ(tensors.at("sizes").shape, (Shape{3, 4}));
}

TEST_F(Label, AColouredPictureHasTheSameComponents) {
  put("a.npy", npy("|u1", "(3, 4)", raw(regions)));
  ASSERT_EQ(shell("tegula label a.npy --out b.PNG").code, 0);
  InputFile file("b.PNG");
  EXPECT_EQ(read_png(file).samples.shape, (Shape{3, 4, 3}));
  EXPECT_EQ(labels(get("b.PNG")), labels_of_regions);
}

TEST_F(Label, APaletteGivesIndicesAndItsThresholdLooksAtColours) {
  const std::string white_black_black = png_chunk("PLTE", raw<std::uint8_t>({255, 255, 255, 0, 0, 0, 0, 0, 0}));
  const std::string picture = png({4, 1, 2, ColourType::palette}, {0, 1, 1, 2}, white_black_black);
  EXPECT_EQ(labels(picture), (Labels{0, 2, 2, 4}));
  EXPECT_EQ(labels(picture, "--threshold 127"), (Labels{1, 0, 0, 0}));
}

TEST_F(Label, ColoursAreEqualOnlyIfEveryBitOfTheirRgbIs) {
  EXPECT_EQ(labels(png({5, 1, 8, ColourType::rgb}, {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0})),
            (Labels{1, 2, 3, 3, 0}));
  EXPECT_EQ(labels(png({5, 1, 16, ColourType::rgb}, {256, 0, 0, 257, 0, 0, 0, 1, 0, 0, 0, 256, 0, 0, 256})),
            (Labels{1, 2, 3, 4, 4}));
  EXPECT_EQ(labels(png({3, 1, 16}, {256, 257, 1})), (Labels{1, 2, 3}));
}

TEST_F(Label, AlphaIsIgnoredWithANote) {
  EXPECT_EQ(labels(png({3, 1, 8, ColourType::grey_alpha}, {5, 0, 5, 255, 0, 255})), (Labels{1, 1, 0}));
  EXPECT_EQ(labels(png({3, 1, 8, ColourType::rgba}, {9, 9, 9, 0, 9, 9, 9, 255, 0, 0, 0, 255})), (Labels{1, 1, 0}));
  EXPECT_EQ(shell("tegula label image --device cpu").err, "tegula: the picture's alpha channel is ignored\n");
  put("opaque", png({2, 1, 8, ColourType::grey_alpha}, {5, 255, 0, 255}));
  EXPECT_EQ(shell("tegula label opaque --device cpu").err, "");
}

TEST_F(Label, AThresholdAppliesToTheExactBt601Grey) {
  // 0.299 * 32 + 0.587 * 32 + 0.114 * 32 is below 32 in floating point. The other greys are 76.245, 149.685 and 29.07.
  const std::string picture = png({4, 1, 8, ColourType::rgb}, {32, 32, 32, 255, 0, 0, 0, 255, 0, 0, 0, 255});
  EXPECT_EQ(labels(picture, "--threshold 29"), (Labels{1, 1, 1, 1}));
  EXPECT_EQ(labels(picture, "--threshold 31.999999999999996"), (Labels{1, 1, 1, 0}));
  EXPECT_EQ(labels(picture, "--threshold 32"), (Labels{0, 2, 2, 0}));
  EXPECT_EQ(labels(picture, "--threshold 76.244"), (Labels{0, 2, 2, 0}));
  EXPECT_EQ(labels(picture, "--threshold 76.245"), (Labels{0, 0, 3, 0}));
}

TEST_F(Label, AThresholdIsOnTheScaleOfTheSamples) {
  EXPECT_EQ(labels(png({3, 1, 16}, {300, 301, 65535}), "--threshold 300"), (Labels{0, 2, 2}));
  EXPECT_EQ(labels(png({3, 1, 1}, {0, 1, 1}), "--threshold 127"), (Labels{0, 2, 2}));
}

TEST_F(Label, IntegersMeetAThresholdExactly) {
  const std::string small = npy("|i1", "(1, 4)", raw<std::int8_t>({-2, -1, 0, 1}));
  EXPECT_EQ(labels(small, "--threshold -1.5"), (Labels{0, 2, 2, 2}));
  EXPECT_EQ(labels(small, "--threshold -1"), (Labels{0, 0, 3, 3}));
  EXPECT_EQ(labels(small, "--threshold 256"), (Labels{0, 0, 0, 0}));
  const std::string large = npy("<u8", "(1, 2)", raw<std::uint64_t>({UINT64_MAX - 1, UINT64_MAX}));
  EXPECT_EQ(labels(large), (Labels{1, 2}));
  EXPECT_EQ(labels(large, "--threshold 18446744073709551614"), (Labels{0, 2}));
  EXPECT_EQ(labels(large, "--threshold -1"), (Labels{1, 1}));
}

TEST_F(Label, FloatsMeetAThresholdOfTheirOwnTypeAndNanIsBackground) {
  EXPECT_EQ(labels(npy("<f4", "(1, 4)", raw<float>({0.1F, 0.2F, NAN, INFINITY})), "--threshold 0.1"),
            (Labels{0, 2, 0, 4}));
  EXPECT_EQ(labels(npy("<f8", "(1, 2)", raw<double>({0.1, 0.1000000001})), "--threshold 0.1"), (Labels{0, 2}));
  const std::string one_two_nan = raw<std::uint16_t>({0x3C00, 0x4000, 0x7E00});
  EXPECT_EQ(labels(npy("<f2", "(1, 3)", one_two_nan), "--threshold 1"), (Labels{0, 2, 0}));
}

TEST_F(Label, Fp8MeetsAThresholdExactly) {
  const auto row = [](const char* dtype, const std::vector<std::uint8_t>& bits) {
    return safetensors(sformat(R"({{"x":{{"dtype":"{}","shape":[1,4],"data_offsets":[0,4]}}}})", dtype), raw(bits));
  };
  const std::string e4m3 = row("F8_E4M3", {0xFE, 0x7F, 0x38, 0x30});  // -448, NaN, 1, 0.5
  EXPECT_EQ(labels(e4m3, "--threshold 0.99"), (Labels{0, 0, 3, 0}));
  EXPECT_EQ(labels(e4m3, "--threshold -1000"), (Labels{1, 0, 3, 3}));
  EXPECT_EQ(labels(row("F8_E5M2", {0x3C, 0x40, 0x7F, 0x7C}), "--threshold 1"), (Labels{0, 2, 0, 4}));  // 1, 2, NaN, inf
  expect_refused(e4m3, "holds fp8e4nv values, so give --threshold");
}

TEST_F(Label, FillsHolesAndRemovesSpecksUpToTheirAreas) {
  const std::string row = npy("|u1", "(1, 9)", raw<std::uint8_t>({7, 7, 0, 7, 0, 0, 2, 2, 2}));
  EXPECT_EQ(labels(row, "--fill-holes 0 --remove-specks 0"), (Labels{1, 1, 0, 4, 0, 0, 7, 7, 7}));
  EXPECT_EQ(labels(row, "--fill-holes 1"), (Labels{1, 1, 1, 1, 0, 0, 7, 7, 7}));
  EXPECT_EQ(labels(row, "--fill-holes 2"), (Labels{1, 1, 1, 1, 1, 1, 7, 7, 7}));
  EXPECT_EQ(labels(row, "--remove-specks 1"), (Labels{1, 1, 0, 0, 0, 0, 7, 7, 7}));
  EXPECT_EQ(labels(row, "--remove-specks 2"), (Labels{0, 0, 0, 0, 0, 0, 7, 7, 7}));
  EXPECT_EQ(shell("tegula label image --remove-specks 9223372036854775807").out, "0 components\n");
}

TEST_F(Label, TheThresholdComesFirstThenHolesAndThenSpecks) {
  const std::string row = npy("<f4", "(1, 8)", raw<float>({3, 2, 0.5, 4, 0.5, 0.5, 5, 6}));
  EXPECT_EQ(labels(row, "--remove-specks 3 --fill-holes 1 --threshold 1"), (Labels{1, 1, 1, 1, 0, 0, 0, 0}));
}

TEST_F(Label, WritesTheSameCleanedLabelsWhenTimed) {
  // The speck leaves a hole, which a second run must not fill.
  const std::string picture = png({7, 1}, {7, 0, 7, 2, 7, 7, 7});
  EXPECT_EQ(labels(picture, "--fill-holes 1 --remove-specks 1 --time"), (Labels{1, 1, 1, 0, 5, 5, 5}));
}

TEST_F(Label, AnAreaIsADecimalWholeNumber) {
  EXPECT_EQ(labels(png({9, 1}, std::vector(9, 1)), "--remove-specks 010"), Labels(9));
  for (const char* flag : {"--fill-holes", "--remove-specks"}) {
    for (const char* area : {"-1", "1.5", "16px", "0x10", "", "9223372036854775808"}) {
      expect_refusal(sformat("tegula label absent {} '{}'", flag, area), 2,
                     sformat("{}: '{}' is not a whole number of pixels", flag, area));
    }
  }
}

TEST_F(Label, AnEmptyArrayHasNoComponentsAndNoPicture) {
  put("a.npy", npy("|b1", "(0, 5)"));
  EXPECT_EQ(shell("tegula label a.npy --out b.npy").out, "0 components\n");
  EXPECT_EQ(get("b.npy"), npy("<i4", "(0, 5)"));
  EXPECT_EQ(shell("tegula label a.npy --fill-holes 4 --remove-specks 4").out, "0 components\n");
  expect_refusal("tegula label a.npy --device cpu --out b.png", 1, "a PNG needs at least one pixel");
}

TEST_F(Label, AnArrayThatLooksLikeAColourImageGetsANote) {
  put("a.npy", npy("|u1", "(2, 1, 3)", "\1\1\1\1\1\1"));
  const Outcome outcome = shell("tegula label a.npy");
  EXPECT_THAT(outcome.out, StartsWith("2 components\n"));
  EXPECT_THAT(outcome.err, HasSubstr("[2, 1, 3] is taken as a batch"));
}

TEST_F(Label, AnUnsuitableFileGetsOneLineWithTheCause) {
  expect_refused("", "is empty");
  expect_refused("1 0 1\n", "is not a PNG, .npy or safetensors file");
  expect_refused("\xFF\xD8\xFF\xE0", "is a JPEG, not a PNG");
  expect_refused(png({1, 1}, {1}).substr(0, 45), "is a damaged PNG");
  expect_refused(npy("<f4", "(1, 1)", "abcd"), "holds fp32 values, so give --threshold");
  expect_refused(npy("|u1", "(2,)", "ab"), "has the shape [2], and labelling takes [H, W]");
  expect_refused(npy("|u1", "(1, 2, 1, 1)", "ab"), "has the shape [1, 2, 1, 1]");
  expect_refused(safetensors("{}"), "holds no tensor");
  expect_refused(safetensors(R"({"a":{"dtype":"U8","shape":[0],"data_offsets":[0,0]},
                                 "b\n":{"dtype":"U8","shape":[0],"data_offsets":[0,0]}})"),
                 R"(holds 2 tensors ("a", "b\n"), and exactly one is needed)");
}

}  // namespace
}  // namespace tegula::tools

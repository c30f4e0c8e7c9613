#include "tools/formats/png.h"

#include <random>

#include "tests/tools/samples.h"
#include "tests/tools/sandbox.h"

namespace tegula::tools {
namespace {

using namespace std::string_view_literals;

class Png : public Sandbox {
 protected:
  static Picture read(std::string_view bytes) {
    InputFile file = open(bytes);
    return read_png(file);
  }

  static std::string refusal(std::string_view bytes) {
    return error_of([&] { read(bytes); });
  }

  static std::vector<int> samples_of(const Picture& picture) {
    if (picture.samples.dtype == uint8) return {picture.samples.bytes.begin(), picture.samples.bytes.end()};
    const std::span wide = picture.samples.as<std::uint16_t>();
    return {wide.begin(), wide.end()};
  }

  static void expect_random_samples_back(const PngHeader& header, std::size_t channels) {
    SCOPED_TRACE(sformat("type {}, {} bits, {} wide, interlaced: {}", static_cast<int>(header.type), header.bits,
                         header.width, header.interlaced));
    const int white = (1 << header.bits) - 1;
    const int scale = header.type == ColourType::grey && header.bits < 8 ? 255 / white : 1;
    std::mt19937 random(header.bits);
    std::vector<int> stored;
    std::vector<int> expected;
    while (stored.size() < channels * header.width * header.height) {
      stored.push_back(std::uniform_int_distribution(0, white)(random));
      expected.push_back(stored.back() * scale);
    }
    const bool indexed = header.type == ColourType::palette;
    const Picture picture =
        read(png(header, stored, indexed ? png_chunk("PLTE", std::string(3 << header.bits, 'x')) : ""));
    EXPECT_EQ(picture.samples.shape, (Shape{header.height, header.width, static_cast<int>(channels)}));
    EXPECT_EQ(samples_of(picture), expected);
    EXPECT_EQ(picture.palette.empty(), !indexed);
  }
};

TEST_F(Png, ReadsEveryColourTypeAndDepthPlainAndInterlaced) {
  const std::tuple<ColourType, int, std::vector<int>> kinds[] = {{ColourType::grey, 1, {1, 2, 4, 8, 16}},
                                                                 {ColourType::palette, 1, {1, 2, 4, 8}},
                                                                 {ColourType::grey_alpha, 2, {8, 16}},
                                                                 {ColourType::rgb, 3, {8, 16}},
                                                                 {ColourType::rgba, 4, {8, 16}}};
  for (const auto& [type, channels, depths] : kinds) {
    for (const int bits : depths) {
      for (const bool interlaced : {false, true}) {
        expect_random_samples_back({13, 11, bits, type, interlaced}, channels);
        expect_random_samples_back({1, 3, bits, type, interlaced}, channels);
      }
    }
  }
}

TEST_F(Png, APaletteWithTransparencyStillGivesIndices) {
  const Picture picture =
      read(png({3, 1, 2, ColourType::palette}, {1, 0, 3}, png_chunk("PLTE", "abcdef") + png_chunk("tRNS", "\0\x80"sv)));
  EXPECT_EQ(samples_of(picture), (std::vector{1, 0, 3}));
  EXPECT_EQ(picture.palette[1], (std::array<std::uint8_t, 3>{'d', 'e', 'f'}));
  EXPECT_EQ(picture.palette[3], (std::array<std::uint8_t, 3>{0, 0, 0}));
}

TEST_F(Png, GammaAndItsKinChangeNoSample) {
  const std::string chunks = png_chunk("gAMA", "\0\1\x86\xA0"sv) + png_chunk("sBIT", "\1") +
                             png_chunk("iCCP", "not a profile") + png_chunk("bKGD", "\0\1"sv) +
                             png_chunk("tRNS", "\0\1"sv);
  EXPECT_EQ(samples_of(read(png({3, 1}, {1, 100, 200}, chunks))), (std::vector{1, 100, 200}));
  EXPECT_EQ(samples_of(read(png({3, 1, 2}, {1, 2, 3}, chunks))), (std::vector{85, 170, 255}));
}

TEST_F(Png, ReadsABlankRowOfMillionsOfPixels) {
  EXPECT_EQ(read(png({3'000'000, 1, 1}, std::vector<int>(3'000'000))).samples.bytes, Bytes(3'000'000));
}

TEST_F(Png, RefusesMorePixelsThanTheFileCanHold) {
  EXPECT_THAT(refusal(png({2'000'000'000, 2'000'000'000, 16, ColourType::rgba}, {})),
              HasSubstr("cannot hold the 2000000000 x 2000000000 pixels that it claims"));
  EXPECT_THAT(refusal(png({2, 2}, {1, 2})), HasSubstr("damaged PNG: Not enough image data"));
}

TEST_F(Png, RefusesAFileCutAnywhere) {
  const std::string whole = png({2, 2}, {1, 2, 3, 4});
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_EQ(refusal(whole.substr(0, size)), "sample: is a damaged PNG: it is cut short") << size;
  }
}

TEST_F(Png, RefusesAWrongChecksum) {
  std::string bytes = png({2, 2}, {1, 2, 3, 4});
  bytes[bytes.find("IEND") - 5] ^= 1;
  EXPECT_THAT(refusal(bytes), HasSubstr("IDAT: CRC error"));
}

TEST_F(Png, WritesRgb) {
  OutputFile out("out");
  write_png(out, {uint8, {2, 1, 3}, {1, 2, 3, 4, 5, 6}});
  out.commit();
  const Picture picture = read(get("out"));
  EXPECT_EQ(picture.samples.shape, (Shape{2, 1, 3}));
  EXPECT_EQ(samples_of(picture), (std::vector{1, 2, 3, 4, 5, 6}));
}

}  // namespace
}  // namespace tegula::tools

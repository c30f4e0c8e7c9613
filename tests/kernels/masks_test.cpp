#include <gtest/gtest.h>
#include <tegula/tegula.h>

#include <algorithm>

#include "tests/kernels/flood_fill.h"
#include "tests/support/backend.h"
#include "tests/support/errors.h"

namespace tegula::test {
namespace {

using Pixels = std::vector<std::uint8_t>;

Pixels without_specks(const Images& masks, std::int64_t max_area) {
  const std::vector<int> sizes = flood_fill(masks).sizes;
  Pixels result = masks.pixels;
  for (std::size_t i = 0; i < result.size(); ++i) {
    if (sizes[i] <= max_area) result[i] = 0;
  }
  return result;
}

Pixels without_holes(const Images& masks, std::int64_t max_area) {
  Images zeros = masks;
  for (std::uint8_t& pixel : zeros.pixels) pixel = pixel == 0;
  const auto [labels, sizes] = flood_fill(zeros);
  Pixels result = masks.pixels;
  for (int i = 0; i < std::ssize(result); ++i) {
    if (labels[i] == 0 || sizes[i] > max_area) continue;
    if (labels[i] - 1 != i) {
      result[i] = result[labels[i] - 1];
    } else if (i % masks.width > 0) {
      result[i] = masks.pixels[i - 1];
    } else if (i / masks.width % masks.height > 0) {
      result[i] = masks.pixels[i - masks.width];
    } else {
      const auto image = std::span(masks.pixels).subspan(i, masks.height * masks.width);
      const auto found = std::ranges::find_if(image, [](int value) { return value != 0; });
      result[i] = found == image.end() ? 1 : *found;
    }
  }
  return result;
}

struct Cleaning {
  const char* name;
  void (*run)(const View&, const View&, std::int64_t, const kernels::Options&);
  std::size_t (*workspace_bytes)(const View&);
  Pixels (*reference)(const Images&, std::int64_t);

  /// Of exactly the size asked for, and full of garbage.
  Array workspace(const View& masks) const { return Array(Pixels(workspace_bytes(masks), 0xA5)); }
};

void PrintTo(const Cleaning& cleaning, std::ostream* out) { *out << cleaning.name; }

const Cleaning holes{"fill_holes", kernels::fill_holes, kernels::fill_holes_workspace_bytes, without_holes};
const Cleaning specks{"remove_specks", kernels::remove_specks, kernels::remove_specks_workspace_bytes, without_specks};

/// Cleans into another array without a workspace, and then in place with one.
template <class T>
void expect_result(const Cleaning& cleaning, const std::vector<T>& pixels, const Shape& shape, std::int64_t max_area,
                   const std::vector<T>& expected) {
  SCOPED_TRACE(testing::Message() << to_string(dtype_of<T>) << testing::PrintToString(shape) << ", area " << max_area);
  const Array masks(pixels), out(std::vector<T>(pixels.size(), static_cast<T>(99)));
  cleaning.run(masks.reshape(shape), out.reshape(shape), max_area, {});
  EXPECT_EQ(out.to_vector<T>(), expected);
  EXPECT_EQ(masks.to_vector<T>(), pixels);
  const Array workspace = cleaning.workspace(masks.reshape(shape));
  cleaning.run(masks.reshape(shape), masks.reshape(shape), max_area, {.workspace = workspace});
  EXPECT_EQ(masks.to_vector<T>(), expected) << "in place";
}

/// Five columns, with a digit for each pixel.
void expect_digits(const Cleaning& cleaning, std::string_view before, std::int64_t max_area, std::string_view after) {
  const auto read = [](std::string_view text) {
    Pixels pixels;
    for (const char digit : text) {
      if (digit != ' ') pixels.push_back(digit - '0');
    }
    return pixels;
  };
  expect_result(cleaning, read(before), {std::ssize(read(before)) / 15, 1, 3, 5}, max_area, read(after));
}

TEST(FillHoles, FillsUpToTheAreaAndCountsAcrossCorners) {
  expect_digits(holes, "77777 70707 77077", 2, "77777 70707 77077");
  expect_digits(holes, "77777 70707 77077", 3, "77777 77777 77777");
  expect_digits(holes, "77777 70707 77077", 4, "77777 77777 77777");
}

TEST(FillHoles, TakesTheValueLeftOfTheFirstPixelOrElseAboveIt) {
  expect_digits(holes, "12345 67089 10023", 3, "12345 67789 17723");
  expect_digits(holes, "12305 00789 01230", 3, "12335 11789 11233");
}

TEST(FillHoles, AHoleAtTheCornerTakesItsOwnImagesFirstValueOrElseOne) {
  expect_digits(holes, "00000 00450 67890  00000 00000 00000  02345 66666 66666", 15,
                "44444 44454 67894  11111 11111 11111  22345 66666 66666");
  expect_digits(holes, "00000 00000 00000  00000 00000 00008", 14, "00000 00000 00000  88888 88888 88888");
}

TEST(FillHoles, FindsAFirstValueFarFromTheCorner) {
  const int height = 37, width = 67;
  for (const int first : {1023, 1024, 2048, height * width - 1}) {
    Pixels pixels(height * width, 9), expected = pixels;
    std::fill_n(pixels.begin(), first, 0);
    pixels[first] = 200;
    std::fill_n(expected.begin(), first + 1, 200);
    expect_result(holes, pixels, {height, width}, first, expected);
  }
}

TEST(RemoveSpecks, RemovesUpToTheAreaAndCountsEachValueApart) {
  expect_digits(specks, "70722 07022 00003", 2, "70722 07022 00000");
  expect_digits(specks, "70722 07022 00003", 3, "00022 00022 00000");
  expect_digits(specks, "70722 07022 00003", 4, "00000 00000 00000");
}

class Masks : public testing::TestWithParam<Cleaning> {
 protected:
  static void expect_reference(const Images& masks, std::int64_t max_area) {
    expect_result(GetParam(), masks.pixels, masks.shape(), max_area, GetParam().reference(masks, max_area));
  }

  /// `convert` must keep zero and tell the other values apart. No image may be all zeros.
  template <class T>
  static void expect_type(const Images& masks, T (*convert)(int)) {
    const auto converted = [&](const Pixels& pixels) {
      std::vector<T> result(pixels.size());
      std::transform(pixels.begin(), pixels.end(), result.begin(), convert);
      return result;
    };
    expect_result(GetParam(), converted(masks.pixels), masks.shape(), 4, converted(GetParam().reference(masks, 4)));
  }
};

INSTANTIATE_TEST_SUITE_P(, Masks, testing::Values(holes, specks), testing::PrintToStringParamName());

TEST_P(Masks, MatchesAFloodFillOnBatchesWithOddSides) {
  std::mt19937 random(2);
  std::vector<std::pair<int, int>> sides = {{3, 5}, {37, 67}, {141, 269}};
  if (backend() != Backend::emulator) sides.insert(sides.end(), {{1, 1}, {1, 301}, {301, 1}, {288, 288}});
  for (const auto& [height, width] : sides) {
    expect_reference({height, width, noise(0)}, 1);  // tuning is quickest on one blank image
    const Images masks(height, width, {noise(70, 3), noise(0), noise(35), random_pattern(random), noise(62)});
    for (const int max_area : {1, 16, 1000}) expect_reference(masks, max_area);
  }
}

TEST_P(Masks, AnAreaOfZeroCopiesAndOneBeyond32BitsTakesAll) {
  const Images masks(3, 5, {noise(60, 2), noise(0), noise(100)});
  expect_result(GetParam(), masks.pixels, masks.shape(), 0, masks.pixels);
  for (const std::int64_t area : {std::int64_t{1} << 31, std::int64_t{1} << 32, INT64_MAX}) {
    expect_reference(masks, area);
  }
}

TEST_P(Masks, TakesBooleansAndAnyInteger) {
  const Pattern corner = [](int y, int x) { return y + x > 1; };
  expect_type<bool>({3, 5, {noise(40), noise(70), corner}}, [](int value) { return value != 0; });
  const Images masks(3, 5, {noise(70, 3), noise(60, 2), corner});
  expect_type<std::int64_t>(masks, [](int value) { return -(std::int64_t{value} << 40); });
  if (backend() == Backend::emulator) return;
  expect_type<std::int8_t>(masks, [](int value) { return static_cast<std::int8_t>(-value); });
  expect_type<std::uint16_t>(masks, [](int value) { return static_cast<std::uint16_t>(value << 14); });
  expect_type<std::int32_t>(masks, [](int value) { return value * -65536; });
  expect_type<std::uint64_t>(masks, [](int value) { return static_cast<std::uint64_t>(value) << 62; });
}

TEST_P(Masks, EmptyMasksNeedNothing) {
  for (const Shape& shape : {Shape{0, 5}, Shape{0, 3, 5}, Shape{4, 1, 3, 0}}) {
    const Array masks(uint8, shape);
    EXPECT_EQ(GetParam().workspace_bytes(masks), 0);
    EXPECT_NO_THROW(GetParam().run(masks, masks, 4, {}));
  }
}

TEST_P(Masks, WithAWorkspaceItNeitherAllocatesNorWaits) {
  if (backend() != Backend::emulator) GTEST_SKIP() << "the emulator does the counting";
  const Images images(3, 5, noise(60, 2));
  const Array masks(View(images.pixels).reshape(images.shape())), workspace = GetParam().workspace(masks);
  const Stream stream(masks.device());
  for (const int max_area : {0, 3}) {
    GetParam().run(masks, Array(uint8, images.shape()), max_area, {});
    const Array out = Array::zeros(uint8, images.shape());
    emulator().reset();
    emulator().set_capturing(stream.handle(), true);
    GetParam().run(masks, out, max_area, {stream, workspace});
    const emulator::Counters counters = emulator().counters();
    emulator().set_capturing(stream.handle(), false);
    EXPECT_EQ(counters.synchronizations + counters.allocations + counters.compiles + counters.refusals_in_capture, 0);
    EXPECT_EQ(counters.last_launch.stream, stream.handle());
    EXPECT_EQ(out.to_vector<std::uint8_t>(), GetParam().reference(images, max_area));
  }
}

TEST_P(Masks, RefusesUnsuitableArguments) {
  const Array memory(uint8, {1024}), out(uint8, {4, 4});
  const View masks = memory.slice(0, 16).reshape({4, 4});
  const auto refuses = [&](const View& from, const View& to, std::int64_t area, const View& workspace, Words words) {
    const auto call = [&] { GetParam().run(from, to, area, {.workspace = workspace}); };
    const testing::AssertionResult named = fails_with(call, {GetParam().name});
    return named ? fails_with(call, words) : named;
  };
  const View huge(nullptr, uint8, {1 << 16, 1 << 15}, masks.device());
  const Array floats(float32, {4, 4});
  EXPECT_TRUE(refuses(masks.reshape({16}), out.reshape({16}), 1, {}, {"[H, W]", "uint8[16]"}));
  EXPECT_TRUE(refuses(masks.reshape({1, 2, 2, 4}), out.reshape({1, 2, 2, 4}), 1, {}, {"[B, 1, H, W]"}));
  EXPECT_TRUE(refuses(floats, floats, 1, {}, {"integers", "fp32"}));
  EXPECT_TRUE(refuses(huge, huge, 1, {}, {"2^31"}));
  EXPECT_TRUE(refuses(masks, Array(int8, {4, 4}), 1, {}, {"type and shape", "int8[4, 4]"}));
  EXPECT_TRUE(refuses(masks, out.reshape({2, 8}), 1, {}, {"type and shape", "uint8[2, 8]"}));
  EXPECT_TRUE(refuses(masks, out, -1, {}, {"max_area", "negative", "-1"}));
  EXPECT_TRUE(refuses(masks, memory.slice(1, 16).reshape({4, 4}), 1, {}, {"out must", "overlap"}));
  EXPECT_TRUE(refuses(masks, out, 1, memory, {"workspace must not overlap the masks"}));
  EXPECT_TRUE(refuses(out, masks, 1, memory, {"workspace must not overlap out"}));
  EXPECT_TRUE(refuses(masks, out, 1, memory.slice(16, 127), {"workspace must have", "uint8[127]"}));
  EXPECT_TRUE(refuses(masks, out, 1, memory.slice(17, 1000), {"aligned"}));
  EXPECT_TRUE(fails_with([&] { GetParam().workspace_bytes(memory); }, {GetParam().name, "[H, W]"}));
  if (backend() == Backend::interpreter) return;
  EXPECT_TRUE(refuses(masks, Array(uint8, {4, 4}, Device::cpu()), 1, {}, {"out must be on cuda:0"}));
  EXPECT_TRUE(refuses(masks, out, 1, Array(uint8, {1024}, Device::cpu()), {"workspace must be on cuda:0"}));
}

}  // namespace
}  // namespace tegula::test

#include "tests/kernels/flood_fill.h"

#include <algorithm>

namespace tegula::test {
namespace {

/// The elements on either side of an array, which keep it aligned.
constexpr int margin = 64;
constexpr int unwritten = -7;

/// `memory` must hold what is expected from `first` on, and be unwritten around that.
testing::AssertionResult holds(const char* what, const Images& images, const View& memory, int first,
                               const std::vector<int>& expected) {
  const std::vector<int> got = memory.to_vector<int>();
  for (std::int64_t i = -first; i < std::ssize(got) - first; ++i) {
    const bool inside = i >= 0 && i < std::ssize(expected);
    if (got[first + i] == (inside ? expected[i] : unwritten)) continue;
    auto failure = testing::AssertionFailure();
    failure << "in " << images.batch << " x " << images.height << " x " << images.width << ", the " << what;
    if (!inside) return failure << " at index " << i << " is written";
    return failure << " at image " << i / images.width / images.height << ", row " << i / images.width % images.height
                   << ", column " << i % images.width << " is " << got[first + i] << ", not " << expected[i];
  }
  return testing::AssertionSuccess();
}

}  // namespace

Labelling flood_fill(const Images& images) {
  const int count = static_cast<int>(images.pixels.size());
  Labelling result{std::vector<int>(count), std::vector<int>(count)};
  std::vector<int> found;
  for (int start = 0; start < count; ++start) {
    if (images.pixels[start] == 0 || result.labels[start] != 0) continue;
    found = {start};
    result.labels[start] = start + 1;
    for (std::size_t next = 0; next < found.size(); ++next) {
      const int at = found[next];
      const int row = at / images.width % images.height, column = at % images.width;
      for (int y = std::max(row - 1, 0); y <= std::min(row + 1, images.height - 1); ++y) {
        for (int x = std::max(column - 1, 0); x <= std::min(column + 1, images.width - 1); ++x) {
          const int other = at + (y - row) * images.width + (x - column);
          if (images.pixels[other] != images.pixels[start] || result.labels[other] != 0) continue;
          result.labels[other] = start + 1;
          found.push_back(other);
        }
      }
    }
    for (const int at : found) result.sizes[at] = static_cast<int>(found.size());
  }
  return result;
}

testing::AssertionResult labels_as_flood_fill(const Labeller& label, const Images& images, const View& input,
                                              Offsets offsets) {
  const std::int64_t count = input.size();
  const int first_label = margin + offsets.labels, first_size = margin + offsets.sizes;
  const Array labels(std::vector<int>(first_label + count + margin, unwritten));
  const Array sizes(std::vector<int>(first_size + count + margin, unwritten));
  label(input.reshape(images.shape()), labels.slice(first_label, count), sizes.slice(first_size, count));

  const Labelling expected = flood_fill(images);
  const testing::AssertionResult result = holds("label", images, labels, first_label, expected.labels);
  return result ? holds("size", images, sizes, first_size, expected.sizes) : result;
}

testing::AssertionResult labels_as_flood_fill(const Labeller& label, const Images& images, Offsets offsets) {
  const int first = margin + offsets.images;
  const Array memory(std::vector<std::uint8_t>(first + images.pixels.size() + margin, 1));
  const View input = memory.slice(first, std::ssize(images.pixels));
  input.copy_from(View(images.pixels));
  return labels_as_flood_fill(label, images, input, offsets);
}

}  // namespace tegula::test

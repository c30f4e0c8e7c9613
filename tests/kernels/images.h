// Images that are hard to label.
#pragma once

#include <tegula/array.h>

#include <cstdint>
#include <functional>
#include <random>
#include <vector>

namespace tegula::test {

using Pattern = std::function<int(int y, int x)>;

struct Images {
  /// One image for each pattern.
  Images(int rows, int columns, const std::vector<Pattern>& patterns);
  Images(int rows, int columns, const Pattern& pattern) : Images(rows, columns, std::vector{pattern}) {}

  Shape shape() const { return {batch, height, width}; }

  int batch, height, width;
  std::vector<std::uint8_t> pixels;
};

/// `percent` of the pixels have a value from 1 to `values`.
Pattern noise(int percent, int values = 1);
/// One line that winds from the edge to the middle.
Pattern spiral(int height, int width);
/// Noise or blobs, of a random density, size and number of values.
Pattern random_pattern(std::mt19937& random);

struct NamedPattern {
  const char* name;
  Pattern pattern;
};

std::vector<NamedPattern> hard_patterns(int height, int width);

/// Noise in the upper half and blobs in the lower, under a grid of 255 that is one component.
Images mixed_image(int side);

/// A thousand random images, always the same, in batches of one shape each. The `small` ones are for the emulator.
std::vector<Images> random_batches(bool small);

}  // namespace tegula::test

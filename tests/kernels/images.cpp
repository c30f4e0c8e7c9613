#include "tests/kernels/images.h"

#include <algorithm>

namespace tegula::test {
namespace {

/// A number that looks random, for a cell of a grid.
unsigned scramble(unsigned seed, unsigned row, unsigned column) {
  unsigned bits = seed + row * 0x9E3779B1 + column * 0x85EBCA77;
  bits = (bits ^ bits >> 15) * 0x2C1B3C6D;
  bits = (bits ^ bits >> 12) * 0x297A2D39;
  return bits ^ bits >> 15;
}

Pattern seeded_noise(unsigned seed, unsigned percent, unsigned values) {
  return [=](int y, int x) {
    const unsigned bits = scramble(seed, y, x);
    return bits % 100 < percent ? 1 + bits / 100 % values : 0;
  };
}

/// Where a smooth field, with random heights `spacing` apart, is below `percent`. Values change along its contours.
Pattern blobs(unsigned seed, unsigned percent, unsigned values, unsigned spacing) {
  return [=](unsigned y, unsigned x) {
    const auto along_row = [&](unsigned row) {
      return scramble(seed, row, x / spacing) % 100 * (spacing - x % spacing) +
             scramble(seed, row, x / spacing + 1) % 100 * (x % spacing);
    };
    const unsigned level =
        (along_row(y / spacing) * (spacing - y % spacing) + along_row(y / spacing + 1) * (y % spacing)) /
        (spacing * spacing);
    return level < percent ? 1 + level / 16 % values : 0;
  };
}

}  // namespace

Images::Images(int rows, int columns, const std::vector<Pattern>& patterns)
    : batch(static_cast<int>(patterns.size())), height(rows), width(columns) {
  pixels.reserve(patterns.size() * height * width);
  for (const Pattern& pattern : patterns) {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) pixels.push_back(pattern(y, x));
    }
  }
}

Pattern noise(int percent, int values) { return seeded_noise(percent, percent, values); }

Pattern spiral(int height, int width) {
  return [=](int y, int x) {
    const int ring = std::min({x, y, width - 1 - x, height - 1 - y});
    const bool gap = x == ring && y == ring + 1;
    return (ring % 2 == 0) != gap;
  };
}

Pattern random_pattern(std::mt19937& random) {
  const unsigned seed = random();
  const unsigned percent = 5 + random() % 96;
  const unsigned values = random() % 2 == 0 ? 1 : 2 + random() % 4;
  return random() % 2 == 0 ? seeded_noise(seed, percent, values) : blobs(seed, percent, values, 2 + random() % 30);
}

std::vector<NamedPattern> hard_patterns(int height, int width) {
  return {
      {"zeros", [](int, int) { return 0; }},
      {"ones", [](int, int) { return 1; }},
      {"spiral", spiral(height, width)},
      {"chequerboard", [](int y, int x) { return (x + y) % 2; }},
      {"chequerboard of two values", [](int y, int x) { return 1 + (x + y) % 2; }},
      {"40% noise", noise(40)},
      {"50% noise", noise(50)},
      {"60% noise", noise(60)},
      {"70% noise", noise(70)},
      {"touching noise", noise(95, 3)},
      {"touching bricks", [](int y, int x) { return 1 + (y / 5 + 2 * (x / 7)) % 5; }},
      // Wherever four tiles meet whose sides are multiples of 8, one of these lines goes from corner to corner.
      {"diagonals", [](int y, int x) { return (x - y) % 8 == 0; }},
      {"anti-diagonals", [](int y, int x) { return (x + y) % 8 == 7; }},
      {"touching diagonals", [](int y, int x) { return 1 + (x + 2 * y) % 3; }},
      {"touching anti-diagonals", [](int y, int x) { return 1 + (x + y) % 3; }},
      // As many components as there can be, with one value and with several.
      {"dots", [](int y, int x) { return y % 2 == 0 && x % 2 == 0; }},
      {"four colours", [](int y, int x) { return 1 + y % 2 * 2 + x % 2; }},
      {"upright snake", [=](int y, int x) { return x % 2 == 0 || y == (x % 4 == 1 ? height - 1 : 0); }},
      // Only the last row says that the teeth are one.
      {"comb", [=](int y, int x) { return x % 2 == 0 || y == height - 1; }},
      // The end of a row lies next to the start of the following one in memory.
      {"both edges", [=](int, int x) { return x == 0 || x == width - 1; }},
  };
}

Images mixed_image(int side) {
  const Pattern upper = noise(45), lower = blobs(1, 55, 3, 100);
  return {side, side, [&](int y, int x) {
            if (y % 1000 == 0 || x % 1000 == 0 || y == side - 1 || x == side - 1) return 255;
            return y < side / 2 ? upper(y, x) : lower(y, x);
          }};
}

std::vector<Images> random_batches(bool small) {
  struct Group {
    int shapes, batch;
    int least_height, most_height, least_width, most_width;
  };
  // Within one tile, across seams between rows, across seams between columns, and across both.
  const std::vector<Group> small_groups = {
      {8, 110, 2, 20, 2, 40}, {2, 28, 129, 160, 2, 12}, {2, 28, 2, 6, 257, 300}, {1, 8, 129, 140, 257, 270}};
  const std::vector<Group> large_groups = {
      {10, 60, 1, 40, 1, 70}, {4, 40, 129, 400, 1, 70}, {4, 40, 1, 40, 257, 800}, {8, 10, 129, 400, 257, 600}};
  std::mt19937 random(1);
  const auto between = [&](int least, int most) { return least + static_cast<int>(random() % (most - least + 1)); };
  std::vector<Images> batches;
  for (const Group& group : small ? small_groups : large_groups) {
    for (int shape = 0; shape < group.shapes; ++shape) {
      const int height = between(group.least_height, group.most_height);
      const int width = between(group.least_width, group.most_width);
      std::vector<Pattern> patterns(group.batch);
      for (Pattern& pattern : patterns) pattern = random_pattern(random);
      batches.emplace_back(height, width, patterns);
    }
  }
  return batches;
}

}  // namespace tegula::test

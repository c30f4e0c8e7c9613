// Connected components by a flood fill on the host, and the comparison of a kernel with it.
#pragma once

#include <gtest/gtest.h>

#include "tests/kernels/images.h"

namespace tegula::test {

struct Labelling {
  std::vector<int> labels, sizes;
};

Labelling flood_fill(const Images& images);

using Labeller = std::function<void(const View& images, const View& labels, const View& sizes)>;

/// How many elements after an aligned address each array starts.
struct Offsets {
  int images = 0, labels = 0, sizes = 0;
};

/// Whether `label` does to `input`, which holds the images in some type, what the flood fill does, and writes nothing
/// around its outputs.
testing::AssertionResult labels_as_flood_fill(const Labeller& label, const Images& images, const View& input,
                                              Offsets offsets = {});

/// The same for the images as uint8, between bytes that must not be taken for pixels.
testing::AssertionResult labels_as_flood_fill(const Labeller& label, const Images& images, Offsets offsets = {});

}  // namespace tegula::test

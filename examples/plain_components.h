// Connected components as one would write them in Triton: by union-find, after the kernels in Meta's SAM 3.
// plain_components.cpp runs it, and the benchmark times it beside the labelling that ships.
//
// `labels` is the forest. A pixel is known by its label, 1 + its flat index, and its entry is its parent's label: its
// own if it is a root, and 0 on the background. A parent is always below its child, so a root is its tree's least
// pixel, and atomic_min can hang one tree under another while other programs do the same.
#pragma once

#include <tegula/tegula.h>

#include <cstdint>

namespace examples::plain {

namespace tl = tegula::language;
using namespace tegula::literals;
using tl::Tensor;

inline constexpr tl::AtomicOptions relaxed{.sem = "relaxed"};

inline Tensor any(const Tensor& flags) {
  return tl::reduce(flags, tl::none, [](const Tensor& a, const Tensor& b) { return a | b; });
}

/// The root above each node, where `climbing` is set. Nodes on the way are hung under their grandparents.
inline Tensor find(const Tensor& labels, Tensor node, Tensor climbing) {
  TL_WHILE (any(climbing)) {
    const auto parent = tl::load(labels + (node - 1), climbing, node);
    climbing &= parent != node;
    const auto grandparent = tl::load(labels + (parent - 1), climbing, parent);
    climbing &= grandparent != parent;
    tl::atomic_min(labels + (node - 1), grandparent, climbing, relaxed);
    node = grandparent;
  }
  return node;
}

/// Joins the trees of a and b, where `apart` is set.
inline void unite(const Tensor& labels, Tensor a, Tensor b, Tensor apart) {
  TL_WHILE (any(apart)) {
    a = find(labels, a, apart);
    b = find(labels, b, apart);
    const auto low = tl::minimum(a, b);
    const auto high = tl::maximum(a, b);
    apart &= low != high;
    // If `high` has just stopped being a root, what it hung under is still to be joined with `low`.
    a = low;
    b = tl::atomic_min(labels + (high - 1), low, apart, relaxed);
    apart &= b != high;
  }
}

/// One program's pixels. Tiles go across, then down, then through the batch.
struct Tile {
  Tile(const Tensor& height, const Tensor& width, int ROWS, int COLUMNS) {
    const auto across = (width - 1) / COLUMNS + 1;
    const auto down = (height - 1) / ROWS + 1;
    const auto number = tl::program_id(0);
    x = number % across * COLUMNS + tl::arange(0, COLUMNS)(tl::none, tl::all);
    y = number / across % down * ROWS + tl::arange(0, ROWS)(tl::all, tl::none);
    index = (number / across / down * height + y) * width + x;
    inside = x < width && y < height;
  }

  Tensor x, y, index, inside;
};

/// The tile's runs of one value along a row, as the place in the row where each pixel's run starts.
inline Tensor run_starts(const Tensor& continues, const Tensor& x) {
  const auto latest = [](const Tensor& a, const Tensor& b) { return tl::maximum(a, b); };
  return tl::associative_scan(tl::where(continues, 0, x), 1, latest);
}

inline constexpr int run_columns = 32;

/// Makes each run within a tile a tree.
TL_KERNEL(plant, Tensor image, Tensor labels, Tensor sizes, Tensor height, Tensor width, int ROWS) {
  const Tile tile(height, width, ROWS, run_columns);
  const auto value = tl::load(image + tile.index, tile.inside);
  const auto continues = tl::load(image + (tile.index - 1), tile.inside && tile.x % run_columns > 0) == value;
  const auto start = tile.index - tile.x + run_starts(continues, tile.x);
  tl::store(labels + tile.index, tl::where(value != 0, start + 1, 0), tile.inside);
  tl::store(sizes + tile.index, 0, tile.inside);
}

/// Joins each pixel to its neighbours to the left and above, but for those that other joins already connect it to.
TL_KERNEL(connect, Tensor image, Tensor labels, Tensor height, Tensor width, int ROWS, int COLUMNS) {
  const Tile tile(height, width, ROWS, COLUMNS);
  const auto value = tl::load(image + tile.index, tile.inside);
  const auto step = [&](int dy, int dx) { return dy * width + dx; };
  const auto matches = [&](int dy, int dx) {
    const auto exists = value != 0 && tile.y + dy >= 0 && tile.x + dx >= 0 && tile.x + dx < width;
    return exists && tl::load(image + (tile.index + step(dy, dx)), exists) == value;
  };
  const auto join = [&](const Tensor& offset, const Tensor& wanted) {
    unite(labels, tile.index + 1, tile.index + offset + 1, wanted);
  };

  const auto left = matches(0, -1);
  const auto up_left = matches(-1, -1);
  const auto up = matches(-1, 0);
  join(step(0, -1), left && tile.x % run_columns == 0);
  join(tl::where(up, step(-1, 0), step(-1, -1)), tl::where(up, !(left && up_left), up_left && !left));
  join(step(-1, 1), matches(-1, 1) && !up);
}

/// Gives each pixel its root's label, and each root its tree's size.
TL_KERNEL(flatten, Tensor labels, Tensor sizes, Tensor height, Tensor width, int ROWS, int COLUMNS) {
  const Tile tile(height, width, ROWS, COLUMNS);
  const auto parent = tl::load(labels + tile.index, tile.inside);
  const auto root = find(labels, parent, parent != 0);
  tl::store(labels + tile.index, root, root != parent);

  // Atomics on one address queue up, so the pixels of the tile's first component are added all at once.
  const auto first = tl::min(tl::where(root != 0, root, INT32_MAX));
  const auto shared = tl::sum(root == first);
  tl::atomic_add(sizes + (first - 1), shared, shared > 0, relaxed);
  tl::atomic_add(sizes + (root - 1), 1, root != 0 && root != first, relaxed);
}

/// Copies each root's size to its pixels.
TL_KERNEL(spread, Tensor labels, Tensor sizes, Tensor pixels, int BLOCK) {
  const auto index = tl::program_id(0) * BLOCK + tl::arange(0, BLOCK);
  const auto root = tl::load(labels + index, index < pixels);
  const auto is_child = root != 0 && root - 1 != index;
  tl::store(sizes + index, tl::load(sizes + (root - 1), is_child), is_child);
}

inline tegula::Tuning tiles() {
  const auto tile = [](int rows, int columns, int warps) {
    return tegula::Config{"ROWS"_a = rows, "COLUMNS"_a = columns, "num_warps"_a = warps};
  };
  return {.configs = {tile(8, 32, 2), tile(2, 32, 1), tile(4, 32, 1), tile(8, 32, 4)}, .key = {"height", "width"}};
}

/// Gives what tegula::kernels::connected_components does, for images of [..., H, W]. The arrays must not overlap.
static void connected_components(const tegula::View& images, const tegula::View& labels, const tegula::View& sizes,
                                 const tegula::Stream& stream = {}) {
  const auto shape = images.shape();
  if (shape.size() < 2 || !images.dtype().is_int() || images.size() > INT32_MAX) {
    throw tegula::Error("the images must be [..., H, W] of integers, with fewer than 2^31 pixels");
  }
  for (const tegula::View& output : {labels, sizes}) {
    if (output.dtype() != tegula::int32 || output.size() != images.size()) {
      throw tegula::Error("the labels and the sizes must each be one int32 for every pixel");
    }
  }
  if (images.size() == 0) return;

  const auto pixels = static_cast<int>(images.size());
  const auto width = static_cast<int>(shape.back());
  const auto height = static_cast<int>(shape[shape.size() - 2]);
  const auto count_tiles = [&](std::int64_t rows, std::int64_t columns) {
    return pixels / width / height * tl::cdiv(height, rows) * tl::cdiv(width, columns);
  };
  const auto grid = [&](const tegula::Arguments& a) { return count_tiles(a["ROWS"], a["COLUMNS"]); };
  const tegula::NamedArgument on_stream = "stream"_a = stream;
  static const auto tuned_connect = connect.autotune(tiles());
  static const auto tuned_flatten = flatten.autotune(tiles());

  plant[count_tiles(16, run_columns)](images, labels, sizes, height, width, "ROWS"_a = 16, on_stream);
  tuned_connect[grid](images, labels, height, width, on_stream);
  tuned_flatten[grid](labels, sizes, height, width, on_stream);
  spread[tl::cdiv(images.size(), 512)](labels, sizes, pixels, "BLOCK"_a = 512, on_stream);
}

}  // namespace examples::plain

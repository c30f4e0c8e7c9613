// Connected components by union-find, after the Triton kernels in Meta's SAM 3.
//
// `labels` is the forest. A pixel is known by its label, 1 + its flat index, and its entry is its parent's label: its
// own if it is a root, and 0 on the background. A parent is always below its child, so a root is its tree's least
// pixel, and atomic_min can hang one tree under another while other programs do the same.
#include <tegula/tegula.h>

#include "checks.h"

namespace tegula::kernels {
namespace {

namespace tl = language;
using namespace literals;

constexpr tl::AtomicOptions relaxed{.sem = "relaxed"};

Tensor any(const Tensor& flags) {
  return tl::reduce(flags, tl::none, [](const Tensor& a, const Tensor& b) { return a | b; });
}

/// The root above each node, where `climbing` is set. Nodes on the way are hung under their grandparents.
Tensor find(const Tensor& labels, Tensor node, Tensor climbing) {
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
void unite(const Tensor& labels, Tensor a, Tensor b, Tensor apart) {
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
Tensor run_starts(const Tensor& continues, const Tensor& x) {
  const auto latest = [](const Tensor& a, const Tensor& b) { return tl::maximum(a, b); };
  return tl::associative_scan(tl::where(continues, 0, x), 1, latest);
}

constexpr int run_columns = 32;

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

Tuning tiles() {
  const auto tile = [](int rows, int columns, int warps) {
    return Config{"ROWS"_a = rows, "COLUMNS"_a = columns, "num_warps"_a = warps};
  };
  return {.configs = {tile(8, 32, 2), tile(2, 32, 1), tile(4, 32, 1), tile(8, 32, 4)}, .key = {"height", "width"}};
}

}  // namespace

std::size_t connected_components_workspace_bytes(const View& /*images*/) { return 0; }

void connected_components(const View& images, const View& labels, const View& sizes, const Options& options) {
  const auto shape = images.shape();
  require(shape.size() == 2 || shape.size() == 3 || (shape.size() == 4 && shape[1] == 1),
          "connected_components: the images must be [H, W], [B, H, W] or [B, 1, H, W]", images);
  require(images.dtype().is_int(), "connected_components: the images must be integers or booleans", images);
  require(images.size() <= INT32_MAX, "connected_components: the images must have fewer than 2^31 pixels", images);
  for (const View& output : {labels, sizes}) {
    require(output.dtype() == int32 && output.size() == images.size(),
            "connected_components: the labels and the sizes must each be one int32 for every pixel", output);
    require(!overlap(output, images) && !overlap(labels, sizes), "connected_components: the arrays must not overlap",
            output);
  }
  if (images.size() == 0) return;

  const auto pixels = static_cast<int>(images.size());
  const auto width = static_cast<int>(shape.back());
  const auto height = static_cast<int>(shape[shape.size() - 2]);
  const auto count_tiles = [&](std::int64_t rows, std::int64_t columns) {
    return pixels / width / height * tl::cdiv(height, rows) * tl::cdiv(width, columns);
  };
  const auto grid = [&](const Arguments& a) { return count_tiles(a["ROWS"], a["COLUMNS"]); };
  const NamedArgument stream = "stream"_a = options.stream;
  static const Kernel tuned_connect = connect.autotune(tiles());
  static const Kernel tuned_flatten = flatten.autotune(tiles());

  plant[count_tiles(16, run_columns)](images, labels, sizes, height, width, "ROWS"_a = 16, stream);
  tuned_connect[grid](images, labels, height, width, stream);
  tuned_flatten[grid](labels, sizes, height, width, stream);
  spread[tl::cdiv(images.size(), 512)](labels, sizes, pixels, "BLOCK"_a = 512, stream);
}

}  // namespace tegula::kernels

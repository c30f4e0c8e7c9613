// Connected components by union-find, after the Triton kernels in Meta's SAM 3.
//
// The images are stacked into one and cut into tiles, and each tile is labelled on its own, which leaves *pieces*. A
// piece is known by its label, 1 + its least pixel's flat index, and its pixels hold minus that. The least pixel's
// place in `sizes` holds the piece's size, and its place in `labels` is the piece's entry in a forest. Then the pieces
// are joined across the seams, the roots collect the sizes, and every pixel reads its root's.
#include <tegula/tegula.h>

#include "checks.h"
#include "components/pieces.h"
#include "configs.h"

namespace tegula::kernels {
namespace {

using namespace literals;

TL_KERNEL(label_tiles, Tensor image, Tensor labels, Tensor sizes, Tensor rows, Tensor height, Tensor width, int ROWS,
          int COLUMNS) {
  const Tile tile(rows, width, ROWS, COLUMNS);
  Pieces(image, tile, height).write(labels, sizes);
}

/// How many pixels lie just below a seam, and just right of one.
template <class Number>
std::pair<Number, Number> count_seams(const Number& rows, const Number& width, int ROWS, int COLUMNS) {
  return {(rows - 1) / ROWS * width, (width - 1) / COLUMNS * rows};
}

/// Calls `link` on pairs of pieces that touch across a seam: enough of them to connect all that do.
template <class Link>
void for_each_seam_contact(const Tensor& image, const Tensor& labels, const Tensor& rows, const Tensor& height,
                           const Tensor& width, int ROWS, int COLUMNS, int BLOCK, const Link& link) {
  const auto seams = count_seams(rows, width, ROWS, COLUMNS);
  const auto piece_at = [&](const Tensor& index) {
    const auto label = tl::load(labels + index);
    return tl::where(label < 0, -label, index + 1).to(tl::uint32);
  };
  const auto look = [&](const Tensor& n) {
    const auto is_level = n < seams.first;
    const auto m = n - seams.first;
    const auto y = tl::where(is_level, (n / width + 1) * ROWS, m % rows);
    const auto x = tl::where(is_level, n % width, (m / rows + 1) * COLUMNS);
    // Four pixels: a, b across the seam from it, and the two before them along the seam.
    const auto a = y * width + x;
    const auto b = a - tl::where(is_level, width, 1);
    const auto along = tl::where(is_level, 1, width);
    const auto has_pair = m < seams.second && (!is_level || y % height != 0);
    const auto has_square = has_pair && x > 0 && y % height != 0;
    const auto at_a = tl::load(image + a, has_pair);
    const auto at_b = tl::load(image + b, has_pair);
    const auto before_a = tl::load(image + a - along, has_square);
    const auto before_b = tl::load(image + b - along, has_square);

    // A pair may count on the pair before it, except at a tile's corner, where the other seam counts on this one.
    const auto carries_on = before_a == at_a && before_b == at_b && (x % COLUMNS != 0 || y % ROWS != 0);
    TL_IF (at_a != 0 && tl::where(at_a == at_b, !carries_on, at_a == before_b && at_a != before_a)) {
      link(piece_at(a), piece_at(tl::where(at_a == at_b, b, b - along)));
    }
    TL_IF (at_b != 0 && at_b == before_a && at_b != at_a && at_b != before_b) link(piece_at(a - along), piece_at(b));
  };
  tl::map_elementwise(look, tl::program_id(0) * BLOCK + tl::arange(0, BLOCK));
}

/// The entries are unsigned here, so that a negative one marks a root.
Forest pieces(const Tensor& labels) {
  return Forest([&labels](const Tensor& label) { return labels.to(tl::uint32.pointer()) + (label - 1); });
}

TL_KERNEL(join_pieces, Tensor image, Tensor labels, Tensor rows, Tensor height, Tensor width, int ROWS, int COLUMNS,
          int BLOCK) {
  for_each_seam_contact(image, labels, rows, height, width, ROWS, COLUMNS, BLOCK,
                        [&](const Tensor& a, const Tensor& b) { pieces(labels).unite(a, b); });
}

/// Hangs each piece directly under its root, and moves its size there. Whoever takes the size does both.
TL_KERNEL(collect_sizes, Tensor image, Tensor labels, Tensor sizes, Tensor rows, Tensor height, Tensor width, int ROWS,
          int COLUMNS, int BLOCK) {
  const Forest forest = pieces(labels);
  const auto collect = [&](const Tensor& piece) {
    const auto size = tl::atomic_xchg(sizes + (piece - 1), 0, tl::load(forest.entry(piece)) < piece, relaxed);
    TL_IF (size != 0) {
      const auto root = forest.root_of(piece);
      tl::atomic_min(forest.entry(piece), root, tl::none, relaxed);
      tl::atomic_add(sizes + (root - 1), size, tl::none, relaxed);
    }
  };
  for_each_seam_contact(image, labels, rows, height, width, ROWS, COLUMNS, BLOCK,
                        [&](const Tensor& a, const Tensor& b) {
                          collect(a);
                          collect(b);
                        });
}

/// Gives each pixel its root's label and size. It starts from the end, whose labels are still in the cache.
TL_KERNEL(spread, Tensor labels, Tensor sizes, Tensor pixels, int BLOCK) {
  const auto index = (tl::num_programs(0) - 1 - tl::program_id(0)) * BLOCK + tl::arange(0, BLOCK);
  const auto own = tl::load(labels + index, index < pixels);
  const auto root = tl::abs(tl::load(labels + (-1 - own), own < 0, own));
  const auto size = tl::load(sizes + (root - 1), root != 0);
  tl::store(labels + index, root, index < pixels);
  tl::store(sizes + index, size, index < pixels);
}

/// The tuner does not time the seams, so it is offered narrow tiles for narrow images only.
std::vector<Config> suiting_width(std::vector<Config> tiles, const Arguments& arguments) {
  const auto is_narrow = [](std::int64_t columns) { return columns <= 64; };
  std::erase_if(tiles, [&](const Config& tile) {
    return is_narrow(tile["COLUMNS"].as<int>()) != is_narrow(arguments["width"]);
  });
  return tiles;
}

}  // namespace

std::size_t connected_components_workspace_bytes(const View& /*images*/) { return 0; }

void connected_components(const View& images, const View& labels, const View& sizes, const Options& options) {
  connected_components(images, labels, sizes, options, std::nullopt);
}

void connected_components(const View& images, const View& labels, const View& sizes, const Options& options,
                          const Pin& pin) {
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
  const int rows = pixels / width;
  const NamedArgument stream = "stream"_a = options.stream;

  static const Kernel tuned =
      label_tiles.do_not_specialize({"rows", "height"})
          .autotune({.configs = components_configs(), .key = {"width"}, .prune = suiting_width, .bucketed = {"rows"}});
  const Kernel tiled = pinned(tuned, pin);
  const auto grid = [&](const Arguments& a) { return tl::cdiv(rows, a["ROWS"]) * tl::cdiv(width, a["COLUMNS"]); };
  const Config& tile = tiled[grid](images, labels, sizes, rows, height, width, stream);

  const int tile_rows = tile["ROWS"].as<int>();
  const int tile_columns = tile["COLUMNS"].as<int>();
  const auto [level, upright] = count_seams(rows, width, tile_rows, tile_columns);
  constexpr int seam_block = 128;
  constexpr int spread_block = 1024;
  const Grid seams = tl::cdiv(level + upright, seam_block);
  join_pieces[seams](images, labels, rows, height, width, tile_rows, tile_columns, seam_block, stream);
  collect_sizes[seams](images, labels, sizes, rows, height, width, tile_rows, tile_columns, seam_block, stream);
  spread[tl::cdiv(images.size(), spread_block)](labels, sizes, pixels, spread_block, stream);
}

}  // namespace tegula::kernels

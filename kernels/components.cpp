// Connected components by union-find, after the Triton kernels in Meta's SAM 3.
//
// The images are stacked into one and cut into tiles, and each tile is labelled on its own, which leaves *pieces*. A
// piece is known by its label, 1 + its least pixel's flat index, and its pixels hold minus that. The least pixel's
// place in `sizes` holds the piece's size, and its place in `labels` is the piece's entry in a forest. Then the pieces
// are joined across the seams, the roots collect the sizes, and every pixel reads its root's.
#include <tegula/tegula.h>

#include "checks.h"
#include "components/pieces.h"
#include "components/seams.h"
#include "configs.h"

namespace tegula::kernels {
namespace {

using namespace literals;

TL_KERNEL(label_tiles, Tensor image, Tensor labels, Tensor sizes, Tensor rows, Tensor height, Tensor width, int ROWS,
          int COLUMNS) {
  const Tile tile(rows, width, ROWS, COLUMNS);
  Pieces(image, tile, height).write(labels, sizes);
}

/// The entries are unsigned here, so that a negative one marks a root.
Forest forest_in(const Tensor& labels) {
  return Forest([&labels](const Tensor& label) { return labels.to(tl::uint32.pointer()) + (label - 1); });
}

/// Only a piece's least pixel can hold a positive number, which is then the piece's parent.
Tensor piece_at(const Tensor& labels, const Tensor& index) {
  const auto label = tl::load(labels + index);
  return tl::where(label < 0, -label, index + 1).to(tl::uint32);
}

TL_KERNEL(join_pieces, Tensor image, Tensor labels, Tensor rows, Tensor height, Tensor width, int ROWS, int COLUMNS,
          int BLOCK) {
  Seams(rows, height, width, ROWS, COLUMNS).for_each_contact(image, BLOCK, [&](const Tensor& a, const Tensor& b) {
    forest_in(labels).unite(piece_at(labels, a), piece_at(labels, b));
  });
}

/// Hangs each piece directly under its root, and moves its size there. Whoever takes the size does both.
TL_KERNEL(collect_sizes, Tensor image, Tensor labels, Tensor sizes, Tensor rows, Tensor height, Tensor width, int ROWS,
          int COLUMNS, int BLOCK) {
  const Forest forest = forest_in(labels);
  const auto collect = [&](const Tensor& piece) {
    const auto size = tl::atomic_xchg(sizes + (piece - 1), 0, tl::load(forest.entry(piece)) < piece, relaxed);
    TL_IF (size != 0) {
      const auto root = forest.root_of(piece);
      tl::atomic_min(forest.entry(piece), root, tl::none, relaxed);
      tl::atomic_add(sizes + (root - 1), size, tl::none, relaxed);
    }
  };
  Seams(rows, height, width, ROWS, COLUMNS).for_each_contact(image, BLOCK, [&](const Tensor& a, const Tensor& b) {
    for (const Tensor& piece : {piece_at(labels, a), piece_at(labels, b)}) collect(piece);
  });
}

/// Gives each pixel its root's label and size. It starts from the end, whose labels are still in the cache.
///
/// Another program may have written what this one reads. A piece's entry is its root or minus that before, and its root
/// after, and a root's size is written unchanged. So either will do.
TL_KERNEL(spread, Tensor labels, Tensor sizes, Tensor pixels, int BLOCK) {
  const auto index = (tl::num_programs(0) - 1 - tl::program_id(0)) * BLOCK + tl::arange(0, BLOCK);
  const auto own = tl::load(labels + index, index < pixels);
  const auto root = tl::abs(tl::load(labels + (-1 - own), own < 0, own));
  const auto size = tl::load(sizes + (root - 1), root != 0);
  tl::store(labels + index, root, index < pixels);
  tl::store(sizes + index, size, index < pixels);
}

/// The tuner does not time the seams, so it is offered narrow tiles for narrow images only.
const Kernel& tiler_for(int width) {
  constexpr int most_narrow = 64;
  const auto tuned = [](bool narrow) {
    std::vector<Config> tiles = components_configs();
    std::erase_if(tiles, [&](const Config& tile) { return (tile["COLUMNS"].as<int>() <= most_narrow) != narrow; });
    return label_tiles.do_not_specialize({"rows", "height"})
        .autotune({.configs = tiles, .key = {"width"}, .bucketed = {"rows"}});
  };
  static const Kernel narrow = tuned(true);
  static const Kernel wide = tuned(false);
  return width <= most_narrow ? narrow : wide;
}

}  // namespace

std::size_t connected_components_workspace_bytes(const View& /*images*/) { return 0; }

void connected_components(const View& images, const View& labels, const View& sizes, const Options& options) {
  connected_components(images, labels, sizes, options, std::nullopt);
}

void connected_components(const View& images, const View& labels, const View& sizes, const Options& options,
                          const Pin& pin) {
  const char* name = "connected_components";
  require_images(name, {"the images", images});
  for (const View& output : {labels, sizes}) {
    require(output.dtype() == int32 && output.size() == images.size(),
            "connected_components: the labels and the sizes must each be one int32 for every pixel", output);
  }
  require_on(name, {"the images", images}, {{"the labels", labels}, {"the sizes", sizes}});
  require_apart(name, {{"the labels", labels}, {"the sizes", sizes}}, {{"the images", images}});
  if (images.size() == 0) return;

  const auto shape = images.shape();
  const auto pixels = static_cast<int>(images.size());
  const auto width = static_cast<int>(shape.back());
  const auto height = static_cast<int>(shape[shape.size() - 2]);
  const int rows = pixels / width;
  const NamedArgument stream = "stream"_a = options.stream;

  const Kernel tiled = pinned(tiler_for(width), pin);
  const auto grid = [&](const Arguments& a) { return tl::cdiv(rows, a["ROWS"]) * tl::cdiv(width, a["COLUMNS"]); };
  const Config& tile = tiled[grid](images, labels, sizes, rows, height, width, stream);

  const int tile_rows = tile["ROWS"].as<int>();
  const int tile_columns = tile["COLUMNS"].as<int>();
  const SeamPixels seam(rows, width, tile_rows, tile_columns);
  constexpr int seam_block = 128;
  constexpr int spread_block = 1024;
  const Grid seams = tl::cdiv(seam.below + seam.beside, seam_block);
  static const Kernel join = join_pieces.do_not_specialize({"rows", "height"});
  static const Kernel collect = collect_sizes.do_not_specialize({"rows", "height"});
  join[seams](images, labels, rows, height, width, tile_rows, tile_columns, seam_block, stream);
  collect[seams](images, labels, sizes, rows, height, width, tile_rows, tile_columns, seam_block, stream);
  spread[tl::cdiv(images.size(), spread_block)](labels, sizes, pixels, spread_block, stream);
}

}  // namespace tegula::kernels

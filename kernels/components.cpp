// Connected components by union-find, after the Triton kernels in Meta's SAM 3.
//
// The images are stacked into one, and cut into tiles. Each tile is labelled on its own in scratch memory, which leaves
// *pieces*. A piece is known by its least pixel's label, 1 + its flat index. That pixel's place in `labels` is the
// piece's entry in a forest, and its place in `sizes` holds the piece's size. The piece's other pixels hold minus its
// label. Then the pieces are joined across the seams, the roots collect the sizes, and every pixel reads its root's.
#include <tegula/tegula.h>

#include "checks.h"
#include "configs.h"
#include "forest.h"
#include "runs.h"

namespace tegula::kernels {
namespace {

namespace tl = language;
using namespace literals;

/// In a tile's forest, a root's entry counts its tree's pixels from this bit up.
constexpr int size_shift = 16;

/// Calls `link` on a pixel of each run in the word, and one of each run that it touches in the row above.
template <class Link>
void for_each_contact(const Runs& runs, const Tensor& word, int COLUMNS, const Link& link) {
  const auto above = word - COLUMNS / word_bits;
  const auto link_at = [&](const Tensor& bits, int here, int there) {
    for_each_bit(bits,
                 [&](const Tensor& bit) { link(word * word_bits + bit + here, above * word_bits + bit + there); });
  };
  const auto starts = runs.starts(word);
  const auto starts_above = runs.starts(above);
  link_at((starts | starts_above) & runs.filled(word) & runs.filled(above), 0, 0);
  link_at(starts & runs.ends(above), 0, -1);
  link_at(runs.ends(word) & starts_above, -1, 0);
}

/// Hangs the word's runs directly under their roots, and adds its pixels to the roots' counts.
void flatten_and_count(const Runs& runs, const Forest& forest, const Tensor& word) {
  // Atomics on one root queue up, so neighbours with the same root are added together.
  Tensor root = 0;
  Tensor size = 0;
  const auto add_size = [&](const Tensor& mask) {
    tl::atomic_add(forest.entry(root), size << size_shift, mask && size > 0, relaxed);
  };
  const auto breaks = runs.breaks(word);
  for_each_bit(runs.filled(word) & (breaks | 1), [&](const Tensor& bit) {
    const auto run = runs.at(word, bit);
    const auto found = forest.root_of(run);
    tl::atomic_min(forest.entry(run), found, found != run, relaxed);
    add_size(found != root);
    const auto length = tl::libdevice::ffs(((breaks >> 1 | 1U << 31) >> bit.to(tl::uint32)).to(tl::int32));
    size = tl::where(found == root, size, 0) + length;
    root = found;
  });
  add_size(true);
}

TL_KERNEL(label_tiles, Tensor image, Tensor labels, Tensor sizes, Tensor rows, Tensor height, Tensor width, int ROWS,
          int COLUMNS) {
  const auto across = (width - 1) / COLUMNS + 1;
  const auto top = tl::program_id(0) / across * ROWS;
  const auto left = tl::program_id(0) % across * COLUMNS;
  const auto row_of = [&](const Tensor& pixel) { return pixel >> std::countr_zero<unsigned>(COLUMNS); };
  const auto index_of = [&](const Tensor& pixel) {
    return (top + row_of(pixel)) * width + left + (pixel & (COLUMNS - 1));
  };

  const int words = ROWS * COLUMNS / word_bits;
  const auto word = tl::reshape(tl::arange(0, words), {ROWS, COLUMNS / word_bits, 1});
  const auto bit = tl::arange(0, word_bits);
  const auto pixel = word * word_bits + bit;
  const auto column = pixel & (COLUMNS - 1);
  const auto inside = row_of(pixel) < rows - top && column < width - left;
  const auto index = index_of(pixel);
  const Runs runs(tl::load(image + index, inside), tl::load(image + index - 1, inside && column > 0));

  // A word's entries are followed by a gap, so that runs below one another are in different banks.
  const auto entries = tl::scratch({words, word_bits + 1}, tl::int32);
  const Forest forest([&](const Tensor& run) { return entries + (run + (run >> 5)); });
  const auto for_each_word = [&](const auto& function) { tl::map_elementwise(function, tl::arange(0, words)); };
  for_each_word([&](const Tensor& w) {
    for_each_bit(runs.starts(w),
                 [&](const Tensor& b) { tl::store(forest.entry(w * word_bits + b), w * word_bits + b); });
  });
  for_each_word([&](const Tensor& w) {
    const auto row = row_of(w * word_bits);
    TL_IF (row > 0 && row < rows - top && (top + row) % height != 0) {
      for_each_contact(runs, w, COLUMNS, [&](const Tensor& a, const Tensor& b) {
        TL_IF (tl::load(image + index_of(a)) == tl::load(image + index_of(b))) forest.unite(runs.at(a), runs.at(b));
      });
    }
  });
  for_each_word([&](const Tensor& w) { flatten_and_count(runs, forest, w); });

  const auto filled = (runs.filled(word) >> bit.to(tl::uint32) & 1) != 0;
  const auto run = runs.at(word, bit);
  const auto entry = tl::load(forest.entry(run), filled);
  const auto root = tl::where(entry < run, entry, run);
  const auto is_root = filled && root == pixel;
  tl::store(labels + index, tl::where(is_root, index + 1, tl::where(filled, ~index_of(root), 0)), inside);
  tl::store(sizes + index, entry >> size_shift, is_root);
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
    return tl::where(label < 0, -label, index + 1);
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

Forest pieces(const Tensor& labels) {
  return Forest([&labels](const Tensor& label) { return labels + (label - 1); });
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
    const auto size = tl::atomic_xchg(sizes + (piece - 1), 0, tl::load(forest.entry(piece)) != piece, relaxed);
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
  const auto root = tl::load(labels + ~own, own < 0, own);
  const auto size = tl::load(sizes + (root - 1), root != 0);
  tl::store(labels + index, root, index < pixels);
  tl::store(sizes + index, size, index < pixels);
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

  static const Kernel tuned = label_tiles.do_not_specialize({"rows", "height"})
                                  .autotune({.configs = components_configs(), .key = {"width"}, .bucketed = {"rows"}});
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

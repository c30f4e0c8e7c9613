// Labels one tile on its own, by union-find on its runs in scratch memory. Each element takes a word of 32 pixels.
#pragma once

#include "forest.h"
#include "runs.h"

namespace tegula::kernels {

class Pieces {
 public:
  /// `height` is that of one image, since runs do not join from one image to the next.
  Pieces(const Tensor& image, const Tile& tile, const Tensor& height) : tile_(tile), runs_(image, tile) {
    for_each_run([&](const Tensor& run) { tl::store(forest_.entry(run), run); });
    for_each_word([&](const Tensor& word) {
      const auto row = tile.row(word * word_bits);
      TL_IF (row > 0 && (tile.top + row) % height != 0) join_upward(word);
    });
    for_each_word([&](const Tensor& word) { flatten_and_count(word); });
  }

  /// Gives each pixel minus its piece's label, and each piece's least pixel the piece's size.
  void write(const Tensor& labels, const Tensor& sizes) const {
    // The forest has served, so each run's entry now takes what its pixels are to hold.
    for_each_run([&](const Tensor& run) {
      const auto entry = tl::load(forest_.entry(run));
      const auto index = tile_.index(tl::where(entry < run, entry, run));
      tl::store(sizes + index, entry >> size_shift, entry >= run);
      tl::store(forest_.entry(run), -1 - index);
    });
    // A few words at a time, which keeps few registers live.
    const int some = tile_.words / 8;
    const auto bit = tl::arange(0, word_bits);
    for (auto first : tl::range(0, tile_.words, some, {.loop_unroll_factor = 2})) {
      const auto word = first + tl::arange(0, some)(tl::all, tl::none);
      const auto pixel = word * word_bits + bit;
      const auto is_filled = (runs_.filled(word) >> bit.to(uint32) & 1) != 0;
      tl::store(labels + tile_.index(pixel), tl::load(forest_.entry(runs_.at(word, bit)), is_filled),
                tile_.is_inside(pixel));
    }
  }

 private:
  /// A root's entry counts its piece's pixels from this bit up.
  static constexpr int size_shift = 16;

  template <class Visit>
  void for_each_word(const Visit& visit) const {
    tl::map_elementwise(visit, tl::arange(0, tile_.words));
  }

  template <class Visit>
  void for_each_run(const Visit& visit) const {
    for_each_word([&](const Tensor& word) {
      for_each_bit(runs_.starts(word), [&](const Tensor& bit) { visit(word * word_bits + bit); });
    });
  }

  /// Two runs are joined once: where they begin to overlap, or where one starts just past the other's end.
  void join_upward(const Tensor& word) const {
    const auto above = word - tile_.columns / word_bits;
    const auto overlaps = (runs_.starts(word) | runs_.starts(above)) & runs_.filled(word) & runs_.filled(above);
    const auto ends_above = runs_.starts(word) & runs_.ends(above);
    const auto ends_here = runs_.ends(word) & runs_.starts(above);
    const auto join_matches = [&](const Tensor& bits, int step_here, int step_above) {
      for_each_bit(bits, [&](const Tensor& bit) {
        const auto a = word * word_bits + bit + step_here;
        const auto b = above * word_bits + bit + step_above;
        TL_IF (runs_.match(a, b)) forest_.unite(runs_.at(a), runs_.at(b));
      });
    };
    TL_IF (runs_.has_one_value()) {
      for_each_bit(overlaps | ends_above | ends_here,
                   [&](const Tensor& bit) { forest_.unite(runs_.at(word, bit), runs_.at(above, bit)); });
    } else {
      join_matches(overlaps, 0, 0);
      join_matches(ends_above, 0, -1);
      join_matches(ends_here, -1, 0);
    }
  }

  /// Hangs the word's runs directly under their roots, and adds its pixels to the roots' counts.
  void flatten_and_count(const Tensor& word) const {
    // Atomics on one root queue up, so neighbours with the same root are added together.
    Tensor root = 0;
    Tensor size = 0;
    const auto add_size = [&](const Tensor& mask) {
      tl::atomic_add(forest_.entry(root), size << size_shift, mask && size > 0, relaxed);
    };
    const auto breaks = runs_.breaks(word);
    for_each_bit(runs_.filled(word) & (breaks | 1), [&](const Tensor& bit) {
      const auto run = runs_.at(word, bit);
      const auto found = forest_.root_of(run);
      tl::atomic_min(forest_.entry(run), found, found != run, relaxed);
      add_size(found != root);
      size = tl::where(found == root, size, 0) + distance_to_next(breaks, bit);
      root = found;
    });
    add_size(true);
  }

  const Tile& tile_;
  Runs runs_;
  /// A word's entries are followed by a gap, so that runs below one another are in different banks.
  Tensor entries_ = tl::scratch({tile_.words, word_bits + 1}, int32);
  Forest forest_{[this](const Tensor& run) { return entries_ + (run + word_of(run)); }};
};

}  // namespace tegula::kernels

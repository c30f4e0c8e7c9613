// A tile's runs: its stretches of one non-zero value along a row. A run is known by its first pixel.
#pragma once

#include <tegula/language.h>

#include <bit>

namespace tegula::kernels {

namespace tl = language;

inline constexpr int word_bits = 32;

/// Calls `visit` with the place of each bit that is set in a uint32.
template <class Visit>
void for_each_bit(Tensor bits, const Visit& visit) {
  TL_WHILE (bits != 0) {
    visit(tl::libdevice::ffs(bits.to(int32)) - 1);
    bits &= bits - 1;
  }
}

/// How far it is from a place to the next bit that is set in a uint32, or else to its end.
inline Tensor distance_to_next(const Tensor& bits, const Tensor& place) {
  return tl::libdevice::ffs(((bits >> 1 | 1U << 31) >> place.to(uint32)).to(int32));
}

inline Tensor word_of(const Tensor& pixel) { return pixel >> std::countr_zero<unsigned>(word_bits); }

/// One program's part of the stacked images. Its pixels are numbered along its rows, and 32 of them make a word.
class Tile {
 public:
  Tile(const Tensor& rows, const Tensor& width, int ROWS, int COLUMNS)
      : columns(COLUMNS), words(ROWS * COLUMNS / word_bits), rows_(rows), width_(width) {
    const auto across = (width - 1) / COLUMNS + 1;
    top = tl::program_id(0) / across * ROWS;
    left_ = tl::program_id(0) % across * COLUMNS;
  }

  Tensor row(const Tensor& pixel) const { return pixel >> std::countr_zero<unsigned>(columns); }
  Tensor column(const Tensor& pixel) const { return pixel & (columns - 1); }
  Tensor index(const Tensor& pixel) const { return (top + row(pixel)) * width_ + left_ + column(pixel); }
  Tensor is_inside(const Tensor& pixel) const { return row(pixel) < rows_ - top && column(pixel) < width_ - left_; }

  int columns, words;
  Tensor top;

 private:
  Tensor rows_, width_, left_;
};

/// Most functions take a word's number, and give a uint32 with a bit for each of its pixels.
class Runs {
 public:
  Runs(const Tensor& image, const Tile& tile) : image_(image), tile_(tile) {
    const auto word = tl::arange(0, tile.words);
    const auto keep = [&](const Tensor& block) {
      Tensor table = tl::scratch({tile.words}, block.dtype());
      tl::store(table + word, block);
      return table;
    };
    const auto bit = tl::arange(0, word_bits);
    const auto pixel = word(tl::all, tl::none) * word_bits + bit;
    const auto value = tl::load(image + tile.index(pixel), tile.is_inside(pixel));
    filled_ = keep(tl::reduce_or((value != 0).to(uint32) << bit.to(uint32), 1));
    has_one_value_ = !tl::reduce_or(value != 0 && value != tl::reduce_or(value));

    Tensor starts = filled(word) & ~follows_filled(word);
    TL_IF (!has_one_value_) starts |= tl::map_elementwise([&](const Tensor& w) { return changes(w); }, word);
    starts_ = keep(starts);
    const auto last_start = tl::where(starts != 0, word * word_bits + 31 - tl::libdevice::clz(starts.to(int32)), 0);
    const auto later = [](const Tensor& a, const Tensor& b) { return tl::maximum(a, b); };
    latest_ = keep(tl::ravel(tl::associative_scan(
        tl::reshape(last_start, {tile.words * word_bits / tile.columns, tile.columns / word_bits}), 1, later)));
  }

  Tensor filled(const Tensor& word) const { return tl::load(filled_ + word); }
  Tensor starts(const Tensor& word) const { return tl::load(starts_ + word); }
  /// The pixels that do not carry on a run.
  Tensor breaks(const Tensor& word) const { return starts(word) | ~filled(word); }
  /// The pixels just past a run's end.
  Tensor ends(const Tensor& word) const { return follows_filled(word) & breaks(word); }

  /// The run that holds a pixel, or else the last one before it in its row.
  Tensor at(const Tensor& word, const Tensor& bit) const {
    const auto so_far = (starts(word) << (31 - bit).to(uint32)).to(int32);
    return tl::where(so_far != 0, word * word_bits + bit - tl::libdevice::clz(so_far),
                     tl::load(latest_ + word - 1, word > 0));
  }
  Tensor at(const Tensor& pixel) const { return at(word_of(pixel), pixel & (word_bits - 1)); }

  /// Whether all pixels that are not zero are alike, as in a mask.
  const Tensor& has_one_value() const { return has_one_value_; }

  Tensor match(const Tensor& a, const Tensor& b) const {
    return tl::load(image_ + tile_.index(a)) == tl::load(image_ + tile_.index(b));
  }

 private:
  Tensor follows_filled(const Tensor& word) const {
    return filled(word) << 1 | tl::load(filled_ + word - 1, tile_.column(word * word_bits) != 0) >> 31;
  }

  /// The pixels where one run follows directly on another.
  Tensor changes(const Tensor& word) const {
    Tensor found = tl::zeros({}, uint32);
    for_each_bit(filled(word) & follows_filled(word), [&](const Tensor& bit) {
      const auto pixel = word * word_bits + bit;
      found |= (!match(pixel - 1, pixel)).to(uint32) << bit.to(uint32);
    });
    return found;
  }

  Tensor image_;
  const Tile& tile_;
  Tensor has_one_value_, filled_, starts_;
  /// For each word, the last run to start in it, or before it in its row.
  Tensor latest_;
};

}  // namespace tegula::kernels

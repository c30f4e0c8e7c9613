// A tile's runs: its stretches of one non-zero value along a row.
//
// Pixels are numbered along the tile's rows, and 32 of them make a word. A run is known by its first pixel.
#pragma once

#include <tegula/language.h>

namespace tegula::kernels {

inline constexpr int word_bits = 32;

/// Calls `visit` with the place of each bit that is set in a uint32.
template <class Visit>
void for_each_bit(Tensor bits, const Visit& visit) {
  TL_WHILE (bits != 0) {
    visit(language::libdevice::ffs(bits.to(int32)) - 1);
    bits &= bits - 1;
  }
}

/// Each function takes a word's number. Most give a uint32 with a bit for each of the word's pixels.
class Runs {
 public:
  /// `value` and `left`, the value before it or 0 at the tile's edge, are [rows, words a row, 32].
  Runs(const Tensor& value, const Tensor& left) : words_a_row_(value.shape()[1]) {
    namespace tl = language;
    const Shape shape{value.shape()[0], words_a_row_};
    const auto word = tl::reshape(tl::arange(0, shape[0] * shape[1]), shape);
    const auto keep = [&](const Tensor& block) {
      Tensor table = tl::scratch(shape, block.dtype());
      tl::store(table + word, block);
      return table;
    };
    const auto bit = Tensor(1).to(uint32) << tl::arange(0, word_bits).to(uint32);
    const auto filled = tl::reduce_or(tl::where(value != 0, bit, 0), 2);
    const auto starts = tl::reduce_or(tl::where(value != left, bit, 0), 2) & filled;
    const auto last_start = tl::where(starts != 0, word * word_bits + 31 - tl::libdevice::clz(starts.to(int32)), 0);
    filled_ = keep(filled);
    starts_ = keep(starts);
    latest_ =
        keep(tl::associative_scan(last_start, 1, [](const Tensor& a, const Tensor& b) { return tl::maximum(a, b); }));
  }

  Tensor filled(const Tensor& word) const { return language::load(filled_ + word); }
  Tensor starts(const Tensor& word) const { return language::load(starts_ + word); }
  /// The pixels that do not carry on a run.
  Tensor breaks(const Tensor& word) const { return starts(word) | ~filled(word); }
  /// The pixels just past a run's end.
  Tensor ends(const Tensor& word) const {
    const auto before = language::load(filled_ + word - 1, (word & (words_a_row_ - 1)) != 0);
    return (filled(word) << 1 | before >> 31) & breaks(word);
  }

  /// The run that holds a pixel.
  Tensor at(const Tensor& word, const Tensor& bit) const {
    namespace tl = language;
    const auto so_far = (starts(word) << (31 - bit).to(uint32)).to(int32);
    return tl::where(so_far != 0, word * word_bits + bit - tl::libdevice::clz(so_far),
                     tl::load(latest_ + word - 1, word > 0));
  }
  Tensor at(const Tensor& pixel) const { return at(pixel >> 5, pixel & 31); }

 private:
  std::int64_t words_a_row_;
  Tensor filled_, starts_;
  /// The last run to start in each word, or before it in its row.
  Tensor latest_;
};

}  // namespace tegula::kernels

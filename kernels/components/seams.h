// The seams between tiles, and the pixels that touch across them.
#pragma once

#include <tegula/language.h>

namespace tegula::kernels {

namespace tl = language;

/// The pixels just below a seam are numbered first, and then those just right of one.
template <class Number>
struct SeamPixels {
  SeamPixels(const Number& rows, const Number& width, int ROWS, int COLUMNS)
      : below((rows - 1) / ROWS * width), beside((width - 1) / COLUMNS * rows) {}

  Number below, beside;
};

class Seams {
 public:
  Seams(const Tensor& rows, const Tensor& height, const Tensor& width, int ROWS, int COLUMNS)
      : rows_(rows), height_(height), width_(width), tile_rows_(ROWS), tile_columns_(COLUMNS) {}

  /// Calls `link` on this program's share of the pairs of flat indices that touch across a seam. It leaves out those
  /// that others imply.
  template <class Link>
  void for_each_contact(const Tensor& image, int BLOCK, const Link& link) const {
    const auto look = [&](const Tensor& n) {
      const Square square = square_at(n);
      const auto a = tl::load(image + square.a, square.has_pair);
      const auto b = tl::load(image + square.b, square.has_pair);
      const auto before_a = tl::load(image + square.before_a, square.is_whole);
      const auto before_b = tl::load(image + square.before_b, square.is_whole);

      // A pair may count on the pair before it, except at a tile's corner, where the other seam counts on this one.
      const auto straight = a == b && (before_a != a || before_b != b || square.at_corner);
      const auto from_a = a == before_b && a != b && a != before_a;
      const auto from_b = b == before_a && b != a && b != before_b;
      TL_IF (a != 0 && (straight || from_a)) link(square.a, tl::where(straight, square.b, square.before_b));
      TL_IF (b != 0 && from_b) link(square.before_a, square.b);
    };
    tl::map_elementwise(look, tl::program_id(0) * BLOCK + tl::arange(0, BLOCK));
  }

 private:
  /// The flat indices of four pixels astride a seam.      before_b   b         before_b | before_a
  ///                                                      ------------   or
  ///                                                      before_a   a                b | a
  struct Square {
    Tensor a, b, before_a, before_b;
    /// Whether a and b are in one image, and whether all four are.
    Tensor has_pair, is_whole;
    Tensor at_corner;
  };

  Square square_at(const Tensor& n) const {
    const SeamPixels pixels(rows_, width_, tile_rows_, tile_columns_);
    const auto is_below = n < pixels.below;
    const auto m = n - pixels.below;
    const auto y = tl::where(is_below, (n / width_ + 1) * tile_rows_, m % rows_);
    const auto x = tl::where(is_below, n % width_, (m / rows_ + 1) * tile_columns_);
    const auto a = y * width_ + x;
    const auto b = a - tl::where(is_below, width_, 1);
    const auto along = tl::where(is_below, 1, width_);
    const auto has_pair = m < pixels.beside && (!is_below || y % height_ != 0);
    return {.a = a,
            .b = b,
            .before_a = a - along,
            .before_b = b - along,
            .has_pair = has_pair,
            .is_whole = has_pair && x > 0 && y % height_ != 0,
            .at_corner = x % tile_columns_ == 0 && y % tile_rows_ == 0};
  }

  Tensor rows_, height_, width_;
  int tile_rows_, tile_columns_;
};

}  // namespace tegula::kernels

// Contiguity, divisibility and constancy, as one fact about a block.
//
// Write an element's row-major index in binary. A pattern says that the element is
//
//     base + the sum of steps[b] over the bits b that are set and whose step is known      (modulo 2^width)
//
// where the base depends only on the other bits and is a multiple of 2^alignment. So `arange(0, 8)` has the steps
// 1, 2, 4; a step of 0 is constancy; and reshaping or permuting only renames bits. Pointers count in bytes. The lattice
// goes down by forgetting a step, which then becomes part of the base and may lower its alignment.
#pragma once

#include <cstdint>
#include <optional>

#include "dsl/ir/ir.h"

namespace tegula::codegen {

struct Pattern {
  using Step = std::optional<std::int64_t>;
  static constexpr int max_alignment = 62;

  ir::SmallVector<Step> steps;
  int alignment = 0;
  /// The base itself, where it is a known number. Then every step is known too.
  std::optional<std::int64_t> base{};

  static Pattern unknown(int index_bits) { return {ir::SmallVector<Step>(index_bits)}; }
  static Pattern constant(std::int64_t value);

  /// The index bits that the value does not depend on, as a mask.
  std::uint32_t constant_bits() const;
  /// The number that every element is, if there is one.
  std::optional<std::int64_t> as_constant() const;
  /// The exponent of a power of two that divides every element.
  int divisibility() const;
  /// Whether every element is surely between 0 and the largest signed number of this width.
  bool is_natural(int width) const;
  /// The index bits, as masks, whose steps are unit, 2 * unit, 4 * unit and so on.
  ir::SmallVector<std::uint32_t> run(std::int64_t unit) const;

  /// Index bits that only move the value about within one aligned interval of 2^exponent, and so never carry out of it.
  struct Window {
    int exponent;
    std::uint32_t bits;
  };
  Window window(int most_exponent) const;

  /// Forgets the steps of all the bits but these.
  Pattern keeping(std::uint32_t bits) const;
  /// The pattern of `value * factor` in a type of this width.
  Pattern times(std::int64_t factor, int width) const;
  Pattern shifted_right(int amount, int width) const;
  /// The pattern of something that changes the value only from bit `exponent` upward, in the same way along `same`.
  Pattern low_part(std::uint32_t same, int exponent) const;

  friend bool operator==(const Pattern&, const Pattern&) = default;
};

Pattern sum(const Pattern& a, const Pattern& b, int width);
/// What holds of a value that is wholly a or wholly b.
Pattern either(const Pattern& a, const Pattern& b);
/// The pattern of an unknown function that is constant where these bits are.
Pattern constant_on(std::uint32_t bits, int index_bits, int alignment = 0);

/// The exponent of the largest power of two that divides it, up to Pattern::max_alignment.
int alignment_of(std::int64_t number);

}  // namespace tegula::codegen

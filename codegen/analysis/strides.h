// Finds the blocks of integers and pointers that move in even steps.
//
// This says more than a Pattern, since a step may hold parameters and nothing is left to a base. That cannot be proven
// of most blocks, whose indices might wrap. So it also appends the scalar arithmetic that tests it at run time.
#pragma once

#include <optional>

#include "codegen/analysis/elements.h"
#include "codegen/layout/tensor_map.h"

namespace tegula::codegen {

/// What setting each bit of the index adds to an element, modulo its width. Pointers count in bytes.
using Strides = std::vector<Product>;

class StrideFinder {
 public:
  StrideFinder(ir::Builder& b, ir::ArrayRef<const ir::Op*> definitions)
      : elements(b, definitions), b_(b), definitions_(definitions), holds_(b.constant(int1, 1)) {}

  /// No factor is negative.
  std::optional<Strides> of(ir::Value block);
  /// Likewise, for a block of integers that goes up from its first element without wrapping.
  std::optional<Strides> of_rising(ir::Value block);
  /// As a uint64.
  ir::Value evaluate(const Product& product);

  void require(ir::Value condition) { holds_ = b_.compute(ir::Opcode::bit_and, {holds_, condition}); }
  /// Whether all that was found and required so far is true.
  ir::Value holds() const { return holds_; }

  Elements elements;

 private:
  std::optional<Strides> find(const ir::Op& op);
  std::optional<Strides> of_product(ir::Value block, ir::Value uniform);
  std::optional<Strides> of_remainder(const ir::Op& op);
  std::optional<Product> as_product(ir::Value uniform, int depth = 0) const;
  ir::Value span(const Strides& strides);

  ir::Builder& b_;
  ir::ArrayRef<const ir::Op*> definitions_;
  ir::Value holds_;
  std::map<ir::Value, std::optional<Strides>> known_;
};

/// Whether every element is the same.
bool is_uniform(const std::optional<Strides>& strides);

}  // namespace tegula::codegen

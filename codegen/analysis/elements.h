#pragma once

#include <map>

#include "dsl/ir/builder.h"

namespace tegula::codegen {

/// Computes single elements of blocks that are made of scalars and aranges, by the blocks' own arithmetic on scalars.
class Elements {
 public:
  /// What it appends must stay in scope for as long as it is used.
  Elements(ir::Builder& b, ir::ArrayRef<const ir::Op*> definitions) : b_(b), definitions_(definitions) {}

  /// The element with this row-major index.
  ir::Value at(ir::Value block, std::uint32_t index = 0);

 private:
  ir::Value compute(ir::Value block, std::uint32_t index);

  ir::Builder& b_;
  ir::ArrayRef<const ir::Op*> definitions_;
  std::map<std::pair<ir::Value, std::uint32_t>, ir::Value> known_;
};

}  // namespace tegula::codegen

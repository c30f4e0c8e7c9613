// Functions that take several neighbouring elements at a time see a block as that many smaller ones.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "dsl/language/rules.h"

namespace tegula {

/// Broadcasts blocks together and cuts them into packs. A scalar fills a whole pack.
class Packs {
 public:
  Packs(std::string_view name, std::span<const Tensor> blocks, int pack);

  /// `pack` parts of each block in turn. Part j holds element j of every pack.
  const std::vector<Tensor>& parts() const { return parts_; }
  /// The shape of a part.
  ir::Numbers part_shape() const { return parts_.empty() ? ir::Numbers() : type_of(parts_[0]).shape; }
  /// The opposite: a block for every `pack` parts.
  std::vector<Tensor> blocks_from(ir::ArrayRef<Tensor> parts) const;

 private:
  std::size_t pack_;
  Shape shape_;
  std::vector<Tensor> parts_;
};

}  // namespace tegula

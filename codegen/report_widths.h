// Says why an access is no wider than it is. To find the arguments that are to blame, it runs the analysis again as if
// they had other values.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "codegen/analysis/contiguity.h"
#include "codegen/layout/layout.h"
#include "codegen/passes/specialize.h"

namespace tegula::codegen {

class WidthLimits {
 public:
  /// The function is over blocks and has its layouts. `known` is what it was specialised on.
  WidthLimits(const ir::Function& function, const Layouts& layouts, std::vector<Specialization> known);

  /// Such as "limited by the mask: n is not known to be a multiple of 16".
  std::string explain(const ir::Op& access);

 private:
  using Supposition = std::vector<Specialization>;

  std::string explain_proof(const ir::Op& access);
  /// The fewest arguments that would have to be multiples of 16 for the access to be as wide as it can get.
  std::string blame_alignments(const ir::Op& access);
  /// The arguments that would each widen the access if they were 1.
  std::string blame_strides(const ir::Op& access);
  /// That every argument of which nothing is known is a multiple of 16.
  Supposition all_aligned() const;
  int width_if(const Supposition& supposed, const ir::Op& access);

  const ir::Function& function_;
  const Layouts& layouts_;
  std::vector<Specialization> known_;
  Contiguity contiguity_;
  std::vector<const ir::Op*> accesses_;
  std::map<Supposition, std::vector<int>> widths_;  // in the order of the accesses
};

}  // namespace tegula::codegen

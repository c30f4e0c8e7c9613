#include "codegen/passes/specialize.h"

#include "dsl/ir/builder.h"

namespace tegula::codegen {

using namespace ir;

void specialize(Function& function, ArrayRef<Specialization> parameters) {
  Builder b(function);
  b.location = function.location;
  b.open();
  Substitution known;
  for (auto [parameter, specialization] : llvm::zip(function.body.arguments, parameters)) {
    const Type& type = function.type(parameter);
    // Any pointer is aligned to its own elements.
    const std::int64_t factor = specialization == Specialization::multiple_of_16 ? 16
                                : type.dtype.is_ptr()                            ? type.dtype.element_ty().itemsize()
                                                                                 : 1;
    if (specialization == Specialization::one) known[parameter] = b.constant(type.dtype, 1);
    if (factor > 1) known[parameter] = b.make(Opcode::multiple_of, parameter, type, factor);
  }
  substitute(function.body, known);
  const std::vector<Op> entry = b.close().ops;
  function.body.ops.insert(function.body.ops.begin(), entry.begin(), entry.end());
}

}  // namespace tegula::codegen

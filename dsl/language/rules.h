// Triton's rules for literals, promotion, broadcasting and conversion, which every operation shares.
#pragma once

#include <initializer_list>
#include <string_view>

#include "dsl/language/trace.h"

namespace tegula {

using ir::integer_type;
using ir::is_narrow_float;

/// The type of a literal that stands alone.
DType literal_dtype(const Const& literal);
/// An operand's type, without building anything for a literal.
ir::Type type_of(const Operand& operand);
ir::Value constant(const Const& number, DType dtype);

/// The type that two operands compute in. A literal takes the tensor's type unless it is of a higher kind.
DType promote(std::string_view name, const Operand& a, const Operand& b);
/// The operand in a type that `promote` gave. A literal has to fit.
ir::Value coerce(const Operand& operand, DType dtype);
/// Any cast, as steps that the IR allows.
ir::Value convert(ir::Value value, DType dtype, ir::Rounding rounding = ir::Rounding::nearest_even);
ir::Value bitcast(ir::Value value, DType dtype);

/// Refuses a shape that no block may have.
ir::Numbers block_shape(std::string_view name, ir::ArrayRef<std::int64_t> lengths);
/// Counts a negative axis from the end.
int resolve_axis(std::string_view name, int axis, int rank);
ir::Value reshape(ir::Value value, const ir::Numbers& shape);
/// Pads the rank on the left, and repeats dimensions of length 1.
ir::Value broadcast(std::string_view name, ir::Value value, const ir::Numbers& shape);
void broadcast_together(std::string_view name, llvm::MutableArrayRef<ir::Value> values);
/// A mask as int1, where None stands for true.
ir::Value mask_or_true(std::string_view name, const Operand& mask);

/// Arithmetic or a comparison on operands of one dtype. It broadcasts them, and takes narrow floats through fp32.
Tensor compute(std::string_view name, ir::Opcode opcode, ir::Values operands);

}  // namespace tegula

// Between the types of code. Each function gives up if Python would refuse the value too, or if C++ cannot follow it.
#pragma once

#include "dsl/python/porting/code.h"

namespace tegula::python::porting {

/// Code that C++ converts to the type when it is assigned, passed or returned.
Code convert(const Code& code, const Type& to);
/// Code that has the type by itself.
Code exactly(const Code& code, const Type& to);

/// A number. A Const is read as the kind.
Code as_number(const Code& code, Kind kind = Kind::integer);
/// An `int`, which braces do not narrow to.
Code as_int(const Code& code);
/// What the language takes as a Tensor or a literal.
Code as_operand(const Code& code);
/// What an `if` takes: a bool, a Tensor, or either.
Code as_condition(const Code& code);
/// A launch's argument as a Const. Anything else stays as it is.
Code as_value(const Code& code);
/// Whether a Const holds this C++ type.
Code holds(const Code& constant, std::string_view type);

/// Triton makes a number a run-time scalar as it is assigned or returned.
Type materialized(const Type& type);

/// The items of a tuple. Its code is repeated in each, unless it is written out.
Codes items_in(const Code& tuple);
Code length_of(const Code& sequence);

/// `then if condition else otherwise`, for a condition that is known while the kernel is traced.
Code choose(const Code& condition, const Code& then, const Code& otherwise);
/// Applies a function to operands of which some may be an `either`, by applying it to each side.
Code distribute(const Codes& operands, const std::function<Code(const Codes&)>& apply);

}  // namespace tegula::python::porting

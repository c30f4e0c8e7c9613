// Small kernels as IR, without a launch.
#pragma once

#include <gmock/gmock.h>
#include <tegula/tegula.h>

#include <functional>

#include "codegen/compile.h"
#include "dsl/ir/printer.h"
#include "dsl/language/trace.h"

namespace tegula::test {

namespace tl = language;
using Body = std::function<void(Tensor p, Tensor q, Tensor n)>;

/// A kernel of two pointers and an int32.
inline ir::Function traced(const Body& body, DType element = float32) {
  detail::Definition definition{"probe", Location::current()};
  for (const char* name : {"p", "q", "n"}) definition.parameters.push_back({name, detail::ParameterKind::tensor});
  definition.body = [&](std::span<detail::Traced> all) {
    body(detail::unpack<Tensor>(all[0]), detail::unpack<Tensor>(all[1]), detail::unpack<Tensor>(all[2]));
  };
  const RunTimeType pointer = element.pointer();
  return trace(definition, {pointer, pointer, RunTimeType(int32)});
}

/// With aligned pointers and an n that is a multiple of 16.
inline codegen::Lowered lowered(const Body& body, DType element = float32, int warps = 4) {
  return codegen::lower(traced(body, element), {warps, std::vector(3, codegen::Specialization::multiple_of_16)});
}

inline int count(const codegen::Lowered& code, ir::Opcode opcode) {
  int found = 0;
  ir::walk(code.function.body, [&](const ir::Op& op) { found += op.opcode == opcode ? 1 : 0; });
  return found;
}

inline int barriers(const Body& body) { return count(lowered(body, int32), ir::Opcode::barrier); }

/// Row-major offsets of a tile.
inline Tensor tile(int rows, int columns, const Operand& stride) {
  return tl::arange(0, rows)(tl::all, tl::none) * stride + tl::arange(0, columns);
}

}  // namespace tegula::test

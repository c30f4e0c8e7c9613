// Hands out the parts of the device prelude that a kernel needs.
//
// The files in prelude/ hold every line of PTX. Each paragraph there defines the name on its `///` line, and a kernel
// gets only the paragraphs that it reaches. Integers are unsigned there, so that they wrap; `i32` and its kin appear
// only where the sign matters.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "codegen/lowering/multiply.h"

namespace tegula::codegen {

class Prelude {
 public:
  /// The name to call one of the prelude's functions by.
  std::string use(std::string_view name);
  /// The name to call a load, a store or an atomic by. It is defined with the access's qualifiers.
  std::string use(const ir::Op& op, DType element);
  /// The name to call a fence by, whose order is "acquire" or "release".
  std::string use_fence(std::string_view order, std::string_view scope);

  /// The name to call a dot's instruction by. wgmma's left operand may be a descriptor.
  std::string use(const Multiply& multiply, bool a_is_described);

  /// What must come before the kernel.
  std::string text() const;

 private:
  /// Defines a function by one of the prelude's macros. Dots in the name become underscores.
  std::string instance(std::string_view family, std::string name, std::string_view arguments);

  std::set<std::string, std::less<>> used_;
  std::set<std::string> instances_;
};

/// The C type that holds a dtype. Integers are unsigned, so that they wrap.
std::string c_type(DType dtype);
/// The letter by which an asm statement takes it.
char register_constraint(DType element);

}  // namespace tegula::codegen

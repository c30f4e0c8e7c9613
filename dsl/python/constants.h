// Between Python's values and those of the runtime: constants, and a launch's arguments.
#pragma once

#include <tegula/argument.h>

#include "dsl/python/evaluator/value.h"

namespace tegula::python {

/// What has no other form becomes an Expression, by which the evaluator finds it again.
Const to_const(const Value& value);
Value from_const(const Const& constant);

/// The dtype that has this name in Triton, such as "fp16", "i32" or "*u8", or else None.
Value find_dtype(std::string_view name);

/// Lends a launch's arguments to Python, for as long as it lasts.
class LentArguments {
 public:
  LentArguments(const Arguments& arguments, const Value& names);
  LentArguments(const LentArguments&) = delete;
  LentArguments& operator=(const LentArguments&) = delete;
  ~LentArguments();

  /// It works like a dict, in which an array is a torch.Tensor.
  const Value& mapping() const { return mapping_; }

 private:
  Value mapping_;
};

// For the mapping's own use.
bool has_argument(const Value& launch, std::string_view name);
Value read_argument(const Value& launch, std::string_view name);

Value from_argument(const Argument& argument);

}  // namespace tegula::python

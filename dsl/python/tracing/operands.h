// Between Python's values and what the language's functions take and give.
#pragma once

#include <tegula/language.h>

#include <deque>

#include "dsl/language/trace.h"
#include "dsl/python/evaluator/evaluator.h"
#include "dsl/python/evaluator/natives.h"
#include "dsl/python/evaluator/syntax_walk.h"

namespace tegula::python {

namespace tl = language;

/// Gives the place that is being evaluated to whatever the language builds or refuses next.
void point_here();

ir::Value to_ir(const Value& value);
Value from_ir(ir::Value value);
inline Tensor to_tensor(const Value& value) { return as_tensor(to_ir(value)); }
inline Value from_tensor(const Tensor& tensor) { return from_ir(as_value(tensor)); }
/// A scalar to branch or loop on.
Tensor to_condition(const Value& value);
/// The value, with each run-time value in it replaced.
Value map_run_time(const Value& value, const std::function<Value(const Value&)>& replace);
/// A tuple's items, or else the one value.
Values as_items(const Value& value);
int to_int(const Value& value);
DType to_dtype(const Value& value);

/// Keeps the Tensors that its Operands refer to.
class Operands {
 public:
  /// A number stays a literal.
  Operand operator()(const Value& value);

 private:
  std::deque<Tensor> tensors_;
};

/// The arguments of a call of the language, by name.
class Given {
 public:
  explicit Given(const Names& arguments) : arguments_(arguments) {}

  const Value& value(std::string_view name) const { return argument(arguments_, name); }
  bool has(std::string_view name) const { return !value(name).is<None>(); }

  Operand operator[](std::string_view name);
  /// It may be None.
  Operand optional(std::string_view name) { return operands_(value(name)); }
  bool flag(std::string_view name) const { return truth(value(name)); }
  int integer(std::string_view name, int otherwise = 0) const { return has(name) ? to_int(value(name)) : otherwise; }
  /// None is empty.
  std::string_view text(std::string_view name) const { return has(name) ? to_text(value(name)) : std::string_view(); }
  DType dtype(std::string_view name) const { return to_dtype(value(name)); }
  tl::Axis axis() const { return has("axis") ? tl::Axis(integer("axis")) : tl::Axis(None()); }

  // These take one value, a tuple, or for `*name` a tuple that holds one.
  Shape shape(std::string_view name) const;
  std::vector<int> integers(std::string_view name) const;
  tl::Scalars tensors(std::string_view name) const;

 private:
  Values items(std::string_view name) const;

  const Names& arguments_;
  Operands operands_;
};

/// Whatever a function of the language gives.
struct Result {
  Result() = default;
  Result(Value given) : value(std::move(given)) {}
  Result(const Tensor& tensor) : value(from_tensor(tensor)) {}
  Result(std::span<const Tensor> tensors);
  Result(const std::vector<Tensor>& tensors) : Result(std::span(tensors)) {}
  Result(const std::array<Tensor, 4>& tensors) : Result(std::span<const Tensor>(tensors)) {}
  Result(const std::pair<Tensor, Tensor>& two) : Result(std::vector{two.first, two.second}) {}
  Result(const std::tuple<Tensor, Tensor>& two) : Result(std::vector{std::get<0>(two), std::get<1>(two)}) {}

  Value value;
};

/// The functions of `triton.language`, by Triton's own parameters.
class Functions {
 public:
  template <class Body>
  void add(std::string_view name, std::string_view parameters, Body body) {
    append(name, parameters, std::move(body), std::same_as<std::invoke_result_t<Body, Given&>, Tensor>);
  }

  std::vector<Native> natives;

 private:
  void append(std::string_view name, std::string_view parameters, std::function<Result(Given&)> body,
              bool gives_tensor);
};

void add_elementwise_functions(Functions& functions);
void add_block_functions(Functions& functions);
void add_memory_functions(Functions& functions);

}  // namespace tegula::python

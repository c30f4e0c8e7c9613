// Tracing: running a kernel's body once, with each `tl::` call appending to a function.
#pragma once

#include <tegula/detail/definition.h>
#include <tegula/tensor.h>

#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "dsl/ir/builder.h"
#include "dsl/language/variables.h"
#include "dsl/support/format.h"
#include "dsl/support/site.h"

namespace tegula {

/// None has no type.
using RunTimeType = std::optional<DType>;

/// What a kernel is traced for, by parameter: a run-time type, a tuple or a constant.
struct Formal : std::variant<RunTimeType, std::vector<Formal>, Const> {
  using variant::variant;
};
using Signature = std::vector<Formal>;

struct TraceOptions {
  int warps = 4;
  /// Whether assertions and overflows are checked.
  bool debug = false;
};

/// The function's parameters are the signature's run-time types, in order.
ir::Function trace(const detail::Definition& definition, const Signature& signature, const TraceOptions& options = {});

/// A branch or a loop whose body is being traced.
struct OpenRegion {
  ir::Op op;
  /// What the outer variables held at the end of a branch's first arm, or at a loop's test.
  llvm::DenseMap<Variable, Content> midway{};
};

/// The state of the trace that this thread is making.
class detail::Trace {
 public:
  explicit Trace(ir::Function& function, const TraceOptions& given = {});
  Trace(const Trace&) = delete;
  Trace& operator=(const Trace&) = delete;
  ~Trace();

  /// Null outside a kernel.
  static Trace* active();
  /// Only within a Call.
  static Trace& current() { return *active(); }

  Tensor tensor(ir::Value value);
  /// Refuses a Tensor that has no value.
  ir::Value value(const Tensor& tensor);

  // What a Tensor's special members do. They never throw: a fault is kept for the next operation to report.
  void declare(Tensor& tensor, Content content);
  Content content(const Tensor& tensor);
  void assign(Tensor& tensor, Content content);
  void destroy(const Tensor& tensor);

  void note_fault(Location at, std::string_view message);
  void report_fault() const;

  TraceOptions options;
  ir::Builder builder;
  Variables variables;
  std::vector<OpenRegion> regions;
  /// How many language functions are running, one inside another.
  int calls = 0;

 private:
  std::uint64_t serial_;
  Trace* outer_;
  std::string fault_;
};
using detail::Trace;

/// Opens each public function of the language. The outermost gives its line to all that is built or refused inside it,
/// so functions that are written in the language itself still point at the user's source.
class Call {
 public:
  explicit Call(Location at);
  explicit Call(const Operand& operand) : Call(operand.location()) {}
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() { --Trace::current().calls; }
};

// The rest is for use within a Call.

inline ir::Builder& builder() { return Trace::current().builder; }
inline Tensor as_tensor(ir::Value value) { return Trace::current().tensor(value); }
inline ir::Value as_value(const Operand& operand) { return Trace::current().value(operand.tensor()); }
inline const ir::Type& type_of(ir::Value value) { return builder().type(value); }

/// Reports a mistake on the user's line.
template <class Kind = Error, class... A>
[[noreturn]] void refuse(std::string_view pattern, const A&... arguments) {
  throw Kind(message_at(builder().location, sformat(pattern, arguments...)));
}

}  // namespace tegula

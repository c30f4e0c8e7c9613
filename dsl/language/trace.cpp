#include "dsl/language/trace.h"

#include <atomic>

#include "dsl/ir/verifier.h"
#include "dsl/language/trap_overflow.h"
#include "dsl/support/limits.h"

namespace tegula {
namespace {

thread_local Trace* active_trace = nullptr;
std::atomic<std::uint64_t> traces_made = 0;

std::string_view explain(Content::State state) {
  switch (state) {
    case Content::State::none: return "this Tensor is None. Test it with `if (x != tl::none)` before using it";
    case Content::State::partly_set:
      return "this Tensor is unset on some paths: it was first set inside a traced loop, or in only one arm of a "
             "TL_IF. Give it a value before the loop or the branch";
    case Content::State::escaped:
      return "this Tensor escaped the traced loop or branch that it was made in. Declare a Tensor before the region "
             "and assign to it";
    case Content::State::foreign: return "this Tensor escaped from another trace. Do not keep Tensors between launches";
    default: return "this Tensor is unset: it is read before anything is assigned to it";
  }
}

void check_limits(ir::Builder& builder) {
  const Location at = builder.location;
  if (&builder.region() - &builder.outermost() > limits::regions) {
    throw Error(message_at(at, sformat("run-time loops and branches nest more than {} deep here. Each `elif` counts, "
                                       "and each return under a branch",
                                       limits::regions)));
  }
  // Most operations give a value.
  if (std::max(builder.function().types.size(), builder.region().ops.size()) > limits::operations) {
    throw Unfit(
        message_at(at, sformat("this unrolls to more than {} operations. Use a run-time loop", limits::operations)));
  }
}

detail::Traced new_parameter(Trace& trace, std::string name, const Formal& formal) {
  if (const auto* constant = std::get_if<Const>(&formal))
    return {decltype(detail::Traced::held)(std::in_place_type<Const>, *constant)};
  if (const auto* formals = std::get_if<std::vector<Formal>>(&formal)) {
    std::vector<detail::Traced> items;
    for (const Formal& item : *formals)
      items.push_back(new_parameter(trace, sformat("{}[{}]", name, items.size()), item));
    return {std::move(items)};
  }
  const RunTimeType dtype = std::get<RunTimeType>(formal);
  if (!dtype) return {Tensor(None{})};
  ir::Function& function = trace.builder.function();
  function.parameter_names.push_back(std::move(name));
  return {trace.tensor(trace.builder.region().arguments.emplace_back(function.new_value({*dtype})))};
}

}  // namespace

ir::Function trace(const detail::Definition& definition, const Signature& signature, const TraceOptions& options) {
  ir::Function function{definition.name, definition.location};
  Trace trace(function, options);
  std::vector<detail::Traced> arguments;
  for (auto [parameter, formal] : llvm::zip(definition.parameters, signature)) {
    arguments.push_back(new_parameter(trace, parameter.name, formal));
  }
  definition.body(arguments);
  trace.report_fault();
  function.body = trace.builder.close();
  if (options.debug) trap_overflow(function);
  ir::verify(function, "tracing");
  return function;
}

Trace::Trace(ir::Function& function, const TraceOptions& given)
    : options(given),
      builder(function),
      variables(function),
      serial_(++traces_made),
      outer_(std::exchange(active_trace, this)) {
  builder.location = function.location;
  builder.open();
}

Trace::~Trace() { active_trace = outer_; }

Trace* Trace::active() { return active_trace; }

Tensor Trace::tensor(ir::Value value) {
  Tensor made;
  assign(made, Content::of(value));
  return made;
}

ir::Value Trace::value(const Tensor& tensor) {
  const Content held = content(tensor);
  if (!held.has_value()) refuse("{}", explain(held.state));
  return held.value;
}

void Trace::declare(Tensor& tensor, Content content) {
  tensor.trace_ = serial_;
  tensor.variable_ = variables.declare(content);
}

Content Trace::content(const Tensor& tensor) {
  if (tensor.trace_ == serial_) return variables.read(tensor.variable_);
  return {tensor.trace_ == 0 ? Content::State::unset : Content::State::foreign};
}

void Trace::assign(Tensor& tensor, Content content) {
  if (tensor.trace_ != serial_) {
    tensor.trace_ = serial_;
    tensor.variable_ = variables.adopt();
  }
  variables.write(tensor.variable_, content);
}

void Trace::destroy(const Tensor& tensor) {
  if (tensor.trace_ != serial_ || !variables.is_outside(tensor.variable_, Variables::ScopeKind::loop)) return;
  const auto loop = llvm::find_if(llvm::reverse(regions), [](const OpenRegion& open) { return open.op.is_loop(); });
  if (loop == regions.rend()) return;  // memory ran out as the loop was opened
  note_fault(loop->op.location,
             "a Tensor from outside this loop was destroyed inside it, as when a vector of Tensors regrows or is "
             "replaced. Size the vector before the loop and assign to its elements");
}

void Trace::note_fault(Location at, std::string_view message) {
  try {
    if (fault_.empty()) fault_ = message_at(at, message);
  } catch (const std::bad_alloc&) {  // destructors call this
    fault_ = "out of memory";        // short enough to need none
  }
}

void Trace::report_fault() const {
  if (!fault_.empty()) throw Error(fault_);
}

Call::Call(Location at) {
  Trace* trace = Trace::active();
  if (!trace) fail("{}: Tensors can be used only inside a kernel", at);
  trace->report_fault();
  if (trace->calls == 0) trace->builder.location = at;
  check_limits(trace->builder);
  ++trace->calls;
}

}  // namespace tegula

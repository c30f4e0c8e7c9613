// Where a trace enters Python: a kernel's arguments become Python's values, and its body runs.
#include "dsl/python/constants.h"
#include "dsl/python/tracing/operands.h"
#include "dsl/python/tracing/tracing.h"

namespace tegula::python {
namespace {

Value from_traced(const detail::Traced& traced) {
  if (const auto* constant = std::get_if<Const>(&traced.held)) return from_const(*constant);
  if (const auto* tensor = std::get_if<Tensor>(&traced.held)) return *tensor == None() ? Value() : from_tensor(*tensor);
  Values items;
  for (const detail::Traced& item : std::get<std::vector<detail::Traced>>(traced.held))
    items.push_back(from_traced(item));
  // This is how a launch passes a named tuple, or a descriptor.
  if (items.size() > 1 && items[0].is<Class>()) return call(items[0], {{items.begin() + 1, items.end()}});
  return make_tuple(std::move(items));
}

}  // namespace

void trace_kernel(const Function& kernel, std::span<detail::Traced> arguments) {
  // Within one outer call, each operation takes the line that `point_here` gives.
  const Call call(builder().location);
  ++evaluator().trace;
  const auto scope = std::make_shared<Scope>(Scope{{}, kernel.closure});
  Frame running(Frame::Kind::jit, *kernel.module, *kernel.source, scope);
  running.is_kernel = true;
  for (auto [parameter, argument] : llvm::zip(kernel.parameters().children, arguments)) {
    running.at = &parameter;
    scope->names.set(parameter.text, from_traced(argument));
  }
  execute(kernel.node->children.back());
}

}  // namespace tegula::python

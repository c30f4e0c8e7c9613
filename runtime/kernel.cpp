#include <tegula/kernel.h>

#include "codegen/cuda/emitter.h"
#include "codegen/cuda/names.h"
#include "codegen/report.h"
#include "dsl/ir/printer.h"
#include "runtime/cuda/nvrtc.h"
#include "runtime/dispatcher.h"

namespace tegula {
namespace {

/// The constants, the tuned values and the options that a launch ends up with.
std::string describe_settings(const Interface& kernel, const Arguments& arguments) {
  const std::vector<detail::Parameter>& parameters = kernel.definition.parameters;
  Config config;
  for (std::size_t slot = 0; slot < kernel.names.size(); ++slot) {
    const std::string& name = kernel.names[slot];
    if (slot == kernel.copy_warps && arguments[name].value().is_none()) continue;
    if (slot >= parameters.size() || parameters[slot].kind == detail::ParameterKind::constant ||
        llvm::is_contained(kernel.tuned, slot)) {
      config.entries.push_back({name, arguments[name].value()});
    }
  }
  return to_string(config);
}

std::string emit_binding(const Interface& kernel, const Binding& binding, const EmitOptions& options) {
  const ir::Function function = binding.trace();
  if (options.as == Stage::ir) return to_string(function);
  const codegen::Lowered lowered = codegen::lower(function, binding.options(options.architecture));
  codegen::check_fits(lowered, options.architecture);
  std::string source = codegen::emit_cuda(lowered);
  if (options.as == Stage::cuda) return source;
  const bool compiles = options.as != Stage::report || cuda::has_nvrtc();
  const auto binary =
      compiles ? cuda::compile(source, codegen::symbol_name(function), options.architecture) : cuda::Binary();
  if (options.as != Stage::report) return options.as == Stage::ptx ? binary.ptx : binary.cubin;
  return sformat("{} for sm_{}\nconfig: {}\n{}{}", function.name, options.architecture,
                 describe_settings(kernel, binding.arguments()), codegen::report_resources(lowered, binary.log),
                 codegen::report_lines(function, binding.options(options.architecture)));
}

}  // namespace

Kernel::Kernel(detail::Definition definition)
    : dispatcher_(std::make_shared<detail::Dispatcher>(std::move(definition))) {}

detail::Dispatcher& Kernel::dispatcher() const { return make_ ? make_().dispatcher() : *dispatcher_; }

const Config& Kernel::launch(detail::GridFunction grid, std::span<const NamedArgument> arguments) const {
  return dispatcher().launch(grid, arguments, detail::Dispatcher::Purpose::run);
}

const Config& Kernel::warm_up(detail::GridFunction grid, std::span<const NamedArgument> arguments) const {
  return dispatcher().launch(grid, arguments, detail::Dispatcher::Purpose::warm_up);
}

Kernel Kernel::autotune(Tuning tuning) const {
  if (tuning.configs.empty()) dispatcher().interface().refuse("autotune needs at least one config");
  detail::Definition changed = dispatcher().interface().definition;
  changed.tuning = std::move(tuning);
  return Kernel(std::move(changed));
}

Kernel Kernel::defaults(const Config& values) const {
  detail::Definition changed = dispatcher().interface().definition;
  auto& all = changed.defaults.entries;
  all.insert(all.begin(), values.entries.begin(), values.entries.end());  // the first of a name counts
  return Kernel(std::move(changed));
}

Kernel Kernel::heuristics(const std::vector<Heuristic>& heuristics) const {
  detail::Definition changed = dispatcher().interface().definition;
  const auto is_replaced = [&](const Heuristic& old) {
    return llvm::any_of(heuristics, [&](const Heuristic& given) { return given.name == old.name; });
  };
  llvm::erase_if(changed.heuristics, is_replaced);
  llvm::append_range(changed.heuristics, heuristics);
  return Kernel(std::move(changed));
}

Kernel Kernel::do_not_specialize(const std::vector<std::string>& names) const {
  const Interface& interface = dispatcher().interface();
  detail::Definition changed = interface.definition;
  for (const std::string& name : names) {
    const std::size_t slot = interface.slot(name, "do_not_specialize");
    if (slot < changed.parameters.size()) changed.parameters[slot].specialize = false;
  }
  return Kernel(std::move(changed));
}

Kernel Kernel::annotate(const std::vector<std::pair<std::string, DType>>& dtypes) const {
  const Interface& interface = dispatcher().interface();
  detail::Definition changed = interface.definition;
  for (const auto& [name, dtype] : dtypes) {
    const std::size_t slot = interface.slot(name, "annotate");
    if (slot >= changed.parameters.size() || changed.parameters[slot].kind == detail::ParameterKind::constant)
      interface.refuse("annotate names '{}', which is not known at run time", name);
    if (dtype.is_ptr()) interface.refuse("annotate gives '{}' the type {}, which no number has", name, dtype);
    changed.parameters[slot].dtype = dtype;
  }
  return Kernel(std::move(changed));
}

Tuning Kernel::tuning() const {
  const Interface& interface = dispatcher().interface();
  Tuning tuning = interface.definition.tuning;
  if (tuning.configs.size() == 1 && interface.tuned.empty() && interface.zeroed[0].empty()) tuning.configs.clear();
  return tuning;
}

std::vector<std::string> Kernel::parameters() const {
  const Interface& interface = dispatcher().interface();
  return ir::ArrayRef<std::string>(interface.names).take_front(interface.definition.parameters.size());
}

std::string Kernel::emit_named(const EmitOptions& options, std::span<const NamedArgument> arguments) const {
  detail::Dispatcher* pruned = dispatcher().pruned(Request(dispatcher().interface(), arguments));
  const Interface& interface = (pruned ? *pruned : dispatcher()).interface();
  const Request request(interface, arguments);
  for (std::size_t config = 0;; ++config) {
    try {
      return emit_binding(interface, Binding(request, config), options);
    } catch (const Unfit&) {
      if (config + 1 == interface.configs.size()) throw;
    }
  }
}

}  // namespace tegula

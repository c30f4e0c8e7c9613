#include "runtime/binding.h"

#include "runtime/environment.h"

namespace tegula {

using Kind = Argument::Kind;
using codegen::max_warps;
using codegen::Specialization;
using detail::ParameterKind;

namespace {

codegen::DotMethod best_dot() {
  const std::string_view name = environment("TEGULA_DOT");
  if (name.empty() || name == "wgmma") return codegen::DotMethod::wgmma;
  if (name != "mma" && name != "fma") fail("TEGULA_DOT is '{}', but must be wgmma, mma or fma", name);
  return name == "mma" ? codegen::DotMethod::mma : codegen::DotMethod::fma;
}

bool is_run_time(const Argument& argument) {
  return argument.kind() == Kind::number || argument.kind() == Kind::pointer;
}

Formal formal_of(const Argument& argument, std::optional<DType> annotated) {
  if (annotated && argument.kind() == Kind::number) return Formal(std::in_place_type<RunTimeType>, annotated);
  if (argument.is_none()) return Formal(std::in_place_type<RunTimeType>);
  if (is_run_time(argument)) return Formal(std::in_place_type<RunTimeType>, argument.dtype());
  if (argument.kind() != Kind::tuple) return Formal(std::in_place_type<Const>, argument.value());
  std::vector<Formal> items;
  for (std::size_t i = 0; i < argument.size(); ++i) items.push_back(formal_of(argument.item(i), annotated));
  return Formal(std::in_place_type<std::vector<Formal>>, std::move(items));
}

}  // namespace

Binding::Binding(const Request& request, std::size_t config)
    : request_(request), interface_(request.interface), slots_(request.slots) {
  for (const Interface::Settings* settings : {&interface_.configs[config], &interface_.defaults}) {
    for (const auto& [slot, value] : *settings) slots_[slot] = slots_[slot] ? slots_[slot] : &value;
  }

  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    if (is_missing(slot)) refuse_missing();
  }

  computed_.reserve(interface_.heuristics.size());
  for (std::size_t i = 0; i < interface_.heuristics.size(); ++i) {
    const std::size_t slot = interface_.heuristics[i];
    if (request.slots[slot]) continue;
    auto& [value, argument] = computed_.emplace_back(run_heuristic(interface_.definition.heuristics[i]), Argument());
    slots_[slot] = &(argument = value);
  }

  const Argument* const* value = slots_.data();
  for (const detail::Parameter& parameter : interface_.definition.parameters) {
    const Argument& given = **value++;
    if (parameter.kind == ParameterKind::constant) continue;
    const bool is_tuple = parameter.kind == ParameterKind::tuple;
    if (is_tuple && given.kind() != Kind::tuple)
      interface_.refuse("'{}' is a tuple: pass a std::vector", parameter.name);
    is_run_time(given) && !parameter.dtype ? add_parameter(parameter, given) : collect(parameter, given, is_tuple);
  }

  warps_ = option(interface_.warps, 1);
  stages_ = option(interface_.stages, 0);
  if ((warps_ & (warps_ - 1)) != 0) interface_.refuse("num_warps is {}, but must be a power of two", warps_);
  if (slots_[interface_.copy_warps]->is_none()) return;
  const int copying = option(interface_.copy_warps, 0);
  if (copying != 0 && copying != 4 && copying != 8)
    interface_.refuse("num_copy_warps is {}, but must be 0, 4, 8 or None", copying);
  copy_warps_ = copying;
}

Const Binding::run_heuristic(const Heuristic& heuristic) const {
  try {
    return heuristic.compute(arguments());
  } catch (const Error& error) {
    interface_.refuse("the heuristic for '{}' fails. Mend it, or pass the value at the launch\n{}{}", heuristic.name,
                      error.what(), interface_.definition.unread);
  }
}

int Binding::option(std::size_t slot, int least) const {
  const Argument& given = *slots_[slot];
  const auto value = static_cast<std::int64_t>(detail::bits_of(given));
  if (given.kind() != Kind::number || !given.dtype().is_int() || value < least || value > INT16_MAX) {
    interface_.refuse("{} must be a small integer, at least {}", interface_.names[slot], least);
  }
  return static_cast<int>(value);
}

void Binding::refuse_missing() const {
  std::vector<std::string> missing;
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    if (is_missing(slot)) missing.push_back("'" + interface_.names[slot] + "'");
  }
  const std::string names = joined(missing);
  const std::string& unread = interface_.definition.unread;
  if (unread.empty()) interface_.refuse("no value is given for {}", names);
  interface_.refuse(
      "no value is given for {}. The file may have meant to set that, but not all of the kernel's decorators and "
      "defaults could be evaluated. Pass it at the launch, or see to this:{}",
      names, unread);
}

void Binding::collect(const detail::Parameter& parameter, const Argument& value, bool may_be_tuple) {
  const bool takes_any = parameter.kind == ParameterKind::any;
  if (value.kind() == Kind::tuple && (may_be_tuple || takes_any)) {
    for (std::size_t i = 0; i < value.size(); ++i) collect(parameter, value.item(i), false);
  } else if (parameter.dtype && value.kind() == Kind::number) {
    if (parameter.dtype->is_int() && !ir::fits(value.value(), *parameter.dtype)) {
      interface_.refuse("'{}' is annotated {}, which cannot hold {}", parameter.name, *parameter.dtype, value.value());
    }
    add_parameter(parameter, scalar(value.value(), *parameter.dtype));
  } else if (is_run_time(value)) {
    add_parameter(parameter, value);
  } else if (!value.is_none() && !takes_any) {
    interface_.refuse("'{}' is a Tensor, so it takes a number, an array, a view, a typed pointer or none",
                      parameter.name);
  }
}

void Binding::add_parameter(const detail::Parameter& parameter, const Argument& value) {
  const DType dtype = value.dtype();
  ir::Cell cell = detail::bits_of(value);
  Specialization known = Specialization::none;
  if (value.kind() == Kind::pointer) {
    cell = reinterpret_cast<ir::Cell>(value.data());
    if (cell % 16 == 0) {
      known = Specialization::multiple_of_16;
    } else if (cell % dtype.element_ty().itemsize() != 0) {
      interface_.refuse("'{}' is a {} pointer that is not aligned to its elements", parameter.name, value.dtype());
    }
  } else if (dtype.is_floating()) {
    cell = ir::from_real(std::bit_cast<double>(cell), dtype);
  } else if (!dtype.is_bool()) {
    known = cell % 16 == 0 ? Specialization::multiple_of_16 : cell == 1 ? Specialization::one : Specialization::none;
  }
  parameters_.arguments.emplace_back(value);
  parameters_.cells.push_back(cell);
  specializations_.push_back(parameter.specialize ? known : Specialization::none);
}

Grid Binding::grid(detail::GridFunction function) const {
  const Grid grid = function.call(function.closure, arguments());
  std::int64_t programs = 1;
  for (const std::int64_t length : {grid.x, grid.y, grid.z}) {
    if (length < 0 || length > INT32_MAX || __builtin_mul_overflow(programs, length, &programs)) {
      interface_.refuse(
          "the grid ({}, {}, {}) is out of range: each length is from 0 to 2^31 - 1, and their product is "
          "below 2^63",
          grid.x, grid.y, grid.z);
    }
  }
  return grid;
}

Signature Binding::signature() const {
  Signature signature;
  for (auto [parameter, value] : llvm::zip(interface_.definition.parameters, slots_)) {
    if (parameter.kind != ParameterKind::constant) {
      signature.push_back(formal_of(*value, parameter.dtype));
    } else {
      try {
        const Const constant = value->value();
        if (parameter.check) parameter.check(constant);
        signature.emplace_back(std::in_place_type<Const>, constant);
      } catch (const Error& error) {
        interface_.refuse("'{}': {}", parameter.name, error.what());
      }
    }
  }
  return signature;
}

ir::Function Binding::trace() const {
  return tegula::trace(interface_.definition, signature(), {.warps = warps_, .debug = request_.debug});
}

codegen::Options Binding::options(int architecture) const {
  if (warps_ > max_warps) {
    interface_.refuse<Unfit>("num_warps is {}, but a program has at most {}", warps_, max_warps);
  }
  return {.warps = warps_,
          .specializations = {specializations_.begin(), specializations_.end()},
          .stages = stages_,
          .architecture = architecture,
          .best_dot = best_dot(),
          .copy_warps = copy_warps_};
}

}  // namespace tegula

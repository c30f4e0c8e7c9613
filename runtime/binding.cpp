#include "runtime/binding.h"

namespace tegula {

using Kind = Argument::Kind;
using codegen::Specialization;
using detail::ParameterKind;

namespace {

constexpr int default_warps = 4;
constexpr int max_warps = 32;

template <class T>
void add_bytes(Key& key, const T& value) {
  key.append(llvm::StringRef(reinterpret_cast<const char*>(&value), sizeof value));
}

/// Adds a value's kind and dtype, and if `with_value` what it holds, unless that is an address.
void add_to_key(Key& key, const Argument& argument, bool with_value) {
  add_bytes(key, argument.kind());
  const bool is_number = argument.kind() == Kind::number;
  if (!is_number || !with_value) add_bytes(key, argument.dtype());
  if (argument.kind() == Kind::tuple || argument.kind() == Kind::string) add_bytes(key, argument.size());
  if (argument.kind() == Kind::string)
    key.append(llvm::StringRef(static_cast<char*>(argument.data()), argument.size()));
  for (std::size_t i = 0; argument.kind() == Kind::tuple && i < argument.size(); ++i) {
    add_to_key(key, argument.item(i), with_value);
  }
  if (is_number && with_value) {
    const Const value = argument.value();
    add_bytes(key, static_cast<char>(value.variant().index()));
    add_bytes(key, ir::encode(value, argument.dtype().is_floating() ? float64 : int64));
  }
}

template <class Visit>
void for_each_pointer(const Argument& argument, const Visit& visit) {
  if (argument.kind() == Kind::pointer) visit(argument);
  for (std::size_t i = 0; argument.kind() == Kind::tuple && i < argument.size(); ++i)
    for_each_pointer(argument.item(i), visit);
}

RunTimeType run_time_type(const Argument& argument) { return argument.is_none() ? RunTimeType() : argument.dtype(); }

}  // namespace

Interface::Interface(detail::Definition defined) : definition(std::move(defined)) {
  for (const detail::Parameter& parameter : definition.parameters) names.push_back(parameter.name);
  for (const char* option : {"num_warps", "num_stages"}) {
    if (!llvm::is_contained(names, option)) names.emplace_back(option);
  }
  warps = slot("num_warps", {});
  stages = slot("num_stages", {});

  const auto resolve = [&](const Config& config, std::string_view role) {
    Settings settings;
    for (const auto& [name, value] : config.values) settings.emplace_back(slot(name, role), value);
    return settings;
  };
  if (definition.tuning.configs.empty()) definition.tuning.configs.emplace_back();
  for (const Config& config : definition.tuning.configs) {
    for (const auto& [set, value] : configs.emplace_back(resolve(config, "a config"))) {
      if (!llvm::is_contained(tuned, set)) tuned.push_back(set);
    }
  }
  defaults = resolve(definition.defaults, "a default");
  for (const Heuristic& heuristic : definition.heuristics) heuristics.push_back(slot(heuristic.name, "a heuristic"));
  for (const std::string& name : definition.tuning.key) key.push_back(slot(name, "the tuning key"));
}

std::size_t Interface::slot(std::string_view name, std::string_view role) const {
  const auto found = llvm::find(names, name);
  if (found == names.end()) refuse("{} names '{}', but the parameters are {}", role, name, join(names));
  return found - names.begin();
}

Request::Request(const Interface& kernel, std::span<const NamedArgument> arguments)
    : interface(kernel), slots(kernel.names.size()) {
  const auto run_on = [&](Device wanted, std::string_view name) {
    if (device.value_or(wanted) != wanted)
      kernel.refuse("'{}' is on {}, but an earlier argument is on {}", name, wanted, *device);
    device = wanted;
  };
  std::size_t position = 0;
  for (const auto& [given_name, value] : arguments) {
    const std::string_view name = given_name;
    if ((name == "stream" || name == "device") && !llvm::is_contained(kernel.names, name)) {
      if (!value.is_none() && value.kind() != (name == "stream" ? Kind::stream : Kind::device)) {
        kernel.refuse("'{0}' must be a {0}", name);
      }
      if (value.kind() == Kind::stream) stream = value.data();
      if (value.kind() == Kind::device) run_on(*value.device(), name);
      continue;
    }
    if (name.empty() && position == kernel.definition.parameters.size()) {
      kernel.refuse("too many arguments: it takes {}", position);
    }
    const std::size_t slot = name.empty() ? position++ : kernel.slot(name, "an argument");
    if (slots[slot]) kernel.refuse("'{}' is given twice", kernel.names[slot]);
    slots[slot] = &value;
    for_each_pointer(value, [&](const Argument& pointer) {
      if (pointer.device()) run_on(*pointer.device(), kernel.names[slot]);
    });
  }
}

Binding::Binding(const Request& request, std::size_t config)
    : request_(request), interface_(request.interface), slots_(request.slots) {
  static const Argument option_defaults[] = {default_warps, 3};
  for (const Interface::Settings* settings : {&interface_.configs[config], &interface_.defaults}) {
    for (const auto& [slot, value] : *settings) slots_[slot] = slots_[slot] ? slots_[slot] : &value;
  }
  if (!slots_[interface_.warps]) slots_[interface_.warps] = &option_defaults[0];
  if (!slots_[interface_.stages]) slots_[interface_.stages] = &option_defaults[1];

  computed_.reserve(interface_.heuristics.size());
  for (auto [slot, heuristic] : llvm::zip(interface_.heuristics, interface_.definition.heuristics)) {
    if (request.slots[slot]) continue;
    auto& [value, argument] = computed_.emplace_back(heuristic.compute(arguments()), Argument());
    slots_[slot] = &(argument = value);
  }

  for (auto [parameter, value] : llvm::zip(interface_.definition.parameters, slots_)) {
    if (!value) interface_.refuse("no value is given for '{}'", parameter.name);
    if (parameter.kind == ParameterKind::tensor) collect(parameter, *value);
    if (parameter.kind != ParameterKind::tuple) continue;
    if (value->kind() != Kind::tuple) interface_.refuse("'{}' is a tuple: pass a std::vector", parameter.name);
    for (std::size_t i = 0; i < value->size(); ++i) collect(parameter, value->item(i));
  }

  warps_ = option(interface_.warps, 1);
  option(interface_.stages, 0);
  if ((warps_ & (warps_ - 1)) != 0) interface_.refuse("num_warps is {}, but must be a power of two", warps_);
}

int Binding::option(std::size_t slot, int least) const {
  const Argument& given = *slots_[slot];
  if (given.kind() != Kind::number || !given.dtype().is_int() || !ir::fits(given.value(), int16) ||
      static_cast<std::int64_t>(given) < least) {
    interface_.refuse("{} must be a small integer, at least {}", interface_.names[slot], least);
  }
  return given.value().as<int>();
}

void Binding::collect(const detail::Parameter& parameter, const Argument& value) {
  if (value.is_none()) return;
  const bool is_pointer = value.kind() == Kind::pointer;
  if (!is_pointer && value.kind() != Kind::number) {
    interface_.refuse("'{}' is a Tensor, so it takes a number, an array, a view, a typed pointer or none",
                      parameter.name);
  }
  const ir::Cell cell =
      is_pointer ? reinterpret_cast<ir::Cell>(value.data()) : ir::encode(value.value(), value.dtype());
  if (is_pointer && cell % value.dtype().element_ty().itemsize() != 0) {
    interface_.refuse("'{}' is a {} pointer that is not aligned to its elements", parameter.name, value.dtype());
  }
  const bool counts = parameter.specialize && !value.dtype().is_floating() && !value.dtype().is_bool();
  parameters_.arguments.push_back(value);
  parameters_.cells.push_back(cell);
  specializations_.push_back(counts && cell % 16 == 0             ? Specialization::multiple_of_16
                             : counts && !is_pointer && cell == 1 ? Specialization::one
                                                                  : Specialization::none);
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

void Binding::add_tuning_key(Key& key) const {
  for (const std::size_t slot : interface_.key) add_to_key(key, *slots_[slot], true);
  for (const std::size_t slot : interface_.tuned)
    add_to_key(key, request_.slots[slot] ? *slots_[slot] : Argument(), true);
  for (const Argument& argument : parameters_.arguments) {
    if (argument.kind() == Kind::pointer) add_bytes(key, argument.dtype());
  }
}

void Binding::add_variant_key(Key& key, bool specialized) const {
  for (auto [parameter, value] : llvm::zip(interface_.definition.parameters, slots_)) {
    add_to_key(key, *value, parameter.kind == ParameterKind::constant);
  }
  add_bytes(key, warps_);
  for (std::size_t i = 0; specialized && i < specializations_.size(); ++i) add_bytes(key, specializations_[i]);
}

Signature Binding::signature() const {
  Signature signature;
  for (auto [parameter, value] : llvm::zip(interface_.definition.parameters, slots_)) {
    if (parameter.kind == ParameterKind::tensor) {
      signature.emplace_back(std::in_place_index<0>, run_time_type(*value));
    } else if (parameter.kind == ParameterKind::tuple) {
      auto& items = std::get<1>(signature.emplace_back(std::in_place_index<1>));
      for (std::size_t i = 0; i < value->size(); ++i) items.push_back(run_time_type(value->item(i)));
    } else {
      try {
        parameter.check(std::get<Const>(signature.emplace_back(std::in_place_index<2>, value->value())));
      } catch (const Error& error) {
        interface_.refuse("'{}': {}", parameter.name, error.what());
      }
    }
  }
  return signature;
}

codegen::Options Binding::options() const {
  if (warps_ > max_warps) {
    throw Unfit(sformat("{}: {}: num_warps is {}, but a program has at most {}", interface_.definition.location,
                        interface_.definition.name, warps_, max_warps));
  }
  return {warps_, {specializations_.begin(), specializations_.end()}};
}

}  // namespace tegula

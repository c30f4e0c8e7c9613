#include "runtime/keys.h"

#include <bit>
#include <cstring>

namespace tegula {

using Kind = Argument::Kind;
using detail::ParameterKind;

namespace {

template <class... T>
[[gnu::always_inline]] inline void add_bytes(Key& key, const T&... values) {
  const std::size_t size = key.size();
  key.resize_for_overwrite(size + (sizeof values + ...));
  char* end = key.data() + size;
  ((std::memcpy(end, &values, sizeof values), end += sizeof values), ...);
}

/// Whether a number counts by its type, or by its value whatever its width.
enum class By { type, value };

void add_sequence(Key& key, const Argument& argument, By by);

void add_argument(Key& key, const Argument& argument, By by) {
  const Kind kind = argument.kind();
  const DType dtype = argument.dtype();
  if (kind == Kind::number && by == By::value) {
    const bool keeps_type = dtype.is_bool() || dtype == uint64;
    add_bytes(key, kind, dtype.is_floating() ? float64 : keeps_type ? dtype : int64, detail::bits_of(argument));
  } else if (kind == Kind::string || kind == Kind::expression || kind == Kind::tuple) {
    add_sequence(key, argument, by);
  } else {
    add_bytes(key, kind, dtype);
  }
}

void add_sequence(Key& key, const Argument& argument, By by) {
  add_bytes(key, argument.kind(), argument.size());
  if (argument.kind() == Kind::tuple) {
    for (std::size_t i = 0; i < argument.size(); ++i) add_argument(key, argument.item(i), by);
  } else {
    key.append(llvm::StringRef(static_cast<char*>(argument.data()), argument.size()));
  }
}

std::string spell(const Argument& argument, By by) {
  if (argument.kind() == Kind::tuple) {
    std::vector<std::string> items;
    for (std::size_t i = 0; i < argument.size(); ++i) items.push_back(spell(argument.item(i), by));
    return sformat("({})", joined(items));
  }
  const bool is_typed = argument.kind() == Kind::pointer || (argument.kind() == Kind::number && by == By::type);
  return is_typed ? to_string(argument.dtype()) : to_string(argument.value());
}

std::string spell(std::string_view name, const Argument& argument, By by) {
  return sformat("{}{}{}", name, by == By::type ? ": " : "=", spell(argument, by));
}

By counts_by(const Interface& kernel, std::size_t slot) {
  const std::vector<detail::Parameter>& declared = kernel.definition.parameters;
  return slot < declared.size() && declared[slot].kind != ParameterKind::constant ? By::type : By::value;
}

/// The least power of two that is no less, or 0 for a length that is none or not positive.
std::uint64_t bucket(const Interface& kernel, std::size_t slot, const Argument& length) {
  if (length.is_none()) return 0;
  if (length.kind() != Kind::number || !length.dtype().is_int()) {
    kernel.refuse("'{}' is bucketed, so it must be an integer", kernel.names[slot]);
  }
  return static_cast<std::int64_t>(detail::bits_of(length)) > 0 ? std::bit_ceil(detail::bits_of(length)) : 0;
}

template <class Visit>
void for_each_pointer(const Argument& argument, const Visit& visit) {
  if (argument.kind() == Kind::pointer) visit(argument);
  for (std::size_t i = 0; argument.kind() == Kind::tuple && i < argument.size(); ++i) {
    for_each_pointer(argument.item(i), visit);
  }
}

void add_tuning_key(Key& key, const Request& request, const Slots& slots, Lengths lengths) {
  const Interface& kernel = request.interface;
  for (const std::size_t slot : kernel.key) add_argument(key, *slots[slot], By::value);
  for (const std::size_t slot : kernel.bucketed) {
    lengths == Lengths::exact ? add_argument(key, *slots[slot], By::value)
                              : add_bytes(key, bucket(kernel, slot, *slots[slot]));
  }
  for (const std::size_t slot : kernel.tuned) {
    add_argument(key, request.slots[slot] ? *request.slots[slot] : Argument(), By::value);
  }
  for (const Argument* given : request.slots) {
    if (given) for_each_pointer(*given, [&](const Argument& pointer) { add_bytes(key, pointer.dtype()); });
  }
}

}  // namespace

void add_variant_key(Key& key, const Binding& binding, Device device) {
  const Interface& kernel = binding.request().interface;
  for (std::size_t slot = 0; slot < kernel.definition.parameters.size(); ++slot) {
    add_argument(key, *binding.slots()[slot], counts_by(kernel, slot));
  }
  add_bytes(key, detail::bits_of(*binding.slots()[kernel.warps]), binding.request().debug, device);
  if (device.is_cpu()) return;
  const Argument& copy_warps = *binding.slots()[kernel.copy_warps];
  add_bytes(key, detail::bits_of(*binding.slots()[kernel.stages]),
            copy_warps.is_none() ? UINT64_MAX : detail::bits_of(copy_warps));
  key.append(llvm::StringRef(reinterpret_cast<const char*>(binding.specializations().data()),
                             binding.specializations().size()));
}

std::string describe_signature(const Binding& binding) {
  const Interface& kernel = binding.request().interface;
  std::vector<std::string> parts;
  for (std::size_t slot = 0; slot < kernel.names.size(); ++slot) {
    const Argument& given = *binding.slots()[slot];
    if (slot == kernel.copy_warps && given.is_none()) continue;
    parts.push_back(spell(kernel.names[slot], given, kernel.is_option(slot) ? By::value : counts_by(kernel, slot)));
  }
  if (binding.request().debug) parts.emplace_back("debug=True");
  return joined(parts);
}

void add_tuning_key(Key& key, const Request& request, Lengths lengths) {
  // Most keys are made of what the caller gave, and then the heuristics need not run.
  const auto is_given = [&](std::size_t slot) { return request.slots[slot] != nullptr; };
  if (llvm::all_of(request.interface.key, is_given) && llvm::all_of(request.interface.bucketed, is_given)) {
    add_tuning_key(key, request, request.slots, lengths);
  } else {
    add_tuning_key(key, request, Binding(request, 0).slots(), lengths);
  }
}

std::string describe_tuning_key(const Request& request) {
  const Interface& kernel = request.interface;
  const Binding first(request, 0);
  const Slots& slots = first.slots();
  std::vector<std::string> parts;
  for (const std::size_t slot : kernel.key) parts.push_back(spell(kernel.names[slot], *slots[slot], By::value));
  for (const std::size_t slot : kernel.bucketed) {
    parts.push_back(sformat("{}<={}", kernel.names[slot], bucket(kernel, slot, *slots[slot])));
  }
  for (const std::size_t slot : kernel.tuned) {
    if (request.slots[slot]) parts.push_back(spell(kernel.names[slot], *slots[slot], By::value));
  }
  for (std::size_t slot = 0; slot < slots.size(); ++slot) {
    for_each_pointer(*slots[slot],
                     [&](const Argument& pointer) { parts.push_back(spell(kernel.names[slot], pointer, By::type)); });
  }
  return joined(parts);
}

std::string describe_config(const Config& config) { return sformat("{}; {}", config, joined(config.zeroed)); }

}  // namespace tegula

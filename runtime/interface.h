// Matches names and positions to a kernel's parameters.
#pragma once

#include <tegula/kernel.h>

#include <optional>

#include "dsl/support/format.h"
#include "runtime/parameters.h"

namespace tegula {

/// A definition with its names resolved to *slots*: one for each parameter, then one for each option that a config may
/// set.
struct Interface {
  using Settings = std::vector<std::pair<std::size_t, Argument>>;

  /// Throws Error if the definition uses a name that the kernel does not have.
  explicit Interface(detail::Definition defined);
  Interface(const Interface&) = delete;  // the settings refer to the definition
  Interface& operator=(const Interface&) = delete;

  /// `role` says, in an error, what used the name.
  std::size_t slot(std::string_view name, std::string_view role) const;

  bool is_option(std::size_t slot) const { return slot == warps || slot == stages || slot == copy_warps; }

  /// Reports a mistake in using the kernel.
  template <class Kind = Error, class... A>
  [[noreturn]] void refuse(std::string_view pattern, const A&... arguments) const {
    throw Kind(sformat("{}: {}: {}", definition.location, definition.name, sformat(pattern, arguments...)));
  }

  detail::Definition definition;
  std::vector<std::string> names;
  /// At least one: a kernel that is not tuned has an empty config.
  std::vector<Settings> configs;
  /// By config, the arrays to fill with zeros.
  std::vector<std::vector<std::size_t>> zeroed;
  /// The kernel's own, then the options'.
  Settings defaults;
  std::vector<std::size_t> heuristics;
  /// The parts of the tuning key that count by their values, and those that count by their buckets.
  std::vector<std::size_t> key, bucketed;
  std::vector<std::size_t> tuned;
  std::size_t warps = 0, stages = 0, copy_warps = 0;
  /// The definition's own, or TEGULA_DEBUG's.
  bool debug = false;
};

using Slots = ir::SmallVector<const Argument*, usual_parameters>;

/// What the caller of one launch gave.
struct Request {
  Request(const Interface& kernel, std::span<const NamedArgument> arguments);

  /// Whether the caller gives every parameter that the configs set, and they set some.
  bool pins_all_tuned() const;

  const Interface& interface;
  Slots slots;
  /// That of the arrays, or the one asked for.
  std::optional<Device> device;
  /// One of the pointers, unless all are null.
  const void* pointer = nullptr;
  void* stream = nullptr;
  bool debug;

 private:
  /// False unless it is `stream`, `device` or `debug`, and no parameter has that name.
  bool take_option(std::string_view name, const Argument& value);
  void note_device(const Argument& argument, std::string_view name);
};

}  // namespace tegula

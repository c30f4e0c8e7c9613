// Matches a launch's arguments to a kernel's parameters. Nothing here allocates unless it fails or is asked for a
// Signature.
#pragma once

#include <llvm/ADT/SmallString.h>
#include <tegula/kernel.h>

#include <optional>

#include "codegen/compile.h"
#include "dsl/language/trace.h"
#include "runtime/parameters.h"

namespace tegula {

/// Bytes that stand for a variant or a tuning result.
using Key = llvm::SmallString<2048>;

/// A definition with its names resolved to *slots*: one for each parameter, then `num_warps` and `num_stages`.
struct Interface {
  using Settings = std::vector<std::pair<std::size_t, Argument>>;

  /// Throws Error if the definition uses a name that the kernel does not have.
  explicit Interface(detail::Definition defined);
  Interface(const Interface&) = delete;  // the settings refer to the definition
  Interface& operator=(const Interface&) = delete;

  std::size_t slot(std::string_view name, std::string_view role) const;

  /// Reports a mistake in using the kernel.
  template <class... A>
  [[noreturn]] void refuse(std::string_view pattern, const A&... arguments) const {
    fail("{}: {}: {}", definition.location, definition.name, sformat(pattern, arguments...));
  }

  detail::Definition definition;
  std::vector<std::string> names;
  /// At least one: a kernel that is not tuned has an empty config.
  std::vector<Settings> configs;
  Settings defaults;
  std::vector<std::size_t> heuristics;
  std::vector<std::size_t> key;
  std::vector<std::size_t> tuned;
  std::size_t warps = 0, stages = 0;
};

using Slots = ir::SmallVector<const Argument*, usual_parameters>;

/// What the caller gave.
struct Request {
  Request(const Interface& kernel, std::span<const NamedArgument> arguments);

  const Interface& interface;
  Slots slots;
  /// That of the arrays, or the one asked for.
  std::optional<Device> device;
  void* stream = nullptr;
};

/// A request completed by a config, the defaults and the heuristics.
class Binding {
 public:
  Binding(const Request& request, std::size_t config);
  Binding(const Binding&) = delete;
  Binding& operator=(const Binding&) = delete;

  Arguments arguments() const { return {interface_.names, slots_}; }
  const Parameters& parameters() const { return parameters_; }
  /// Throws Error for a grid that no device could run.
  Grid grid(detail::GridFunction function) const;

  /// The named arguments' values, every pointer's dtype, and the tuned names that the caller pinned.
  void add_tuning_key(Key& key) const;
  /// Everything that `signature` and, if `specialized`, `options` depend on.
  void add_variant_key(Key& key, bool specialized) const;
  Signature signature() const;
  codegen::Options options() const;

 private:
  void collect(const detail::Parameter& parameter, const Argument& value);
  int option(std::size_t slot, int least) const;

  const Request& request_;
  const Interface& interface_;
  Slots slots_;
  ir::SmallVector<std::pair<Const, Argument>, 16> computed_;
  Parameters parameters_;
  ir::SmallVector<codegen::Specialization, usual_parameters> specializations_;
  int warps_ = 0;
};

}  // namespace tegula

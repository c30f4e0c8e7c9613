#pragma once

#include <deque>
#include <optional>
#include <span>

#include "dsl/ir/ir.h"
#include "tools/formats/recording.h"

namespace tegula::tools {

/// The recording's kernel, from its own copy of the source or else from the user's, which is under `tree`.
detail::Definition read_recorded_kernel(const Recording& recording, int architecture,
                                        const std::optional<std::string>& tree = {});

/// A recording's arguments, as a launch takes them. The recording must outlive them.
class RecordedCall {
 public:
  /// The pointers go into these arrays of bytes, one for each storage. Without any they serve only for compiling.
  RecordedCall(const Recording& recording, Device device, std::span<const Array> storages = {});
  RecordedCall(const RecordedCall&) = delete;  // the arguments refer to the members
  RecordedCall& operator=(const RecordedCall&) = delete;

  const std::vector<NamedArgument>& arguments() const { return arguments_; }
  ir::Function trace(const detail::Definition& kernel) const;

 private:
  Argument bind(const Recording::Value& value);
  View view_of(const Recording::Pointer& pointer) const;

  const Recording& recording_;
  Device device_;
  std::span<const Array> storages_;
  std::deque<View> views_;
  std::deque<std::vector<Argument>> tuples_;
  std::vector<NamedArgument> arguments_;
};

}  // namespace tegula::tools

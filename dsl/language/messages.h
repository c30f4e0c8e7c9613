// What a running kernel says. A message is one format for printf, so every device gives the same words.
#pragma once

#include <string>
#include <string_view>

#include "dsl/ir/builder.h"

namespace tegula {

/// A format that prints just this text.
std::string as_format(std::string_view text);

/// Blocks of int32 in this shape: the program's three coordinates, and then each element's.
ir::Values whereabouts(ir::Builder& b, const ir::Numbers& shape);

/// It reads "file:line: `what` in program (...) of name, element [...]: `detail`".
struct Complaint {
  Location location;
  std::string what;
  std::string detail;
};

/// Fails the launch if an element of `which` is not 0, with the complaint that it counts from 1. Those that
/// it never counts may be empty.
void append_stop(ir::Builder& b, ir::Value which, ir::ArrayRef<Complaint> complaints);

}  // namespace tegula

// Without a kernel's arguments, most of its values are known only in outline. The rest are *settled*: they are the
// evaluator's own, and the evaluator computes with them.
#pragma once

#include <functional>
#include <optional>

#include "dsl/python/evaluator/value.h"

namespace tegula::python {

/// From the most precise to the least.
enum class Sketch : std::uint8_t {
  /// Surely a run-time scalar or block.
  tensor,
  /// A kernel's parameter that is no constexpr: mostly a tensor, but perhaps None, a string, a tuple or a descriptor.
  argument,
  /// What a run-time loop runs over.
  range,
  /// Of one of the reader's own classes, so that its attributes can be looked up.
  value,
  anything,
};

/// To the evaluator it is an unknown value, which a variable or a tuple may hold.
const Value& sketch(Sketch kind);
/// Nothing if the value itself is settled, whatever it holds.
std::optional<Sketch> sketch_of(const Value& value);
/// Whether it is no sketch, and holds none.
bool is_settled(const Value& value);

/// What covers both.
Value either(const Value& a, const Value& b);
/// What an operation gives that is not known to take a tensor.
Value derived_from(const Values& operands);
/// What a name of Triton code holds once this is assigned to it.
Value as_assigned(const Value& value);

/// What the evaluator computes, with sketches for its run-time values. Nothing if it comes upon a sketch.
std::optional<Value> try_to_settle(const std::function<Value()>& compute);

}  // namespace tegula::python

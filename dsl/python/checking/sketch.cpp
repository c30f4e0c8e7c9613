#include "dsl/python/checking/sketch.h"

#include <algorithm>
#include <array>

#include "dsl/python/tracing/operands.h"
#include "dsl/python/tracing/tracing.h"

namespace tegula::python {
namespace {

constexpr std::string_view reason = "this depends on the kernel's arguments";

struct Sketched : Object {
  explicit Sketched(Sketch what) : kind(what) { unknown = reason; }

  Sketch kind;
};

/// The sketch that covers a value.
Sketch outline(const Value& value) {
  if (const std::optional<Sketch> kind = sketch_of(value)) return *kind;
  const auto* tuple = value.as<Sequence>();
  if (!tuple || tuple->type.is<Class>()) return value.is<Object>() ? Sketch::anything : Sketch::value;
  return outline(derived_from(tuple->items));
}

Value as_sketch(const Value&) { return sketch(Sketch::tensor); }

}  // namespace

const Value& sketch(Sketch kind) {
  static const auto all = [] {
    std::array<Value, static_cast<std::size_t>(Sketch::anything) + 1> made;
    for (std::size_t i = 0; i < made.size(); ++i) made[i] = std::make_shared<Sketched>(static_cast<Sketch>(i));
    return made;
  }();
  return all[static_cast<std::size_t>(kind)];
}

std::optional<Sketch> sketch_of(const Value& value) {
  const auto* sketched = value.as<Sketched>();
  return sketched ? std::optional(sketched->kind) : std::nullopt;
}

bool is_settled(const Value& value) {
  const Step step;
  if (const auto* sequence = value.as<Sequence>()) return std::ranges::all_of(sequence->items, is_settled);
  if (const auto* dict = value.as<Dict>())
    return std::ranges::all_of(dict->entries(), is_settled, &std::pair<Value, Value>::second);
  return !value.is<Sketched>();
}

Value either(const Value& a, const Value& b) {
  const Step step;
  if (a.is_same(b) || b.is<Missing>()) return a;
  if (a.is<Missing>()) return b;
  const auto* first = a.as<Sequence>();
  const auto* second = b.as<Sequence>();
  if (first && second && first->items.size() == second->items.size() && first->type.is_same(second->type)) {
    Values items;
    std::ranges::transform(first->items, second->items, std::back_inserter(items), either);
    return make_sequence(Sequence::Kind::tuple, std::move(items), first->type);
  }
  const Sketch wider = std::max(outline(a), outline(b));
  return sketch(wider == Sketch::range ? Sketch::value : wider);
}

Value derived_from(const Values& operands) {
  const Step step;
  const auto is_anything = [](const Value& operand) { return outline(operand) == Sketch::anything; };
  return sketch(std::ranges::any_of(operands, is_anything) ? Sketch::anything : Sketch::value);
}

Value as_assigned(const Value& value) { return map_run_time(materialize(value), as_sketch); }

std::optional<Value> try_to_settle(const std::function<Value()>& compute) {
  try {
    const Value value = compute();
    return map_run_time(sketch_of(value) ? value : known(value), as_sketch);
  } catch (const Unevaluable& fault) {
    if (fault.what() != reason) throw;
    return std::nullopt;
  }
}

}  // namespace tegula::python

// `object[index]`.
#include <algorithm>

#include "dsl/python/evaluator/evaluator.h"
#include "dsl/python/evaluator/operators.h"
#include "dsl/python/tracing/tracing.h"

namespace tegula::python {
namespace {

std::size_t place_of(const Value& index, std::size_t size) {
  const Int given = to_integer(index);
  const Int place = given < 0 ? given + size : given;
  if (place < 0 || place >= static_cast<Int>(size))
    raise_error("IndexError", "the index {} is out of range for {} items", index, size);
  return static_cast<std::size_t>(place);
}

Values sliced(const Values& items, const Value& slice) {
  const Values parts = items_of(slice);
  const Int size = static_cast<Int>(items.size());
  const Int step = parts[2].is<None>() ? 1 : std::clamp<Int>(to_integer(parts[2]), -size - 1, size + 1);
  if (step == 0) raise_error("ValueError", "a slice's step cannot be zero");
  const Int least = step > 0 ? 0 : -1;
  const auto bound = [&](const Value& given, bool is_low) {
    if (given.is<None>()) return is_low ? least : least + size;
    const Int place = to_integer(given);
    return std::clamp(place < 0 ? place + size : place, least, least + size);
  };
  Values chosen;
  const Int stop = bound(parts[1], step < 0);
  for (Int i = bound(parts[0], step > 0); step > 0 ? i < stop : i > stop; i += step) {
    chosen.push_back(items[static_cast<std::size_t>(i)]);
  }
  return chosen;
}

Sequence* as_list(const Value& object) {
  auto* sequence = known(object).as<Sequence>();
  return sequence && sequence->kind == Sequence::Kind::list ? sequence : nullptr;
}

}  // namespace

Value make_slice(Values parts) {
  return make_sequence(Sequence::Kind::tuple, std::move(parts), evaluator().builtin("slice"));
}

bool is_slice(const Value& value) {
  const auto* sequence = value.as<Sequence>();
  return sequence && sequence->items.size() == 3 && sequence->type.is_same(evaluator().builtin("slice"));
}

Value get_item(const Value& object, const Value& index) {
  if (object.is<RunTime>()) return trace_subscript(object, index);
  if (auto* dict = known(object).as<Dict>()) {
    if (const Value* found = dict->find(index)) return *found;
    raise_error("KeyError", "the dict has no key {}", index);
  }
  if (const auto* sequence = object.as<Sequence>()) {
    if (is_slice(index)) return make_sequence(sequence->kind, sliced(items_of(object), index));
    const Value place = to_integer(index);
    return sequence->items[place_of(place, sequence->items.size())];
  }
  if (object.is<std::string>()) {
    const Values all = items_of(object);
    return is_slice(index) ? joined(sliced(all, index), to_text, "") : all[place_of(index, all.size())];
  }
  const std::optional<Value> item =
      call_special(object, object.is<Class>() ? "__class_getitem__" : "__getitem__", {index});
  if (item) return *item;
  if (object.is<Class>()) return object;  // `list[int]` is as good as `list`
  raise_error("TypeError", "{} has no items", object);
}

void set_item(const Value& object, const Value& index, const Value& item) {
  if (object.is<Object>()) evaluator().note_changed(object);
  if (auto* dict = known(object).as<Dict>()) return dict->set(index, item);
  if (Sequence* list = as_list(object)) {
    if (is_slice(index)) give_up("assigning to a slice is not supported");
    const Value place = to_integer(index);
    list->items[place_of(place, list->items.size())] = item;
  } else if (!call_special(object, "__setitem__", {index, item})) {
    raise_error("TypeError", "the items of {} cannot be set", object);
  }
}

void delete_item(const Value& object, const Value& index) {
  if (auto* dict = known(object).as<Dict>()) {
    if (!dict->erase(index)) raise_error("KeyError", "the dict has no key {}", index);
  } else if (Sequence* list = as_list(object); list && !is_slice(index)) {
    const Value given = to_integer(index);
    const std::size_t place = place_of(given, list->items.size());
    charge((list->items.size() - place) / 4);
    list->items.erase(list->items.begin() + static_cast<std::ptrdiff_t>(place));
  } else {
    give_up("deleting this is not supported");
  }
}

}  // namespace tegula::python

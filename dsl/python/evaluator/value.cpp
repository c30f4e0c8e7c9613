#include "dsl/python/evaluator/value.h"

#include <algorithm>

#include "dsl/python/evaluator/evaluator.h"
#include "dsl/python/evaluator/objects.h"
#include "dsl/python/evaluator/text.h"

namespace tegula::python {
namespace {

[[noreturn]] void expected(std::string_view wanted, const Value& value) {
  if (value.is<RunTime>()) {
    raise_error("TypeError",
                "{} is needed at compile time, but this is a run-time {}. Only what is annotated `tl.constexpr` stays "
                "constant in an assignment or as a kernel's parameter",
                wanted, value);
  }
  raise_error("TypeError", "expected {}, but got {}", wanted, known(value));
}

/// A long double holds every 64-bit integer exactly.
long double exactly(const Value& number) {
  return number.is<double>() ? *number.as<double>() : static_cast<long double>(to_integer(number));
}

bool equal_items(const Sequence& a, const Sequence& b) {
  if (a.kind != b.kind) return false;
  return a.kind == Sequence::Kind::set ? std::ranges::is_permutation(a.items, b.items, equal)
                                       : std::ranges::equal(a.items, b.items, equal);
}

bool equal_entries(const Dict& a, Dict& b) {
  return a.entries.size() == b.entries.size() && std::ranges::all_of(a.entries, [&](const auto& entry) {
           const Value* other = b.find(entry.first);
           return other && equal(entry.second, *other);
         });
}

}  // namespace

Value* Names::find(std::string_view name) {
  const auto found = std::ranges::find(entries_, name, &Entry::first);
  return found == entries_.end() ? nullptr : &found->second;
}

void Names::set(std::string_view name, Value value) {
  Value* found = find(name);
  (found ? *found : entries_.emplace_back(name, Value()).second) = std::move(value);
}

Value* Dict::find(const Value& key) {
  // By index, since comparing may run code that adds to the dict.
  for (std::size_t i = 0; i < entries.size(); ++i) {  // NOLINT(modernize-loop-convert)
    if (equal(Value(entries[i].first), key)) return i < entries.size() ? &entries[i].second : nullptr;
  }
  return nullptr;
}

void Dict::set(const Value& key, Value value) {
  Value* found = find(known(key));
  (found ? *found : entries.emplace_back(key, Value()).second) = std::move(value);
}

Value make_sequence(Sequence::Kind kind, Values items, Value type) {
  auto sequence = std::make_shared<Sequence>();
  sequence->kind = kind;
  sequence->type = std::move(type);
  for (Value& item : items) {
    const auto is_item = [&](const Value& other) { return equal(item, other); };
    if (kind == Sequence::Kind::set && std::ranges::any_of(sequence->items, is_item)) continue;
    sequence->items.push_back(std::move(item));
  }
  return sequence;
}

Value make_unknown(std::string why) {
  auto object = std::make_shared<Object>();
  object->unknown = std::move(why);
  return object;
}

Value make_missing(std::string why) {
  auto object = std::make_shared<Missing>();
  object->unknown = std::move(why);
  return object;
}

const Value& known(const Value& value) {
  if (!value.is_unknown()) return value;
  const std::string& why = value.as<Object>()->unknown;
  throw Unevaluable(value.is<Missing>() ? message_here(why) : why);
}

bool truth(const Value& value) {
  if (value.is<RunTime>()) expected("a truth value", value);
  if (value.is<None>()) return false;
  if (value.is_number()) return to_real(value) != 0;
  if (const auto* text = value.as<std::string>()) return !text->empty();
  if (const auto* sequence = known(value).as<Sequence>()) return !sequence->items.empty();
  if (const auto* dict = value.as<Dict>()) return !dict->entries.empty();
  for (const char* method : {"__bool__", "__len__"}) {
    if (const std::optional<Value> answer = call_special(value, method)) return truth(*answer);
  }
  return true;
}

Int to_integer(const Value& value) {
  if (const auto* number = value.as<Int>()) return *number;
  if (const auto* flag = value.as<bool>()) return *flag;
  if (const std::optional<Value> index = call_special(value, "__index__")) return to_integer(*index);
  expected("an integer", value);
}

double to_real(const Value& value) {
  if (const auto* number = value.as<double>()) return *number;
  if (!value.is_number() && !value.is<Instance>()) expected("a number", value);
  return static_cast<double>(to_integer(value));
}

const std::string& to_text(const Value& value) {
  if (const auto* text = value.as<std::string>()) return *text;
  expected("a string", value);
}

Values items_of(const Value& value) {
  if (const auto* sequence = known(value).as<Sequence>()) return sequence->items;
  if (const auto* text = value.as<std::string>()) return characters(*text);
  if (const auto* dict = value.as<Dict>()) {
    Values keys;
    for (const auto& [key, ignored] : dict->entries) keys.push_back(key);
    return keys;
  }
  const std::optional<Value> items = call_special(value, value.is<Class>() ? "__class_iter__" : "__iter__");
  if (items && items->is<Sequence>()) return items_of(*items);
  raise_error("TypeError", "cannot iterate over {}", value);
}

bool equal(const Value& a, const Value& b) {
  const Step step;
  if (known(a).is_number() && known(b).is_number()) {
    return a.is<double>() || b.is<double>() ? exactly(a) == exactly(b) : to_integer(a) == to_integer(b);
  }
  if (a.is_same(known(b))) return true;
  if (a.is<Sequence>() && b.is<Sequence>()) return equal_items(*a.as<Sequence>(), *b.as<Sequence>());
  if (a.is<Dict>() && b.is<Dict>()) return equal_entries(*a.as<Dict>(), *b.as<Dict>());
  std::optional<Value> answer = a.is<Instance>() ? call_special(a, "__eq__", {b}) : std::nullopt;
  if (!answer && b.is<Instance>()) answer = call_special(b, "__eq__", {a});
  return answer && truth(*answer);
}

bool less(const Value& a, const Value& b) {
  const Step step;
  if (known(a).is_number() && known(b).is_number()) {
    return a.is<double>() || b.is<double>() ? exactly(a) < exactly(b) : to_integer(a) < to_integer(b);
  }
  if (a.is<std::string>() && b.is<std::string>()) return to_text(a) < to_text(b);
  if (a.is<Sequence>() && b.is<Sequence>() && a.as<Sequence>()->kind != Sequence::Kind::set) {
    return std::ranges::lexicographical_compare(
        items_of(a), items_of(b), [](const Value& x, const Value& y) { return !equal(x, y) && less(x, y); });
  }
  std::optional<Value> answer = call_special(a, "__lt__", {b});
  if (!answer) answer = call_special(known(b), "__gt__", {a});
  if (!answer) raise_error("TypeError", "{} and {} have no order", a, b);
  return truth(*answer);
}

bool holds_run_time(const Value& value) {
  const Step step;
  const auto* sequence = value.as<Sequence>();
  return sequence ? std::ranges::any_of(sequence->items, holds_run_time) : value.is<RunTime>();
}

}  // namespace tegula::python

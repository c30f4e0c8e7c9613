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

/// It works on copies, since comparing may run code that changes the two.
bool equal_items(const Value& a, const Value& b) {
  const Sequence& first = *a.as<Sequence>();
  if (first.kind != b.as<Sequence>()->kind || first.items.size() != b.as<Sequence>()->items.size()) return false;
  return first.kind == Sequence::Kind::set ? std::ranges::is_permutation(items_of(a), items_of(b), equal)
                                           : std::ranges::equal(items_of(a), items_of(b), equal);
}

bool equal_entries(const Dict& a, Dict& b) {
  if (a.entries().size() != b.entries().size()) return false;
  charge(a.entries().size());
  return std::ranges::all_of(Dict::Entries(a.entries()), [&](const auto& entry) {
    const Value* other = b.find(entry.first);
    return other && equal(entry.second, Value(*other));
  });
}

}  // namespace

Value::Value(std::string text) {
  check_length(text.size());
  charge(1 + text.size() / bytes_a_step);
  held_ = std::make_shared<const std::string>(std::move(text));
}

Value::~Value() {
  auto* object = std::get_if<std::shared_ptr<Object>>(&held_);
  if (!object || object->use_count() != 1) return;
  thread_local std::shared_ptr<Object>* waiting = nullptr;
  if (waiting) {
    (*object)->next_to_go = std::move(*waiting);
    *waiting = std::move(*object);
    return;
  }
  for (waiting = object; *object;) {
    const std::shared_ptr<Object> gone = std::move(*object);
    *object = std::move(gone->next_to_go);
  }
  waiting = nullptr;
}

bool Value::is_same(const Value& other) const {
  return is<std::string>() && other.is<std::string>() ? to_text(*this) == to_text(other) : held_ == other.held_;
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
  if (value.is<Missing>()) throw Unevaluable(message_here(why));
  charge_fault();
  throw Unevaluable(why);
}

bool truth(const Value& value) {
  if (value.is<RunTime>()) expected("a truth value", value);
  if (value.is<None>()) return false;
  if (value.is_number()) return to_real(value) != 0;
  if (const auto* text = value.as<std::string>()) return !text->empty();
  if (const auto* sequence = known(value).as<Sequence>()) return !sequence->items.empty();
  if (const auto* dict = value.as<Dict>()) return !dict->entries().empty();
  const Step step;
  for (const char* method : {"__bool__", "__len__"}) {
    if (const std::optional<Value> answer = call_special(value, method)) return truth(*answer);
  }
  return true;
}

Int to_integer(const Value& value) {
  if (const auto* number = value.as<Int>()) return *number;
  if (const auto* flag = value.as<bool>()) return *flag;
  const Step step;
  if (const std::optional<Value> index = call_special(value, "__index__")) return to_integer(*index);
  expected("an integer", value);
}

double to_real(const Value& value) {
  if (const auto* number = value.as<double>()) return *number;
  if (!value.is_number() && !value.is<Instance>()) expected("a number", value);
  return static_cast<double>(to_integer(value));
}

const std::string& to_text(const Value& value) {
  if (const auto* text = value.as<std::string>()) return charge(text->size() / bytes_a_step), *text;
  expected("a string", value);
}

Values items_of(const Value& value) {
  if (const auto* sequence = known(value).as<Sequence>()) return charge(sequence->items.size()), sequence->items;
  if (const auto* text = value.as<std::string>()) return characters(*text);
  if (const auto* dict = value.as<Dict>()) {
    charge(dict->entries().size());
    Values keys;
    for (const auto& [key, ignored] : dict->entries()) keys.push_back(key);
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
  if (a.is<Sequence>() && b.is<Sequence>()) return equal_items(a, b);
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

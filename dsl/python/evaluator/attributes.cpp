// Classes and attributes. Even those of a string or a tensor are ordinary classes, in the stand-in modules.
#include <algorithm>

#include "dsl/python/evaluator/evaluator.h"

namespace tegula::python {
namespace {

const Value* find_in(std::span<const Value> types, std::string_view name) {
  charge(types.size() / 4);
  for (const Value& type : types) {
    if (const Value* member = type.as<Class>()->members->names.find(name)) return member;
  }
  return nullptr;
}

/// A member as an instance sees it, or without one as its class does.
Value as_seen_from(Value member, const std::optional<Value>& instance, const Value& type) {
  if (instance && member.is<Function>()) return make_method(std::move(member), *instance);
  if (!member.is<Instance>()) return member;
  return call_special(member, "__get__", {instance.value_or(None()), type}).value_or(member);
}

const Value* find_field(const Sequence& record, std::string_view name) {
  const Value* fields = record.type.is<Class>() ? find_member(record.type, "_fields") : nullptr;
  if (!fields) return nullptr;
  const Values names = items_of(*fields);
  for (std::size_t i = 0; i < std::min(names.size(), record.items.size()); ++i) {
    if (to_text(names[i]) == name) return &record.items[i];
  }
  return nullptr;
}

/// An attribute that does not come from the object's class.
std::optional<Value> find_own(const Value& object, std::string_view name) {
  const Value* found = nullptr;
  if (const auto* instance = object.as<Instance>()) found = instance->attributes.find(name);
  if (const auto* record = object.as<Sequence>()) found = find_field(*record, name);
  if (const auto* function = object.as<Function>()) {
    if (name == "__name__" || name == "__qualname__") return function->name;
    found = function->attributes.find(name);
  }
  if (const auto* type = object.as<Class>()) {
    if (name == "__name__" || name == "__qualname__") return type->name;
    if (const Value* member = find_member(object, name)) return as_seen_from(*member, std::nullopt, object);
  }
  if (const auto* super = object.as<Super>()) {
    if (const Value* member = find_in(super->type.as<Class>()->ancestors, name)) {
      return name == "__new__" ? *member : as_seen_from(*member, super->self, class_of(super->self));
    }
    if (name == "__init__") return evaluator().builtin("_do_nothing");
  }
  if (name == "__new__" && (object.is<Class>() || object.is<Super>()))
    return evaluator().stand_in("_reader", "instance");
  return found ? std::optional(*found) : std::nullopt;
}

}  // namespace

Value make_method(Value function, Value self) {
  charge(steps_an_object);
  const auto method = std::make_shared<Method>();
  method->function = std::move(function);
  method->self = std::move(self);
  return method;
}

Value class_of(const Value& value) {
  if (const auto* instance = value.as<Instance>()) return instance->type;
  if (const auto* sequence = value.as<Sequence>()) {
    if (sequence->type.is<Class>()) return sequence->type;
    return evaluator().builtin(std::array{"tuple", "list", "set"}[static_cast<int>(sequence->kind)]);
  }
  if (value.is<RunTime>()) return evaluator().stand_in("triton.language.core", "tensor");
  if (const auto* dtype = value.as<DType>()) {
    return evaluator().stand_in("triton.language.core", dtype->is_ptr() ? "pointer_type" : "dtype");
  }
  return evaluator().builtin(value.is<None>()          ? "_NoneType"
                             : value.is<bool>()        ? "bool"
                             : value.is<Int>()         ? "int"
                             : value.is<double>()      ? "float"
                             : value.is<std::string>() ? "str"
                             : value.is<Dict>()        ? "dict"
                             : value.is<Class>()       ? "type"
                                                       : "object");
}

bool is_subclass(const Value& type, const Value& base) {
  if (type.is<Class>()) charge(type.as<Class>()->ancestors.size() / 4);
  const auto is_base = [&](const Value& other) { return other.is_same(base); };
  return type.is<Class>() && (is_base(type) || std::ranges::any_of(type.as<Class>()->ancestors, is_base));
}

bool is_instance(const Value& value, const Value& types) {
  const Step step;
  if (known(types).is<Sequence>()) {
    return std::ranges::any_of(items_of(types), [&](const Value& type) { return is_instance(value, type); });
  }
  if (!types.is<Class>()) raise_error("TypeError", "{} is not a class", types);
  return is_subclass(class_of(known(value)), types) || types.is_same(evaluator().builtin("object"));
}

const Value* find_member(const Value& type, std::string_view name) {
  const Value* own = find_in({&type, 1}, name);
  return own ? own : find_in(type.as<Class>()->ancestors, name);
}

std::optional<Value> find_attribute(const Value& object, std::string_view name) {
  if (auto* module = known(object).as<Module>()) return module->find_attribute(name);
  if (std::optional<Value> own = find_own(object, name)) return own;
  const Value type = class_of(object);
  if (name == "__class__") return type;
  if (const Value* member = find_member(type, name)) return as_seen_from(*member, object, type);
  // `tl.constexpr(x)` is x itself here.
  const bool may_be_constexpr =
      object.is<None>() ? evaluator().is_tracing() : !object.is<RunTime>() && !object.is<Class>();
  if (name == "value" && may_be_constexpr) return object;
  if (find_member(type, "__getattr__")) return call_special(object, "__getattr__", {std::string(name)});
  const Class& owner = *(object.is<Class>() ? object : type).as<Class>();
  if (owner.is_partial) give_up("the reader does not know {}.{}", owner.name, name);
  return std::nullopt;
}

Value attribute(const Value& object, std::string_view name) {
  if (std::optional<Value> found = find_attribute(object, name)) return *found;
  raise_error("AttributeError", "{} has no attribute '{}'", object, name);
}

void set_attribute(const Value& object, std::string_view name, Value value) {
  const Value* member = known(object).is<Instance>() ? find_member(class_of(object), name) : nullptr;
  if (member && member->is<Instance>() && call_special(Value(*member), "__set__", {object, value})) return;
  charge(name.size() / bytes_a_step);
  if (object.is<Object>()) evaluator().note_changed(object);
  if (auto* instance = object.as<Instance>()) return instance->attributes.set(name, std::move(value));
  if (auto* function = object.as<Function>()) return function->attributes.set(name, std::move(value));
  if (auto* type = object.as<Class>()) return type->members->names.set(name, std::move(value));
  if (auto* module = object.as<Module>()) return module->bind(name, std::move(value));
  raise_error("AttributeError", "cannot set '{}' of {}", name, object);
}

}  // namespace tegula::python

#include "dsl/python/evaluator/natives.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <list>

#include "dsl/python/constants.h"
#include "dsl/python/evaluator/evaluator.h"
#include "dsl/support/utf8.h"

namespace tegula::python {
namespace {

/// A native whose arguments are handed to a C++ function in order.
template <class... A>
Native plain(std::string_view name, std::string_view parameters, Value (*function)(A...)) {
  return {name, parameters, [function](const Names& arguments) {
            [[maybe_unused]] auto next = arguments.begin();
            return std::apply(function, std::tuple<A...>{(void(sizeof(A)), known(next++->second))...});
          }};
}

template <class Lambda>
Native plain(std::string_view name, std::string_view parameters, Lambda lambda) requires std::is_class_v<Lambda> {
  return plain(name, parameters, +lambda);
}

using In = const Value&;

template <class T>
auto& expect(In value, std::string_view wanted) {
  if (!value.is<T>()) raise_error("TypeError", "expected {}, but got {}", wanted, value);
  return *value.as<T>();
}

Value attributes_of(In x) {
  const Names& names = x.is<Class>() ? x.as<Class>()->members->names : expect<Instance>(x, "an object").attributes;
  const auto dict = std::make_shared<Dict>();
  for (const auto& [name, value] : names) dict->set(name, value);
  return dict;
}

Value length(In x) {
  if (const auto* sequence = x.as<Sequence>()) return sequence->items.size();
  if (const auto* dict = x.as<Dict>()) return dict->entries().size();
  if (x.is<std::string>()) return count_characters(to_text(x));
  const std::optional<Value> answer = call_special(x, "__len__");
  return answer ? *answer : items_of(x).size();
}

Value find(In text, In part) {
  const std::size_t byte = to_text(text).find(to_text(part));
  return byte == std::string::npos ? Value(-1) : Value(count_characters(to_text(text).substr(0, byte)));
}

Value join(In separator, In parts) {
  const Values all = items_of(parts);
  check_length(Int{to_text(separator).size()} * (std::ssize(all) - 1));
  return joined(all, to_text, to_text(separator));
}

Value make_integer(In x, In base) {
  if (x.is<std::string>()) return parse_integer(to_text(x), static_cast<int>(std::clamp<Int>(to_integer(base), 0, 36)));
  if (!x.is<double>()) return to_integer(x);
  if (!(std::abs(to_real(x)) < 0x1p126)) raise_error("ValueError", "{} is too large for an integer", x);
  return static_cast<Int>(to_real(x));
}

Value bit_length(In x) {
  int bits = 0;
  for (Int rest = to_integer(x); rest != 0; rest /= 2) ++bits;
  return bits;
}

Value make_record(In type, In items) {
  expect<Class>(type, "a class");
  return make_sequence(Sequence::Kind::tuple, items_of(items), type);
}

Value make_instance(In type) {
  const auto instance = std::make_shared<Instance>();
  expect<Class>(type, "a class");
  instance->type = type;
  return instance;
}

Value make_super(In given, In self) {
  const auto super = std::make_shared<Super>();
  super->type = given;
  super->self = self;
  if (given.is<Class>()) return super;
  const Frame& here = frame();
  const Scope* around = here.scope ? here.scope->outer.get() : nullptr;
  const Value* type = around ? around->names.find("__class__") : nullptr;
  if (!type || !type->is<Class>() || here.scope->names.begin() == here.scope->names.end())
    give_up("super() is outside a method");
  super->type = *type;
  super->self = here.scope->names.begin()->second;
  return super;
}

Value insert(In list, In place, In item) {
  const Int wanted = to_integer(place);
  Values& items = expect<Sequence>(list, "a list").items;
  const auto size = static_cast<Int>(items.size());
  const auto before = static_cast<std::ptrdiff_t>(std::clamp<Int>(wanted < 0 ? wanted + size : wanted, 0, size));
  check_length(size + 1);
  charge((items.size() - before) / 4);
  evaluator().note_changed(list);
  items.insert(items.begin() + before, item);
  return {};
}

/// The items in the order of their keys. A list's sort is safe even if they contradict themselves.
Value sort_by(In items, In keys) {
  std::list<std::pair<Value, Value>> pairs;
  const Values all = items_of(items);
  for (const auto& [key, item] : llvm::zip(items_of(keys), all)) pairs.emplace_back(key, item);
  pairs.sort([](const auto& a, const auto& b) { return less(a.first, b.first); });
  Values sorted;
  for (auto& [key, item] : pairs) sorted.push_back(std::move(item));
  return make_list(std::move(sorted));
}

Value count_through(In start, In count, In step) {
  check_length(to_integer(count));
  Values numbers;
  const auto first = static_cast<std::int64_t>(to_integer(start));
  const auto stride = static_cast<std::int64_t>(to_integer(step));
  if (first != to_integer(start) || stride != to_integer(step)) give_up("this range needs more than 64 bits");
  for (Int i = 0; i < to_integer(count); ++i) numbers.emplace_back(first + i * stride);
  return make_list(std::move(numbers));
}

Value real_function(In name, In x) {
  static const std::map<std::string_view, double (*)(double)> functions = {
      {"floor", std::floor}, {"ceil", std::ceil}, {"rint", std::nearbyint}, {"sqrt", std::sqrt},   {"exp", std::exp},
      {"log", std::log},     {"log2", std::log2}, {"log10", std::log10},    {"log1p", std::log1p}, {"sin", std::sin},
      {"cos", std::cos},     {"tan", std::tan},   {"tanh", std::tanh},      {"atan", std::atan},   {"erf", std::erf}};
  const auto found = functions.find(to_text(name));
  if (found == functions.end()) give_up("the reader does not know math.{}", to_text(name));
  const double result = found->second(to_real(x));
  if (!std::isfinite(result) && std::isfinite(to_real(x)))
    raise_error("ValueError", "{} is out of range for {}", x, to_text(name));
  return result;
}

Value mark_jit(In function) {
  const auto marked = std::make_shared<Function>(expect<Function>(function, "a function"));
  marked->is_noted = false;
  charge(sizeof(Function) / bytes_a_step + marked->defaults.size() + marked->attributes.size());
  if (marked->node->kind != Syntax::function) raise_error("TypeError", "only a `def` can be Triton code");
  marked->is_jit = true;
  return marked;
}

Value parameter_names(In function) {
  const Function* found = wrapped_function(function);
  if (!found) give_up("the reader does not know the parameters of {}", function);
  Values names;
  for (const Node& parameter : found->parameters().children) names.emplace_back(parameter.text);
  return make_list(std::move(names));
}

Value describe_machine() {
  const Machine machine = evaluator().machine();
  return make_tuple(
      {machine.name, machine.architecture, machine.processors, machine.memory_bytes, machine.shared_bytes});
}

Value environment(In name) {
  const char* value = std::getenv(to_text(name).c_str());
  return value ? Value(value) : None();
}

/// Whether the user's code that called the stand-in is Triton code.
Value is_called_by_jit() {
  const Frame* caller = &frame();
  while (caller && caller->module.is_stand_in && !caller->is_jit()) caller = caller->outer;
  return caller && caller->is_jit();
}

Value call_strictly(In function, In given) {
  frame().is_strict = true;
  return call(function, {{given}});
}

Value absolute_path(In path) {
  std::error_code ignored;
  const std::filesystem::path full = std::filesystem::absolute(format_value(path), ignored).lexically_normal();
  return (full.has_filename() ? full : full.parent_path()).string();
}

}  // namespace

std::span<const Native> reader_natives() {
  static const Native natives[] = {
      // Builtins.
      plain("len", "x", length),
      plain("repr", "x", [](In x) -> Value { return to_string(x); }),
      plain("format", "x, spec=''", [](In x, In spec) -> Value { return format_value(x, to_text(spec)); }),
      plain("type", "x", class_of),
      plain("isinstance", "x, types", [](In x, In types) -> Value { return is_instance(x, types); }),
      plain("issubclass", "type, base", [](In type, In base) -> Value { return is_subclass(type, base); }),
      plain("getattr", "x, name", [](In x, In name) { return attribute(x, to_text(name)); }),
      plain("setattr", "x, name, value",
            [](In x, In name, In value) { return set_attribute(x, to_text(name), value), Value(); }),
      plain("super", "type=None, self=None", make_super),
      plain("vars", "x", attributes_of),
      plain("is_function", "x", [](In x) -> Value { return x.is<Function>() || x.is<Method>(); }),
      plain("has_member", "x, name",
            [](In x, In name) -> Value { return find_member(class_of(x), to_text(name)) != nullptr; }),
      plain("is_instance", "x", [](In x) -> Value { return x.is<Instance>(); }),
      plain("is_run_time", "x", [](In x) -> Value { return x.is<RunTime>(); }),
      plain("index", "x", [](In x) -> Value { return to_integer(x); }),
      plain("bit_length", "x", bit_length),
      plain("find", "text, part", find),
      plain("join", "separator, parts", join),
      plain("integer", "x, base", make_integer),
      plain("real", "x", [](In x) -> Value { return x.is<std::string>() ? parse_real(to_text(x)) : to_real(x); }),
      plain("real_function", "name, x", real_function),
      plain("record", "type, items", make_record),
      plain("method", "function, self", [](In function, In self) { return make_method(function, self); }),
      plain("instance", "type", make_instance),
      plain("insert", "list, place, item", insert),
      plain("sort_by", "items, keys", sort_by),
      plain("count_through", "start, count, step", count_through),
      plain("give_up", "why", [](In why) -> Value { give_up("{}", to_text(why)); }),
      // The surroundings.
      plain("environment", "name", environment),
      plain("absolute_path", "path", absolute_path),
      plain("import_module", "name", [](In name) { return evaluator().importer.import(to_text(name)); }),
      plain("machine", "", describe_machine),
      // Kernels.
      plain("jit", "function", mark_jit),
      plain("parameter_names", "function", parameter_names),
      plain("is_called_by_jit", "", is_called_by_jit),
      plain("call_strictly", "function, argument", call_strictly),
      plain("has_argument", "launch, name",
            [](In launch, In name) -> Value { return has_argument(launch, to_text(name)); }),
      plain("argument", "launch, name", [](In launch, In name) { return read_argument(launch, to_text(name)); }),
      plain("dtype", "name", [](In name) { return find_dtype(to_text(name)); }),
      plain("pointer", "dtype", [](In dtype) -> Value { return expect<DType>(dtype, "a dtype").pointer(); }),
  };
  return natives;
}

}  // namespace tegula::python

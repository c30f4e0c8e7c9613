#include "dsl/python/constants.h"

#include "dsl/python/evaluator/evaluator.h"
#include "dsl/support/dtype_names.h"

namespace tegula::python {
namespace {

struct Launch : Instance {
  const Arguments* arguments = nullptr;
};

const Arguments& arguments_of(const Value& launch) {
  const auto* lent = launch.as<Launch>();
  if (!lent || !lent->arguments) give_up("these are the arguments of a launch that is over");
  return *lent->arguments;
}

/// The name is in angle brackets, so it is no Python that a user could write.
Expression name_object(const Value& value) {
  Names& named = evaluator().named_objects;
  for (const auto& [name, object] : named) {
    if (equal(object, value)) return {name};
  }
  const Function* function = wrapped_function(value);
  std::string name = sformat("<{}>", function ? function->name : to_string(value));
  while (named.find(name)) name += "'";
  named.set(name, value);
  return {name};
}

Value evaluate_expression(const std::string& text) {
  if (const Value* object = evaluator().named_objects.find(text)) return *object;
  try {
    return evaluator().evaluate_text(text, evaluator().importer.main());
  } catch (const Raised& fault) {
    fail(
        "{} is taken as Python, among the globals of {}. If it is meant as a string, put it in quotes, and keep the "
        "shell from removing them\n{}",
        text, evaluator().importer.main().source().path(), fault.what());
  }
}

}  // namespace

Const to_const(const Value& value) {
  const Step step;
  if (known(value).is<None>()) return {};
  if (const auto* flag = value.as<bool>()) return *flag;
  if (const auto* number = value.as<double>()) return *number;
  if (const auto* text = value.as<std::string>()) return *text;
  if (const auto* dtype = value.as<DType>()) return *dtype;
  if (const auto* number = value.as<Int>()) {
    if (*number < INT64_MIN || *number > UINT64_MAX) raise_error("ValueError", "{} does not fit in 64 bits", value);
    return *number < 0 ? Const(static_cast<std::int64_t>(*number)) : Const(static_cast<std::uint64_t>(*number));
  }
  const auto* sequence = value.as<Sequence>();
  if (!sequence || sequence->kind == Sequence::Kind::set || sequence->type.is<Class>()) return name_object(value);
  Const::Tuple items;
  for (const Value& item : items_of(value)) items.push_back(to_const(item));
  return items;
}

Value from_const(const Const& constant) {
  const auto convert = []<class T>(const T& held) -> Value {
    if constexpr (std::same_as<T, Expression>) {
      return evaluate_expression(held.text);
    } else if constexpr (std::same_as<T, Const::Tuple>) {
      Values items;
      for (const Const& item : held) items.push_back(from_const(item));
      return make_tuple(std::move(items));
    } else {
      return held;
    }
  };
  return std::visit(convert, constant.variant());
}

Value find_dtype(std::string_view name) {
  const bool is_pointer = name.starts_with('*');
  const std::optional<DType> element = element_named(name.substr(is_pointer));
  if (!element) return {};
  return is_pointer ? element->pointer() : *element;
}

LentArguments::LentArguments(const Arguments& arguments, const Value& names) {
  const auto launch = std::make_shared<Launch>();
  launch->arguments = &arguments;
  launch->type = evaluator().stand_in("triton.runtime", "_Arguments");
  launch->attributes.set("names", names);
  mapping_ = launch;
}

LentArguments::~LentArguments() { mapping_.as<Launch>()->arguments = nullptr; }

bool has_argument(const Value& launch, std::string_view name) { return arguments_of(launch).find(name) != nullptr; }

Value read_argument(const Value& launch, std::string_view name) {
  const Argument* argument = arguments_of(launch).find(name);
  if (!argument) raise_error("KeyError", "the launch has no value for '{}'", name);
  return from_argument(*argument);
}

Value from_argument(const Argument& argument) {
  if (argument.kind() == Argument::Kind::tuple) {
    Values items;
    for (std::size_t i = 0; i < argument.size(); ++i) items.push_back(from_argument(argument.item(i)));
    return make_tuple(std::move(items));
  }
  if (argument.kind() != Argument::Kind::pointer) return from_const(argument.value());
  const auto tensor = std::make_shared<Instance>();
  tensor->type = evaluator().stand_in("torch", "Tensor");
  tensor->attributes.set("_element", argument.dtype().element_ty());
  tensor->attributes.set("_address", reinterpret_cast<std::uintptr_t>(argument.data()));
  tensor->attributes.set("_shape",
                         argument.device() ? make_tuple({argument.shape().begin(), argument.shape().end()}) : None());
  return tensor;
}

}  // namespace tegula::python

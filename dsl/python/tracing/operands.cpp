#include "dsl/python/tracing/operands.h"

#include "dsl/language/libdevice.h"
#include "dsl/python/constants.h"
#include "dsl/python/tracing/tracing.h"

namespace tegula::python {
namespace {

Const to_literal(const Value& value) {
  if (known(value).is_number()) return to_const(value);
  const std::optional<Value> number = value.is<Instance>() ? call_special(value, "__index__") : std::nullopt;
  if (!number) raise_error("TypeError", "expected a tensor or a number, but got {}", value);
  return to_const(to_integer(*number));
}

template <class T>
T to_width(const Value& value) {
  const Int number = to_integer(value);
  if (number != static_cast<T>(number)) raise_error("ValueError", "{} is too large here", value);
  return static_cast<T>(number);
}

}  // namespace

void point_here() {
  if (!evaluator().is_tracing()) give_up("this works only inside a kernel");
  builder().location = evaluator().location();
}

ir::Value to_ir(const Value& value) {
  const auto* traced = value.as<RunTime>();
  if (!traced) return as_value(to_literal(value));
  if (traced->trace != evaluator().trace) give_up("this run-time value was kept from another trace");
  return traced->id;
}

Value from_ir(ir::Value value) { return RunTime{value, evaluator().trace}; }

std::string spell_type(RunTime value) {
  return evaluator().is_tracing() && value.trace == evaluator().trace ? to_string(type_of(value.id)) : "tensor";
}

Tensor to_condition(const Value& value) {
  point_here();
  const Tensor flag = to_tensor(value);
  if (flag.numel() != 1) refuse("a condition must be a scalar, but this is {}. Reduce it, or use tl.where", value);
  return tl::reshape(flag, {}).to(int1);
}

Value map_run_time(const Value& value, const std::function<Value(const Value&)>& replace) {
  const Step step;
  const auto* tuple = value.as<Sequence>();
  if (!tuple || !holds_run_time(value)) return value.is<RunTime>() ? replace(value) : value;
  Values items;
  for (const Value& item : tuple->items) items.push_back(map_run_time(item, replace));
  return make_sequence(tuple->kind, std::move(items), tuple->type);
}

void check_stays_inside(Flow flow) {
  if (flow == Flow::break_ || flow == Flow::continue_) give_up("Triton has no `break` or `continue` at run time");
}

Values as_items(const Value& value) { return value.is<Sequence>() ? items_of(value) : Values{value}; }

int to_int(const Value& value) { return to_width<int>(value); }

DType to_dtype(const Value& value) {
  const bool is_block_type = class_of(value).is_same(evaluator().stand_in("triton.language.dtypes", "block_type"));
  const Value scalar = is_block_type ? attribute(value, "scalar") : value;
  if (!scalar.is<DType>()) raise_error("TypeError", "expected a dtype such as tl.float32, but got {}", value);
  return *scalar.as<DType>();
}

Value materialize(const Value& value) {
  const Step step;
  const auto* tuple = value.as<Sequence>();
  if (tuple && !(tuple->type.is<Class>() && find_member(tuple->type, "_keeps_constants"))) {
    Values items = items_of(value);
    for (Value& item : items) item = materialize(item);
    return make_sequence(Sequence::Kind::tuple, std::move(items), tuple->type);
  }
  if (!value.is_number() && !(value.is<Instance>() && find_member(class_of(value), "__index__"))) return value;
  point_here();
  return from_ir(to_ir(value));
}

Operand Operands::operator()(const Value& value) {
  if (value.is<None>()) return None();
  if (value.is<RunTime>()) return tensors_.emplace_back(to_tensor(value));
  return to_literal(value);
}

Operand Given::operator[](std::string_view name) {
  if (!has(name)) raise_error("TypeError", "'{}' must be a tensor or a number, but is None", name);
  return optional(name);
}

Values Given::items(std::string_view name) const {
  if (!has(name)) return {};
  const Values all = as_items(value(name));
  return all.size() == 1 ? as_items(all[0]) : all;
}

Shape Given::shape(std::string_view name) const {
  Shape lengths;
  for (const Value& item : items(name)) lengths.push_back(to_width<std::int64_t>(item));
  return lengths;
}

std::vector<int> Given::integers(std::string_view name) const {
  std::vector<int> numbers;
  for (const Value& item : items(name)) numbers.push_back(to_int(item));
  return numbers;
}

tl::Scalars Given::tensors(std::string_view name) const {
  tl::Scalars all;
  for (const Value& item : items(name)) all.push_back(to_tensor(item));
  return all;
}

Result::Result(std::span<const Tensor> tensors) {
  Values items;
  for (const Tensor& tensor : tensors) items.push_back(from_tensor(tensor));
  value = make_tuple(std::move(items));
}

void Functions::append(std::string_view name, std::string_view parameters, std::function<Result(Given&)> body,
                       bool gives_tensor) {
  const auto run = [body = std::move(body)](const Names& arguments) {
    point_here();
    Given given(arguments);
    return body(given).value;
  };
  natives.push_back({name, parameters, run, gives_tensor});
}

std::span<const Native> language_natives() {
  static const Functions all = [] {
    Functions functions;
    add_elementwise_functions(functions);
    add_block_functions(functions);
    add_memory_functions(functions);
    // It is asked outside kernels too.
    functions.natives.push_back({"_has_libdevice", "name", [](const Names& arguments) -> Value {
                                   return tl::libdevice::has(to_text(argument(arguments, "name")));
                                 }});
    return functions;
  }();
  return all.natives;
}

}  // namespace tegula::python

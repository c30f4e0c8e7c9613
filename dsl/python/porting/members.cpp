// Attributes and methods.
#include <llvm/ADT/STLExtras.h>

#include "dsl/python/evaluator/touches.h"
#include "dsl/python/porting/translator.h"
#include "dsl/support/dtype_names.h"

namespace tegula::python::porting {
namespace {

using Sign = Type::Sign;

std::optional<Code> dtype_attribute(const Code& dtype, std::string_view name) {
  const Type count{Kind::integer, false, Sign::positive};
  if (name == "element_ty") return member({Kind::dtype}, dtype, "element_ty()");
  if (name == "scalar") return dtype;
  if (name == "primitive_bitwidth" || name == "int_bitwidth") return member(count, dtype, "primitive_bitwidth()");
  if (name == "itemsize") return port_binary("//", member(count, dtype, "primitive_bitwidth()"), literal(8));
  if (name == "name") return call_of({Kind::text}, "tegula::to_string", {dtype});
  return std::nullopt;
}

std::optional<Code> dtype_method(const Code& dtype, std::string_view name) {
  const auto ask = [&](std::string_view question) { return member({Kind::boolean}, dtype, sformat("{}()", question)); };
  if (is_among(name, {"is_ptr", "is_bool", "is_int", "is_int_signed", "is_int_unsigned", "is_floating", "is_fp8"}))
    return ask(name);
  if (is_among(name, {"is_block", "is_fp8e4b8", "is_fp8e4b15", "is_fp8e5b16"})) return literal(false);
  if (name == "get_int_max_value" || name == "get_int_min_value") {
    const bool is_max = name == "get_int_max_value";
    const Code spare = infix({}, literal(64), "-", member({}, dtype, "primitive_bitwidth()"));
    const auto limit = [&](const char* widest) {
      return call_of({Kind::constant}, "tl::Const", {infix({}, {{}, widest}, ">>", spare)});
    };
    return choose(ask("is_int_signed"), limit(is_max ? "INT64_MAX" : "INT64_MIN"),
                  is_max ? limit("UINT64_MAX") : literal(0));
  }
  if (name == "is_standard_floating") return port_logical("and", ask("is_floating"), port_unary("not", ask("is_fp8")));
  const std::optional<DType> named = name.starts_with("is_") ? element_named(name.substr(3)) : std::nullopt;
  return named ? std::optional(port_comparison("==", dtype, literal(*named))) : std::nullopt;
}

std::optional<Code> tensor_attribute(const Code& x, std::string_view name) {
  if (name == "dtype") return member({.kind = Kind::dtype, .is_floating = x.type.is_floating}, x, "dtype()");
  if (name == "shape") return member({Kind::shape}, x, "shape()");
  if (name == "numel") return member(wide_integer(Sign::positive), x, "numel()");
  if (name == "T") return call_of(x.type, "tl::trans", {x});
  if (name == "type") return Code{{Kind::tensor_type}, x.text, x.level};
  return std::nullopt;
}

std::optional<Code> window_attribute(const Code& window, std::string_view name) {
  if (name == "dtype" || name == "type")
    return member({Kind::dtype}, window, window.is(Kind::descriptor) ? "base.dtype().element_ty()" : "base.dtype()");
  if (name == "base") return member(tensor(), window, name);
  if (name == "block_shape") return member({Kind::shape}, window, name);
  if (name == "shape" || name == "strides") return member({Kind::tensors}, window, name);
  return std::nullopt;
}

}  // namespace

Code Translator::attribute_of(const Code& given, const std::string& name) {
  if (name == "value" && given.type.is_host()) return given;
  const Code object = given.is(Kind::none) ? exactly(given, tensor()) : given;
  std::optional<Code> found = launch_attribute(object, name);
  if (object.is(Kind::tensor)) found = tensor_attribute(object, name);
  if (!found && (object.is(Kind::dtype) || object.is(Kind::constant)))
    found = dtype_attribute(convert(object, {Kind::dtype}), name);
  if (object.is(Kind::block_pointer) || object.is(Kind::descriptor)) found = window_attribute(object, name);
  if (object.is(Kind::tensor_type)) {
    const Code x{tensor(), object.text, object.level};
    const Code dtype = convert(object, {Kind::dtype});
    found = name == "shape" || name == "numel" ? tensor_attribute(x, name) : dtype_attribute(dtype, name);
    // The elements of a block of pointers are pointers. A kernel's parameter is no block.
    const bool is_scalar = role_ == Role::kernel && llvm::any_of(parameter_codes_, [&](const auto& entry) {
                             return entry.second.text == x.text && !Touches(body_).bound.contains(entry.first->name);
                           });
    if (name == "element_ty" && !is_scalar)
      found = choose(member({Kind::boolean}, x, "shape().empty()"), *found, dtype);
  }
  if (!found) give_up("the porter does not know the attribute '{}' of {}", name, object.type);
  return *found;
}

Code Translator::method(const Code& object, const std::string& name, Given given) {
  if (object.is(Kind::none) || object.is(Kind::either)) {
    // Python's numbers have no such methods, so only the Tensor can get here.
    return method(exactly(object, tensor()), name, std::move(given));
  }
  std::optional<Code> found = launch_method(object, name, given.values);
  if (object.is(Kind::dtype) || object.is(Kind::constant)) found = dtype_method(convert(object, {Kind::dtype}), name);
  const bool takes_text = given.values.size() == 1 && given.values[0].is(Kind::text);
  if (object.type.is_host() && takes_text && (name == "startswith" || name == "endswith")) {
    found = member({Kind::boolean}, exactly(object, {Kind::text}),
                   sformat("{}_with({})", name == "startswith" ? "starts" : "ends", given.values[0].text));
  }
  if (name == "is_block" && object.is(Kind::tensor_type))
    found = port_unary("not", member({Kind::boolean}, object, "shape().empty()"));
  if (object.is(Kind::tensor) && name == "item") found = call_of(object.type, "tl::reshape", {object, braced({}, {})});
  if (object.is(Kind::tensor) && name.starts_with("logical_") && given.values.size() == 1)
    found = infix(tensor(), object, name == "logical_and" ? "&&" : "||", as_operand(given.values[0]));
  if (found) return *found;

  const bool has_offsets = !given.values.empty() && given.values[0].is(Kind::tuple);
  if (object.is(Kind::tensor) && has_offsets && (name == "load" || name == "store"))
    raise_error("TypeError",
                "a C++ kernel cannot take a descriptor. Pass the array, and make one with tl.make_tensor_descriptor");
  const char* type = object.is(Kind::tensor)          ? "tensor"
                     : object.is(Kind::block_pointer) ? "block_pointer"
                     : object.is(Kind::descriptor)    ? "tensor_descriptor"
                                                      : nullptr;
  const std::optional<Value> function = type ? find_method(type, name) : std::nullopt;
  if (!function) give_up("the porter does not know the method '{}' of {}", name, object.type);
  given.values.insert(given.values.begin(), object);
  given.keywords.emplace(given.keywords.begin());
  Meaning callee = meaning_of(*function);
  if (callee.name == "cast") callee.name = "to";
  return call_language(callee, given);
}

}  // namespace tegula::python::porting

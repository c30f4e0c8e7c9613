// What heuristics, and functions that prune configs, ask of a launch's arguments and of configs.
#include "dsl/python/porting/translator.h"

namespace tegula::python::porting {
namespace {

using Sign = Type::Sign;

/// Every array of a launch is contiguous, so a stride is the product of the later lengths.
Code stride_of(const Code& array, Int axis) {
  if (axis == -1) return literal(1);
  const Code rank = *launch_attribute(array, "ndim");
  const Code next = axis < 0 ? port_binary("-", rank, literal(-axis - 1)) : literal(axis + 1);
  const Code skipped = call_of({}, "std::clamp<std::int64_t>", {next, literal(0), rank});
  return call_of(wide_integer(Sign::not_negative), "std::reduce",
                 {infix({}, member({}, array, "shape().begin()"), "+", skipped),
                  member({}, array, "shape().end()"),
                  {{}, "std::int64_t{1}"},
                  {{}, "std::multiplies()"}});
}

}  // namespace

std::optional<Code> launch_attribute(const Code& object, std::string_view name) {
  if (object.is(Kind::config)) {
    if (name == "kwargs") return object;
    if (name == "num_warps" || name == "num_stages")
      return Code{{Kind::integer}, sformat("{}[\"{}\"].as<int>()", object.text, name)};
  }
  if (object.is(Kind::dtype) && name == "is_floating_point") return member({Kind::boolean}, object, "is_floating()");
  if (!object.is(Kind::argument)) return std::nullopt;
  if (name == "dtype") return member({Kind::dtype}, object, "dtype().element_ty()");
  if (name == "ndim") return call_of(wide_integer(), "std::ssize", {member({}, object, "shape()")});
  if (name == "shape")
    return call_of({Kind::shape}, "tl::Shape",
                   {member({}, object, "shape().begin()"), member({}, object, "shape().end()")});
  return std::nullopt;
}

std::optional<Code> launch_method(const Code& object, std::string_view name, const Codes& values) {
  if (object.type.is_whole() && name == "bit_length") return call_builtin("int.bit_length", {{object}, {""}});
  if (object.is(Kind::config) && name == "all_kwargs") return object;
  if (object.is(Kind::config) && name == "get" && !values.empty()) {
    const Code count = call_of({Kind::integer}, "std::ranges::count",
                               {member({}, object, "entries"), values[0], {{}, "&tegula::Config::Entry::name"}});
    return choose(as_condition(count), {{Kind::constant}, sformat("{}[{}]", object.text, values[0].text)},
                  values.size() > 1 ? values[1] : literal(None()));
  }
  if (object.is(Kind::arguments) && name == "get" && !values.empty()) {
    const Code given{{Kind::argument}, sformat("{}[{}]", object.text, values[0].text)};
    const Code otherwise = call_of(given.type, "tegula::Argument", {values.size() > 1 ? values[1] : literal(None())});
    return ternary(given.type, member({}, object, sformat("find({})", values[0].text)), given, otherwise);
  }
  if (!object.is(Kind::argument)) return std::nullopt;
  if (name == "numel") return call_of(wide_integer(Sign::not_negative), "std::ssize", {object});
  if (name == "dim") return launch_attribute(object, "ndim");
  if (name == "element_size")
    return member({Kind::integer, false, Sign::positive}, object, "dtype().element_ty().itemsize()");
  if (name == "is_contiguous") return literal(true);
  if (name == "data_ptr")
    return call_of(wide_integer(Sign::not_negative), "reinterpret_cast<std::intptr_t>", {member({}, object, "data()")});
  if (name == "is_floating_point") return launch_attribute(*launch_attribute(object, "dtype"), name);
  if (name == "stride" && values.size() == 1 && values[0].as_index()) return stride_of(object, *values[0].as_index());
  if (name == "size" && values.empty()) return launch_attribute(object, "shape");
  if (name != "size" || values.size() != 1 || !values[0].as_index()) return std::nullopt;
  const Code axis =
      values[0].as_index() >= 0 ? values[0] : port_binary("+", *launch_attribute(object, "ndim"), values[0]);
  return member(wide_integer(Sign::not_negative), *launch_attribute(object, "shape"), sformat("at({})", axis.text));
}

}  // namespace tegula::python::porting

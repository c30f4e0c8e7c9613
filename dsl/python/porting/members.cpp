// Attributes, methods and subscripts.
#include <llvm/ADT/STLExtras.h>

#include "dsl/python/evaluator/operators.h"
#include "dsl/python/evaluator/syntax_walk.h"
#include "dsl/python/evaluator/touches.h"
#include "dsl/python/porting/translator.h"
#include "dsl/support/dtype_names.h"

namespace tegula::python::porting {
namespace {

using Sign = Type::Sign;

bool is_whole_slice(const Node& node) {
  return node.kind == Syntax::slice && llvm::all_of(node.children, std::mem_fn(&Node::is_absent));
}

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

/// The target of `xs += ...` or of `xs = xs + (...)`, or null.
const Node* grown_by(const Node& statement) {
  if (statement.kind == Syntax::augmented) return &statement[0];
  if (statement.kind != Syntax::assign || statement[0].kind != Syntax::binary) return nullptr;
  const Node& sum = statement[0];
  const bool adds_items = sum[1].kind == Syntax::tuple || sum[1].kind == Syntax::list;
  return adds_items && sum[0].kind == Syntax::name && sum[0].text == statement[1].text ? &statement[1] : nullptr;
}

/// Where Python counts from the end, if the index may be negative.
Code place_in(const Code& sequence, const Code& index) {
  const Code from_end = port_binary("+", length_of(sequence), index);
  if (index.type.sign != Sign::any || index.is(Kind::boolean)) return index;
  if (index.known) return port_binary("-", length_of(sequence), literal(-*index.as_index()));
  return choose(port_comparison("<", index, literal(0)), from_end, index);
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

Code Translator::subscript(const Node& node) {
  if (!variables_.uses_any(node[0]) && variables_.uses_any(node[1])) {
    const Value table = attempt([&] { return evaluate(node[0]); });
    if (table.is<Dict>() && !table.is_unknown()) {
      const Code key = as_value(expression(node[1]));
      return look_up(*table.as<Dict>(), key.is_simple() || !key.type.is_host() ? key : named(key, "key"));
    }
  }
  Code object = expression(node[0]);
  const std::span<const Node> parts =
      node[1].kind == Syntax::tuple ? std::span(node[1].children) : std::span(&node[1], 1);
  if (object.is(Kind::tensor) || object.is(Kind::none) || object.is(Kind::either)) {
    object = exactly(object, tensor());
    const auto spell_part = [](const Node& part) {
      if (part.kind != Syntax::none && !is_whole_slice(part)) give_up("a tensor takes only `:` and None as subscripts");
      return part.kind == Syntax::none ? "tl::none" : "tl::all";
    };
    if (llvm::all_of(parts, is_whole_slice)) return object;
    return {object.type, sformat("{}({})", parenthesized(object).text, joined(parts, spell_part))};
  }
  if (object.is(Kind::constant)) object = convert(object, {Kind::constants});
  if (object.type.is_sequence() && node[1].kind == Syntax::slice) return slice(object, node[1]);
  const Code key = expression(node[1]);
  if (object.is(Kind::arguments) || object.is(Kind::config))
    return {{object.is(Kind::config) ? Kind::constant : Kind::argument},
            sformat("{}[{}]", object.text, convert(key, {Kind::text}).text)};
  if (!object.type.is_sequence()) give_up("the porter cannot take an item of {}", object.type);

  const Code index = as_number(key);
  if (object.is(Kind::tuple) && index.as_index()) {
    const Codes all = items_in(object);
    const Int place = *index.as_index() + (*index.as_index() < 0 ? std::ssize(all) : 0);
    if (place < 0 || place >= std::ssize(all)) give_up("the index is out of range for {}", object.type);
    return all[static_cast<std::size_t>(place)];
  }
  const Type item =
      object.is(Kind::shape) && object.text.ends_with("shape()") ? wide_integer(Sign::positive) : item_of(object.type);
  if (item.is(Kind::nothing)) give_up("the items of this tuple differ in type, so C++ needs a constant index");
  if (index.type.sign == Sign::any && !accesses_.empty() && !object.is_simple() && !object.is_display())
    object = named(object, "items");
  if (object.is(Kind::tuple) && !object.type.is_array) {
    if (!object.is_simple() && !object.is_display()) object = named(object, "items");
    object = exactly(object, join(tuple_of({}), object.type).value_or(object.type));
  }
  return member(item, object, sformat("at({})", place_in(object, index).text));
}

Code Translator::slice(const Code& sequence, const Node& bounds) {
  const Code whole = sequence.is_simple() || sequence.is_display() ? sequence : named(sequence, "items");
  Codes limits;
  for (const Node& bound : bounds.children) limits.push_back(bound.is_absent() ? literal(None()) : expression(bound));
  if (whole.is(Kind::tuple) && llvm::all_of(limits, [](const Code& limit) { return limit.known.has_value(); })) {
    const Codes all = items_in(whole);
    Values places;
    while (places.size() < all.size()) places.emplace_back(places.size());
    Codes chosen;
    for (const Value& place :
         items_of(get_item(make_tuple(places), make_slice({*limits[0].known, *limits[1].known, *limits[2].known}))))
      chosen.push_back(all[static_cast<std::size_t>(to_integer(place))]);
    return display(std::move(chosen));
  }
  if (whole.is(Kind::tuple) || !limits[2].is(Kind::none)) give_up("the porter cannot follow this slice");
  const auto iterator = [&](const Code& limit, std::string_view end) {
    if (limit.is(Kind::none)) return member({}, whole, end);
    const Code place =
        call_of({}, "std::clamp<std::int64_t>", {place_in(whole, as_number(limit)), literal(0), length_of(whole)});
    return infix({}, member({}, whole, "begin()"), "+", place);
  };
  const Code first = iterator(limits[0], "begin()");
  const Code last = iterator(limits[1], "end()");
  const bool may_cross = !limits[0].is(Kind::none) && !limits[1].is(Kind::none);
  return call_of(whole.type, spell(whole.type), {first, may_cross ? call_of({}, "std::max", {first, last}) : last});
}

Code Translator::repeat(const Code& tuple, const Code& count) {
  if (!count.as_index()) {
    if (tuple.parts.size() != 1 || !tuple.parts[0].is(Kind::integer)) give_up("the porter needs a constant count here");
    const Code length = count.type.sign == Sign::any ? port_extreme("max", as_number(count), literal(0)) : count;
    return call_of({Kind::shape}, "tl::Shape", {length, tuple.parts[0]});
  }
  Int times = *count.as_index();
  check_length(std::clamp<Int>(times, 0, limits::length + 1) * tuple.text.size());
  Codes once = tuple.parts;
  for (Code& item : once) item = item.is_simple() ? item : named(item, "item");
  Codes all;
  for (; times > 0; --times) llvm::append_range(all, once);
  return display(std::move(all));
}

Code Translator::concatenate(const Code& a, const Code& b) {
  const auto once = [&](const Code& x) { return x.is_simple() || x.is_display() ? x : named(x, "items"); };
  if (a.is(Kind::tuple) && b.is(Kind::tuple)) {
    Codes all = items_in(once(a));
    llvm::append_range(all, items_in(once(b)));
    return display(std::move(all));
  }
  const std::optional<Type> type = join(a.type, b.type);
  if (!type) give_up("the porter cannot add {} to {}", b.type, a.type);
  // `xs = xs + (x,)` grows xs in place.
  const Node* target = grown_by(*statement_);
  const Variable* variable = target ? variables_.find(*target) : nullptr;
  const bool grows = variable && names_.contains(variable) && names_.at(variable) == a.text &&
                     spell(a.type) == spell(*type) && b.is_display() && b.parts.size() == 1 &&
                     find_declared(a.text)->traced_depth == traced_depth_;
  if (grows) return emit(sformat("{}.push_back({});", a.text, b.parts[0].text)), a;
  const Code first = once(a);
  const Code second = once(b);
  const Code all{*type, add_name({"all"}, *type, false)};
  emit(sformat("{} {} = {};", spell(*type), all.text, convert(first, *type).text));
  if (!second.is(Kind::tuple)) emit(sformat("{0}.insert({0}.end(), {1}.begin(), {1}.end());", all.text, second.text));
  if (second.is(Kind::tuple)) {
    for (const Code& item : items_in(second)) emit(sformat("{}.push_back({});", all.text, item.text));
  }
  return all;
}

}  // namespace tegula::python::porting

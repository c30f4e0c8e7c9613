// Subscripts and slices, and `+` and `*` on sequences.
#include <llvm/ADT/STLExtras.h>

#include "dsl/python/evaluator/operators.h"
#include "dsl/python/evaluator/syntax_walk.h"
#include "dsl/python/porting/translator.h"

namespace tegula::python::porting {
namespace {

using Sign = Type::Sign;

bool is_whole_slice(const Node& node) {
  return node.kind == Syntax::slice && llvm::all_of(node.children, std::mem_fn(&Node::is_absent));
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
  if (index.type.sign == Sign::any && !accesses_.empty()) object = repeatable(object);
  if (object.is(Kind::tuple) && !object.type.is_array) {
    object = repeatable(object);
    object = exactly(object, join(tuple_of({}), object.type).value_or(object.type));
  }
  return member(item, object, sformat("at({})", place_in(object, index).text));
}

Code Translator::slice(const Code& sequence, const Node& bounds) {
  const Code whole = repeatable(sequence);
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
  if (a.is(Kind::tuple) && b.is(Kind::tuple)) {
    Codes all = items_in(repeatable(a));
    llvm::append_range(all, items_in(repeatable(b)));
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
  const Code first = repeatable(a);
  const Code second = repeatable(b);
  const Code all{*type, add_name({"all"}, *type, false)};
  emit(sformat("{} {} = {};", spell(*type), all.text, convert(first, *type).text));
  if (!second.is(Kind::tuple)) emit(sformat("{0}.insert({0}.end(), {1}.begin(), {1}.end());", all.text, second.text));
  if (second.is(Kind::tuple)) {
    for (const Code& item : items_in(second)) emit(sformat("{}.push_back({});", all.text, item.text));
  }
  return all;
}

}  // namespace tegula::python::porting

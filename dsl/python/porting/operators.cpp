#include "dsl/python/porting/operators.h"

#include <cctype>

#include "dsl/python/evaluator/operators.h"
#include "dsl/python/porting/conversions.h"

namespace tegula::python::porting {
namespace {

using Sign = Type::Sign;

/// An `int` counts a block's elements, so its product with a factor up to this fits in one too.
constexpr Int largest_plain_factor = 1024, largest_plain_term = 1 << 24;

bool is_on_bits(std::string_view symbol) { return symbol == "&" || symbol == "|" || symbol == "^"; }

Code on_tensors(std::string_view symbol, const Code& a, const Code& b) {
  const auto is_floating = [](const Code& x) { return x.is(Kind::real) || (x.is(Kind::tensor) && x.type.is_floating); };
  const bool floats = is_floating(a) || is_floating(b);
  if (symbol == "**") return call_of(tensor(floats), "tl::pow", {as_operand(a), as_operand(b)});
  if (symbol == "/" && !floats) return call_of(tensor(true), "tl::true_divide", {as_operand(a), as_operand(b)});
  if (symbol == "//" && floats) give_up("// takes integers. For floats, use tl.floor(a / b)");
  return infix(tensor(floats), as_operand(a), symbol == "//" ? "/" : symbol, as_operand(b));
}

Code widened(const Code& number) {
  return number.type.is_wide ? number : braced(wide_integer(number.type.sign), {&number, 1}, "std::int64_t");
}

bool may_overflow(std::string_view symbol, const Code& a, const Code& b) {
  const auto is_large = [&](const Code& x) {
    const Int limit = symbol == "*" ? largest_plain_factor : largest_plain_term;
    if (x.as_index()) return *x.as_index() > limit || *x.as_index() < -limit;
    return symbol == "*" && x.text.find(" * ") != std::string::npos;
  };
  return symbol == "<<" || (is_among(symbol, {"*", "+", "-"}) && !b.type.is_wide && (is_large(a) || is_large(b)));
}

Code on_integers(std::string_view symbol, Code a, const Code& b) {
  const Sign least = std::min(a.type.sign, b.type.sign);
  if (symbol == "//" || symbol == "%") {
    if (least == Sign::any || b.type.sign != Sign::positive) {
      const bool is_signed = symbol == "//" ? least == Sign::any : b.type.sign == Sign::any;
      return call_of(wide_integer(is_signed ? Sign::any : Sign::not_negative),
                     symbol == "//" ? "tl::floor_divide" : "tl::floor_mod", {a, b});
    }
    return infix({Kind::integer, a.type.is_wide || b.type.is_wide, Sign::not_negative}, a, symbol.substr(0, 1), b);
  }
  if (symbol == "**") return call_of(wide_integer(a.type.sign), "tl::pow", {a, b});
  if (a.is(Kind::boolean) && b.is(Kind::boolean) && is_on_bits(symbol))
    return infix({Kind::boolean}, a, symbol == "&" ? "&&" : symbol == "|" ? "||" : "!=", b);

  // A shift by 63 or more would go wrong in silence, where a power throws.
  if (symbol == "<<" && a.as_index() == 1 && !b.known) return on_integers("**", literal(2), b);
  if (may_overflow(symbol, a, b) && !(a.known && b.known)) a = widened(a);
  const bool is_shift = symbol == "<<" || symbol == ">>";
  const bool is_one_less = a.type.sign == Sign::positive && b.as_index() == 1;
  const Sign sign = symbol == "-"                    ? (is_one_less ? Sign::not_negative : Sign::any)
                    : symbol == "+" || symbol == "*" ? least
                                                     : std::min(least, Sign::not_negative);
  return infix({Kind::integer, a.type.is_wide || (b.type.is_wide && !is_shift), sign}, a, symbol, b);
}

/// Between two booleans `&`, `|` and `^` give a boolean, and a Const may be one.
Code on_bits(std::string_view symbol, const Code& a, const Code& b) {
  const auto is_flag = [](const Code& x) { return x.is(Kind::boolean) ? literal(true) : holds(x, "bool"); };
  const Code number = on_integers(symbol, as_number(a), as_number(b));
  return choose(port_logical("and", is_flag(a), is_flag(b)), as_condition(number), number);
}

Code on_host(std::string_view symbol, const Code& a, const Code& b) {
  const Type real{Kind::real};
  const bool floats = a.is(Kind::real) || b.is(Kind::real);
  const bool is_ring = symbol == "+" || symbol == "-" || symbol == "*";
  if (symbol == "+" && (a.is(Kind::text) || b.is(Kind::text)))
    return infix({Kind::text}, exactly(a, {Kind::text}), "+", convert(b, {Kind::text}));
  if (symbol == "/" || (floats && is_ring)) {
    const Code left = as_number(a, Kind::real);
    const Code right = as_number(b, Kind::real);
    if (left.is(Kind::real) || right.is(Kind::real)) return infix(real, left, symbol, right);
    return infix(real,
                 left.known && left.is_simple() && std::isdigit(left.text[0])
                     ? literal(to_real(*left.known))
                     : call_of(real, "static_cast<double>", {left}),
                 symbol, right);
  }
  if (symbol == "**" && (floats || b.as_index().value_or(0) < 0))
    return call_of(real, "std::pow", {as_number(a, Kind::real), as_number(b, Kind::real)});
  if (floats) give_up("the porter has no {} for compile-time floats", symbol);
  const auto is_dynamic = [](const Code& x) { return x.is(Kind::constant) || x.is(Kind::argument); };
  const auto may_be_flag = [&](const Code& x) { return is_dynamic(x) || x.is(Kind::boolean); };
  if (is_on_bits(symbol) && may_be_flag(a) && may_be_flag(b) && (is_dynamic(a) || is_dynamic(b)))
    return on_bits(symbol, as_value(a), as_value(b));
  if (symbol == "**" && is_dynamic(a)) {
    if (b.as_index() == 2) return on_host("*", a, a);
    return choose(holds(as_value(a), "double"), on_host(symbol, as_number(a, Kind::real), b),
                  on_host(symbol, as_number(a), b));
  }
  if (is_ring && (is_dynamic(a) || is_dynamic(b))) {
    const auto side = [&](const Code& x) { return is_dynamic(x) ? as_value(x) : as_number(x); };
    return infix({Kind::constant}, side(a), symbol, side(b));
  }
  // A function that takes an int64 takes an argument as it is.
  const auto side = [&](const Code& x) {
    return x.is(Kind::argument) && (symbol == "//" || symbol == "%") ? Code{wide_integer(), x.text, x.level}
                                                                     : as_number(x);
  };
  return on_integers(symbol, side(a), side(b));
}

/// Notes the value. The code becomes a literal if C++ would not compute that value.
Code with_value(Code code, const Value& value) {
  Code plain = literal(value);
  if (plain.type.kind != code.type.kind || (plain.type.is_wide && !code.type.is_wide)) return plain;
  code.known = value;
  code.type.sign = plain.type.sign;
  return code;
}

Code is_none(const Code& x, bool is_wanted) {
  const Type flag{Kind::boolean};
  if (x.is(Kind::tensor)) return infix(flag, x, is_wanted ? "==" : "!=", literal(None()));
  const bool is_window = x.is(Kind::block_pointer) || x.is(Kind::descriptor);
  if (!is_window && !x.is(Kind::constant) && !x.is(Kind::argument)) return literal(x.is(Kind::none) == is_wanted);
  const Code test = member(flag, x, is_window ? "block_shape.empty()" : "is_none()");
  return is_wanted ? test : port_unary("not", test);
}

Code is_equal(std::string_view symbol, const Code& a, const Code& b) {
  const Type flag{Kind::boolean};
  if (a.is(Kind::constant) || b.is(Kind::constant)) {
    const auto side = [](const Code& x) { return x.is(Kind::tuple) ? exactly(x, {Kind::constants}) : x; };
    return infix(flag, side(a), symbol, side(b));
  }
  if (a.type.is_number() && b.type.is_number()) return infix(flag, a, symbol, b);
  if (a.type.is_host() && b.type.is_host())
    return a.is(b.type.kind) ? infix(flag, a, symbol, b) : literal(symbol == "!=");
  if (a.is(Kind::function) && b.is(Kind::function))
    return literal(a.type.closure->function.is_same(b.type.closure->function) == (symbol == "=="));
  const std::optional<Type> both = join(a.type, b.type);
  if (!both || !item_of(*both).is_host()) give_up("the porter cannot compare {} with {}", a.type, b.type);
  return infix(flag, exactly(a, *both), symbol, exactly(b, *both));
}

Code compare_settled(std::string_view symbol, const Code& a, const Code& b) {
  const bool is_identity = symbol.starts_with("is");
  const bool is_equality = is_identity || symbol == "==" || symbol == "!=";
  const bool wants_same = symbol == "is" || symbol == "==";
  if (is_equality && (a.is(Kind::none) || b.is(Kind::none))) return is_none(a.is(Kind::none) ? b : a, wants_same);
  if (a.is(Kind::tensor) || b.is(Kind::tensor)) {
    if (is_identity) give_up("C++ cannot tell whether two names are one tensor");
    return infix(tensor(), as_operand(a), symbol, as_operand(b));
  }
  if (a.known && b.known && a.is(Kind::text)) return literal(compare(symbol, *a.known, *b.known));
  if (a.is(Kind::boolean) && b.as_index()) {
    // Compilers warn of a comparison that no boolean can change.
    const bool if_false = truth(compare(is_equality ? "==" : symbol, 0, *b.known));
    if (if_false == truth(compare(is_equality ? "==" : symbol, 1, *b.known)))
      return literal(is_equality ? !wants_same : if_false);
  }
  Code test = is_equality ? is_equal(wants_same ? "==" : "!=", as_value(a), as_value(b))
                          : infix({Kind::boolean}, as_number(a, Kind::real), symbol, as_number(b, Kind::real));
  if (a.known && b.known) test.known = compare(symbol, *a.known, *b.known);
  return test;
}

}  // namespace

Code port_unary(std::string_view symbol, const Code& operand) {
  return distribute({operand}, [&](const Codes& settled) {
    const Code& x = settled[0];
    if (symbol == "+") return x;
    if (x.is(Kind::tensor))
      return prefix(tensor(symbol == "-" && x.type.is_floating), symbol == "not" ? "!" : symbol, x);
    Code result;
    if (symbol == "not") {
      const Code test = as_condition(x);
      if (const std::optional<bool> flag = test.as_flag()) return literal(!*flag);
      result = x.type.is_number() && !x.is(Kind::boolean) ? infix(test.type, x, "==", literal(0))
                                                          : prefix(test.type, "!", test);
    } else if (symbol == "-" && (x.is(Kind::constant) || x.is(Kind::real) || x.is(Kind::argument))) {
      result = prefix(as_value(x).type, symbol, as_value(x));
    } else {
      const Code number = x.is(Kind::boolean) ? widened(x) : as_number(x);
      result = prefix({Kind::integer, number.type.is_wide}, symbol, number);
    }
    return x.known ? with_value(result, unary(symbol, *x.known)) : result;
  });
}

Code port_binary(std::string_view symbol, const Code& a, const Code& b) {
  if (symbol == "@") give_up("Triton has no operator @. Use tl.dot");
  if (a.is(Kind::tensor) || b.is(Kind::tensor)) return on_tensors(symbol, a, b);
  if (a.is(Kind::either) || b.is(Kind::either))
    return distribute({a, b}, [&](const Codes& x) { return port_binary(symbol, x[0], x[1]); });
  // None may be a Tensor's first value, with the rest still to be seen.
  if (a.is(Kind::none) || b.is(Kind::none)) return on_tensors(symbol, exactly(a, tensor()), b);
  const bool is_huge = a.known && b.known && (a.is(Kind::constant) || b.is(Kind::constant));
  if (is_huge) return literal(binary(symbol, *a.known, *b.known));
  const Code result = on_host(symbol, a, b);
  return a.known && b.known ? with_value(result, binary(symbol, *a.known, *b.known)) : result;
}

Code port_comparison(std::string_view symbol, const Code& a, const Code& b) {
  if (symbol == "not in") return port_unary("not", port_comparison("in", a, b));
  if (symbol == "in") {
    if (!a.type.is_host() && !a.is(Kind::argument)) give_up("`in` needs a compile-time value, but gets {}", a.type);
    if (!b.is(Kind::tuple)) {
      const Code items = b.is(Kind::constant) ? convert(b, {Kind::constants}) : b;
      if (!item_of(items.type).is_host()) give_up("the porter cannot search {}", b.type);
      return infix({Kind::boolean}, call_of({}, "std::ranges::count", {items, exactly(a, item_of(items.type))}),
                   "!=", literal(0));
    }
    Code found = literal(false);
    for (const Code& item : items_in(b)) found = port_logical("or", found, port_comparison("==", a, item));
    return found;
  }
  return distribute({a, b}, [&](const Codes& x) { return compare_settled(symbol, x[0], x[1]); });
}

Code port_logical(std::string_view word, const Code& a, const Code& b) {
  const bool is_and = word == "and";
  const std::string_view symbol = is_and ? "&&" : "||";
  // Compile-time operands decide first, and one that decides nothing drops out.
  const auto unless_decided = [&](const Code& host, const Code& rest) {
    const Code decided = host.is(Kind::boolean) ? literal(!is_and) : host;
    return choose(as_condition(host), is_and ? rest : decided, is_and ? decided : rest);
  };
  if (a.is(Kind::either)) {
    const Code& decided = a.parts[is_and ? 2 : 1];
    if (decided.as_flag() == !is_and && b.is(Kind::boolean))
      return unless_decided(port_logical(word, a.parts[0], b), a.parts[is_and ? 1 : 2]);
    return distribute({a}, [&](const Codes& x) { return port_logical(word, x[0], b); });
  }
  if (a.is(Kind::tensor)) {
    return distribute({b}, [&](const Codes& x) {
      return x[0].is(Kind::tensor) ? infix(tensor(), a, symbol, x[0]) : unless_decided(x[0], a);
    });
  }
  if (!a.is(Kind::boolean) || !b.is(Kind::boolean) || a.as_flag()) return unless_decided(a, b);
  if (b.as_flag()) return b.as_flag() == is_and ? a : b;
  Code both = infix({Kind::boolean}, a, symbol, b);
  if (a.known) both.known = truth(*a.known) == is_and ? b.known : a.known;
  return both;
}

Code port_extreme(std::string_view name, const Code& a, const Code& b) {
  const std::string function = sformat("tl::{}imum", name);
  if (a.is(Kind::tensor) || b.is(Kind::tensor))
    return call_of(tensor(a.type.is_floating || b.type.is_floating), function, {as_operand(a), as_operand(b)});
  return distribute({a, b}, [&](const Codes& x) {
    if (x[0].is(Kind::tensor) || x[1].is(Kind::tensor)) return port_extreme(name, x[0], x[1]);
    if (!x[0].is(Kind::integer) || !x[1].is(Kind::integer))
      return choose(port_comparison(name == "min" ? "<" : ">", x[1], x[0]), as_value(x[1]), as_value(x[0]));
    Type type = *join(x[0].type, x[1].type);
    if (name == "max") type.sign = std::max(x[0].type.sign, x[1].type.sign);
    return call_of(type, function, x);
  });
}

}  // namespace tegula::python::porting

// Loops and comprehensions. Those over `range` in Triton code are traced, and the rest are C++'s own.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include "dsl/python/evaluator/touches.h"
#include "dsl/python/porting/translator.h"

namespace tegula::python::porting {
namespace {

/// Start, stop and step, whichever of them the call gives.
struct Bounds {
  explicit Bounds(const Given& given) {
    static constexpr std::string_view positional[] = {"arg1", "arg2", "step", "num_stages", "loop_unroll_factor"};
    for (std::size_t i = 0; i < given.values.size(); ++i) {
      if (given.values[i].is(Kind::none) || (given.keywords[i].empty() && i >= std::size(positional))) continue;
      named.emplace(given.keywords[i].empty() ? positional[i] : given.keywords[i], given.values[i]);
    }
    if (!named.contains("arg1")) give_up("a range needs a bound");
  }

  Code start() const { return named.contains("arg2") ? named.at("arg1") : literal(0); }
  Code stop() const { return named.at(named.contains("arg2") ? "arg2" : "arg1"); }
  Code step() const { return named.contains("step") ? named.at("step") : literal(1); }

  std::map<std::string, Code> named;
};

std::string counting_header(const Code& counter, const Code& start, const Code& stop, const Code& step) {
  const Code rising = infix({}, counter, "<", stop);
  const Code falling = infix({}, counter, ">", stop);
  const Code test = step.type.sign == Type::Sign::positive ? rising
                    : step.known                           ? falling
                                 : ternary({}, infix({}, step, "<", literal(0)), falling, rising);
  if (step.as_index() == 0) give_up("a range's step cannot be zero");
  const std::string next = step.text == "1"    ? "++" + counter.text
                           : step.text == "-1" ? "--" + counter.text
                                               : sformat("{} += {}", counter.text, step.text);
  return sformat("for ({} {} = {}; {}; {})", spell(counter.type), counter.text, start.text, test.text, next);
}

}  // namespace

void Translator::loop(const Node& node) {
  if (!node.children.back().children.empty()) give_up("the porter does not know a loop's `else`");
  const bool is_for = node.kind == Syntax::for_;
  const bool is_traced = is_traced_loop(function_, node);
  const Node& head = node[is_for ? 1 : 0];
  append(lines_, comments_.before(head.end));
  const std::string beside = comments_.beside(head.end);
  const auto body = [&] {
    const llvm::SaveAndRestore<int> depth(native_loop_depth_, is_traced ? -1 : traced_depth_);
    const llvm::SaveAndRestore<bool> traced(is_in_traced_loop_, is_in_traced_loop_ || is_traced);
    block(node[is_for ? 2 : 1]);
  };
  const std::size_t first = lines_.size();
  if (is_for) {
    for_each(node[0], head, node, body);
  } else {
    const Code test = alone([&] { return condition(head); });
    emit_block(sformat("{} ({})", is_traced ? "TL_WHILE" : "while", test.text), nested(body, is_traced));
  }
  lines_[first].comment = beside;
}

void Translator::for_each(const Node& target, const Node& iterable, const Node& around,
                          const std::function<void()>& body) {
  const Step step(iterable);
  charge((around.end - around.begin) / bytes_a_step);
  const Meaning callee = iterable.kind == Syntax::call ? resolve(function_, iterable[0]) : Meaning();
  const bool counts = callee.value.is<Class>() && (callee.name == "range" || callee.name == "static_range");
  const bool is_traced = around.kind == Syntax::for_ && is_traced_loop(function_, around);
  // Python evaluates the iterable once.
  const Touches::NameSet changed = Touches(around).bound;
  const bool may_change =
      llvm::any_of(Touches(iterable).mentioned, [&](std::string_view name) { return changed.contains(name); });
  const auto once = [&](const Code& code, const char* stem) {
    return may_change && !code.known ? named(code, stem) : code;
  };

  Type type = tensor();
  std::function<std::string(const Code&)> header;
  if (is_traced) {
    Bounds bounds(arguments(iterable));
    if (bounds.named.size() > 1 + bounds.named.count("arg2") || bounds.named.contains("arg2")) {
      const bool has_options = bounds.named.contains("num_stages") || bounds.named.contains("loop_unroll_factor");
      const Code stop = bounds.stop();
      bounds.named["arg1"] = bounds.start();
      bounds.named["arg2"] = stop;
      if (has_options) bounds.named["step"] = bounds.step();
    }
    header = [range = apply_rule("range", bounds.named)](const Code& counter) {
      return sformat("for (auto {} : {})", counter.text, range.text);
    };
  } else if (counts) {
    const Bounds bounds(arguments(iterable));
    const Code start = as_number(bounds.start());
    const Code stop = once(as_number(bounds.stop()), "stop");
    const Code stride = once(as_number(bounds.step()), "step");
    const bool rises = stride.type.sign == Type::Sign::positive;
    type = {Kind::integer, start.type.is_wide || stop.type.is_wide || stride.type.is_wide,
            rises ? start.type.sign : Type::Sign::any};
    header = [=](const Code& counter) { return counting_header(counter, start, stop, stride); };
  } else {
    Code sequence = expression(iterable);
    if (sequence.is(Kind::constant)) sequence = convert(named(sequence, "items"), {Kind::constants});
    if (sequence.is(Kind::tuple)) sequence = repeatable(sequence);
    if (sequence.is(Kind::tuple) && !sequence.type.is_array) {
      const std::optional<Type> loose = join(tuple_of({}), sequence.type);
      if (sequence.type.items.empty()) return emit_block("", {});
      if (loose) sequence = exactly(sequence, *loose);
    }
    type = item_of(sequence.type);
    if (type.is(Kind::nothing)) give_up("the porter cannot loop over {}", sequence.type);
    header = [items = once(sequence, "items")](const Code& counter) {
      return sformat("for (const auto& {} : {})", counter.text, items.text);
    };
  }

  Code counter{type};
  const Lines lines = nested(
      [&] {
        const Variable* variable = target.kind == Syntax::name ? variables_.find(target) : nullptr;
        const bool is_own = variable && !variable->statement && !variable->parameter &&
                            (is_traced || variable->definitions.size() == 1);
        if (is_own) learn(*variable, type);
        counter.text =
            is_own ? add_name(*variable, type, is_traced) : add_name({variable ? variable->name : "item"}, type, false);
        if (!is_own) assign(target, counter, true);
        body();
      },
      is_traced);
  std::string opening = header(counter);
  const bool is_used = llvm::any_of(lines, [&](const Line& line) { return is_read_in(line.code, counter.text); });
  if (!is_used && !counts) opening.insert(opening.find('(') + 1, "[[maybe_unused]] ");
  emit_block(opening, lines);
}

void Translator::clauses(const Node& node, std::size_t clause, const std::function<void()>& produce) {
  if (clause == node.children.size()) return produce();
  for_each(node[clause][0], node[clause][1], node[clause], [&] {
    Code test = literal(true);
    for (const Node& each : llvm::drop_begin(node[clause].children, 2))
      test = port_logical("and", test, alone([&] { return convert(condition(each), {Kind::boolean}); }));
    if (test.as_flag() == true) return clauses(node, clause + 1, produce);
    emit_block(sformat("if ({})", test.text), nested([&] { clauses(node, clause + 1, produce); }));
  });
}

Code Translator::comprehension(const Node& node) {
  if (node.text == "dict" || node.text == "set") give_up("the porter does not know a {}", node.text);
  // The type of the list is known only once its item has been ported.
  std::optional<Type> type;
  nested([&] { clauses(node, 1, [&] { type = join(tuple_of({}), tuple_of({expression(node[0]).type})); }); });
  if (!type) give_up("the porter cannot make a list of these");
  const Code list = destination(node, *type, "items");
  clauses(node, 1, [&] { emit(sformat("{}.push_back({});", list.text, expression(node[0]).text)); });
  return list;
}

Code Translator::extreme(std::string_view name, const Code& sequence) {
  const Code all = repeatable(sequence);
  const Type type = item_of(all.type);
  const Code best{type, add_name({name == "min" ? "least" : "most"}, type, false)};
  const Code item{type, fresh("item")};
  emit(sformat("{} {} = {}.at(0);", spell(type), best.text, all.text));
  emit(sformat("for (const auto& {} : {}) {} = {};", item.text, all.text, best.text,
               port_extreme(name, best, item).text));
  return best;
}

Code Translator::quantifier(std::string_view name, const Node& node) {
  const Code result{{Kind::boolean}, add_name({sformat("holds_for_{}", name)}, {Kind::boolean}, false)};
  emit(sformat("bool {} = {};", result.text, name == "all"));
  clauses(node, 1, [&] {
    const Code test = convert(condition(node[0]), result.type);
    emit(sformat("{} = {};", result.text, port_logical(name == "all" ? "and" : "or", result, test).text));
  });
  return result;
}

}  // namespace tegula::python::porting

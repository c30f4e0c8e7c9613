// Loops and branches, and the variables that they carry.
#include <algorithm>
#include <utility>

#include "tests/random/writer.h"

namespace tegula::test::random {

void Writer::region(std::string header, int trips, const std::function<void()>& body) {
  outer_.push_back(scope_.size());
  open_.emplace_back();
  const int repeats = std::exchange(repeats_, repeats_ * trips);
  body();
  repeats_ = repeats;
  std::vector<Statement> statements = std::move(open_.back());
  open_.pop_back();
  scope_.resize(outer_.back());
  outer_.pop_back();
  emit(std::move(header)).body = std::move(statements);
}

/// Gives a variable from outside the region a new value, within its old bound.
void Writer::assign() {
  const auto any_outer = [&] { return scope_[outer_.back() - 1 - below(std::min<std::size_t>(outer_.back(), 10))]; };
  const Value one = any_outer(), other = any_outer();
  const Value target = other.size() > one.size() ? other : one;
  Value x = cast(fit(scope_.back(), target.shape), target.dtype);
  if (target.dtype.is_int() && one_in(2)) {
    x = let({fill("{} {} {}", {target, target.dtype.is_bool() ? "^" : "+", x}), x.dtype, x.shape});
  }
  emit(fill("{} = {}", {target, within(x, target.bound)}));
  used_.erase(target.text);

  const auto twin = std::find_if(scope_.begin(), scope_.begin() + outer_.back(), [&](const Value& other) {
    return other.text != target.text && other.dtype == target.dtype && other.shape == target.shape &&
           other.bound == target.bound;
  });
  if (twin != scope_.begin() + outer_.back() && one_in(3)) emit(fill("{0}, {1} = {1}, {0}", {target, *twin}));
}

void Writer::steps_with_effect() {
  for (int left = 1 + below(3); left > 0; --left) {
    step();
    if (left == 1 || one_in(3)) one_in(6) ? observe(any_value()) : assign();
  }
}

std::string Writer::condition() {
  if (one_in(4)) return fill("({} {} {})", {argument(), one_of({"<", ">"}), one_of({0, 6, 40})});
  const Value x = any_scalar();
  return one_in(2) ? fill("({} & {} == 0)", {x, 1 << below(3)})
                   : fill("({} {} {})", {x, one_of({"<", ">="}), below(3)});
}

Writer::Loop Writer::any_range() {
  const int n = program_.numbers.at("n");
  const int count = one_of({0, 1, 2, 3, 3, 4, 5, 7});
  Loop loop{"", {new_name("i"), int32, {}, 7}, std::max(count, 1)};
  std::string range;
  switch (below(8)) {
    case 0: range = fill("{}", {std::max(count, 1)}); break;
    case 1:
      range = fill("{} & 3", {any_scalar()});
      loop.trips = 3;
      break;
    case 2:
      range = fill("0, n * {} - {}, n", {count, below(2)});
      loop.counter.bound = 7. * n;
      break;
    case 3: range = fill("m - m + 3, {}, -1", {3 - count}); break;
    case 4:
      range = fill(program_.is_portable ? "minus * {}, 0, -minus" : "0, minus * {}, minus", {count});
      loop.counter.bound = 7. * 48;
      break;
    case 5: range = fill("tl.program_id(0), n // {} * {}, tl.num_programs(0)", {n, count}); break;
    case 6: range = fill("n.to(tl.int64) // {} * {}", {n, count}); break;
    default: range = fill("n // {} * {}", {n, count});
  }
  const std::string hint = one_in(5)   ? fill(", num_stages={}", {1 + below(4)})
                           : one_in(8) ? ", loop_unroll_factor=2"
                                       : "";
  loop.header = fill("for {} in {}range({}{}):", {loop.counter, hint.empty() ? "" : "tl.", range, hint});
  if (range.starts_with("n.to")) loop.counter.text += ".to(tl.int32)";
  return loop;
}

/// Half of them carry a block of pointers that moves.
void Writer::loop() {
  if (one_in(10)) return region("for _ in tl.static_range(2):", 2, [&] { steps_with_effect(); });
  const Loop range = any_range();
  const Shape shape = any_shape();
  const DType dtype = any_dtype();
  const bool moves = one_in(2), writes = !dtype.is_floating() && one_in(3);
  const std::string cursor = new_name("p");
  const Value stride = writes ? Value{fill("{}", {one_of({0, 1, 4, 16})})} : one_in(5) ? any_index(shape) : amount();
  if (moves && writes) {
    emit(fill("{} = {} + {}", {cursor, writable(dtype), distinct_offsets(shape)}));
  } else if (moves) {
    const Value i = any_index(shape);
    emit(fill("{} = {} + {}", {cursor, input(dtype, i.bound + range.trips * stride.bound), i}));
  }
  if (moves) emit(fill("{}_step = {}", {cursor, stride}));
  counters_.push_back(range.counter);
  region(range.header, range.trips, [&] {
    if (moves) {
      const Value x = loaded(fill("tl.load({}{})", {cursor, masking(shape, dtype)}), dtype, shape, writes);
      if (writes) emit(fill("tl.store({}, {} ^ {})", {cursor, x, like(x)}), true);
      assign();
      emit(fill("{0} += {0}_step", {cursor}));
    }
    if (!moves || one_in(2)) steps_with_effect();
  });
  counters_.pop_back();
}

void Writer::while_loop() {
  const Value counter{new_name("i"), int32, {}, 3};
  const std::string limit = one_in(2) ? "3" : fill("({} & 3)", {any_scalar()});
  const std::string also = one_in(3) ? " and " + condition() : "";
  counters_.push_back(counter);
  region(fill("{0} = 0\nwhile {0} < {1}{2}:\n    {0} += 1", {counter, limit, also}), 3, [&] { steps_with_effect(); });
  counters_.pop_back();
}

void Writer::branch() {
  const std::string first = condition(), second = condition();
  const bool may_return = repeats_ == 1 && counters_.empty() && one_in(8);
  region(fill("if {}:", {first}), 1, [&] {
    steps_with_effect();
    if (!may_return) return;
    observe(any_value());
    emit("return");
  });
  if (one_in(4)) region(fill("elif {}:", {second}), 1, [&] { steps_with_effect(); });
  if (one_in(2)) region("else:", 1, [&] { steps_with_effect(); });
}

}  // namespace tegula::test::random

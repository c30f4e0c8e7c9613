#include "tests/random/writer.h"

#include <fmt/args.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "dsl/support/format.h"

namespace tegula::test::random {

std::int64_t Value::size() const {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
}

Part::Part(const Shape& shape) : text(sformat("[{}]", joined(shape))) {}

std::string fill(std::string_view pattern, std::initializer_list<Part> parts) {
  fmt::dynamic_format_arg_store<fmt::format_context> texts;
  for (const Part& part : parts) texts.push_back(std::string_view(part.text));
  return detail::format_packed(pattern, texts);
}

double capacity(DType dtype) {
  if (dtype.is_int_signed()) return std::exp2(dtype.primitive_bitwidth() - 1);
  if (dtype.is_int()) return std::exp2(dtype.primitive_bitwidth()) - 1;
  if (dtype.is_fp8()) return dtype == float8e5 ? 8 : 16;
  return dtype == bfloat16 ? 256 : dtype == float16 ? 2048 : 1 << 24;
}

Program make_up(unsigned seed) { return Writer(seed).finish(); }

Writer::Writer(unsigned seed) : dice_(seed) {
  program_.is_portable = one_in(2);
  dots_left_ = one_in(3) ? 1 + below(4) / 3 : 0;
  is_tidy_ = dots_left_ && one_in(2);
  warps_ = is_tidy_     ? one_of({4, 4, 8})
           : dots_left_ ? one_of({1, 2, 4, 4, 4, 8, 8, 16})
                        : one_of({1, 1, 2, 2, 4, 4, 4, 8, 8, 16, 32});
  most_ = std::min(warps_ * 32 << (1 + below(4)), 4096);
  most_written_ = std::max<std::int64_t>(most_, dots_left_ ? warps_ * 512 : 512);
  program_.options = {{"num_warps", warps_}, {"num_stages", is_tidy_ ? 2 + below(3) : 1 + below(5)}};
  if (is_tidy_ || (dots_left_ && one_in(2))) program_.options["num_copy_warps"] = one_of({0, 4, 4, 4, 4, 8});
  program_.grid_x = one_of({1, 1, 2, 3});
  program_.grid_y = one_of({1, 1, 1, 2});
  // A launch tells the compiler which of these 16 divides, and which is 1.
  program_.numbers = {{"n", one_of({16, 32, 48, 64, 80, 256})},
                      {"m", one_of({2, 3, 5, 7, 12, 22, 100})},
                      {"minus", one_of({-2, -3, -5, -16, -32, -48})},
                      {"one", 1}};
  for (int i = below(3); i >= 0; --i) shapes_.push_back(any_shape(most_ >> one_of({0, 0, 0, 1, 1, 2, 4})));
  for (int i = below(3); i >= 0; --i) {
    dtypes_.push_back(one_of({int8, int16, int32, int32, int64, uint8, uint16, uint32, uint64, float16, float16,
                              bfloat16, float32, float32, float64, int1, float8e4nv, float8e5}));
  }
}

Program Writer::finish() && {
  const Value first = ordinals(shapes_.front());
  const DType dtype = any_dtype();
  loaded(fill("tl.load({} + {})", {input(dtype, first.bound), first}), dtype, first.shape);
  for (int left = dots_left_ ? below(is_tidy_ ? 4 : 7) : 2 + below(12); left > 0; --left) step();
  if (dots_left_) dot();
  for (int left = one_in(4) ? 4 : 0; left > 0; --left) load(any_dtype(), shapes_.front());
  for (const Value& x : std::vector(scope_)) {
    if (!used_.contains(x.text) || one_in(12)) observe(x);
  }
  program_.body = std::move(open_.front());
  return std::move(program_);
}

Statement& Writer::emit(std::string text, bool is_ordered) {
  for (std::string& word : words_of(text)) used_.insert(std::move(word));
  return open_.back().emplace_back(Statement{.text = std::move(text), .is_ordered = is_ordered});
}

/// Gives the expression a name. A shrinker may put an operand in its place, or something that depends on nothing.
Value Writer::let(Value expression, bool is_ordered) {
  const Value x{new_name("v"), expression.dtype, expression.shape,
                std::clamp<double>(expression.bound, 1, capacity(expression.dtype))};
  std::vector<std::string> simpler;
  for (const std::string& word : words_of(expression.text)) {
    const auto operand = std::ranges::find(scope_, word, &Value::text);
    if (operand == scope_.end() || operand->dtype != x.dtype || operand->shape != x.shape) continue;
    if (operand->bound <= x.bound) simpler.push_back(fill("{} = {}", {x, word}));
  }
  simpler.push_back(fill("{} = tl.full({}, 1, {})", {x, x.shape, x.dtype}));
  if (x.bound >= (x.dtype.is_floating() ? stored_bound : capacity(x.dtype))) {
    simpler.push_back(fill("{} = tl.load({} + {})", {x, input(x.dtype, x.size()), ordinals(x.shape)}));
  }
  Statement& statement = emit(fill("{} = {}", {x, expression}), is_ordered);
  statement.simpler = std::move(simpler);
  statement.witness = witness(x);
  used_.erase(x.text);
  return scope_.emplace_back(x);
}

void Writer::step() {
  if (dots_left_ && one_in(4)) return dot();
  if (open_.size() <= 3 && one_in(5)) return one_in(2) ? loop() : one_in(3) ? while_loop() : branch();
  switch (below(20)) {
    case 0:
    case 1: {
      const Shape shape = any_shape();
      const Value x = load(any_dtype(), shape);
      return one_in(2) ? observe(x) : void();
    }
    case 2: return void(let(any_index(any_shape())));
    case 3:
    case 4:
    case 5: return integer_arithmetic();
    case 6:
    case 7: return float_arithmetic();
    case 8: return choose();
    case 9: {
      const Value x = any_value();
      return void(cast(x, any_dtype()));
    }
    case 10:
    case 11: return reshape();
    case 12: return rearrange();
    case 13:
    case 14: return reduce();
    case 15: return scan();
    case 16:
    case 17: return read_or_write();
    case 18: return atomic();
    default: return scatter();
  }
}

DType Writer::any_dtype() { return dtypes_[below(std::ssize(dtypes_))]; }

Shape Writer::any_shape() {
  if (!one_in(4)) return shapes_[below(std::ssize(shapes_))];
  return one_in(5) ? Shape{} : any_shape(most_ >> below(std::bit_width<std::uint64_t>(most_)));
}

Shape Writer::any_shape(std::int64_t size) {
  Shape shape(one_of({1, 1, 2, 2, 2, 3, 3, 4}), 1);
  for (; size > 1; size /= 2) shape[one_in(4) ? shape.size() - 1 : below(std::ssize(shape))] *= 2;
  return shape;
}

/// Mostly a recent one, so that chains grow long, and mostly one that spans several threads.
Value Writer::any_value(bool is_recent) {
  const auto is_worthy = [&](const Value& x) { return x.size() >= most_ / 8 || one_in(8); };
  std::vector<Value> worthy;
  std::ranges::copy_if(scope_, std::back_inserter(worthy), is_worthy);
  if (worthy.empty()) return scope_.back();
  const int count = static_cast<int>(worthy.size());
  return worthy[count - 1 - below(is_recent && !one_in(3) ? std::min(count, 1 + below(3)) : count)];
}

/// One that arithmetic takes.
Value Writer::any_number() {
  const Value x = any_value();
  return x.dtype.is_fp8() ? cast(x, float16) : x.dtype.is_bool() ? cast(x, int32) : x;
}

Value Writer::any_integer() {
  const Value x = any_number();
  return x.dtype.is_int() ? x : cast(x, one_of({int8, int16, int32, int32, int64, uint8, uint32, uint64}));
}

/// A number with at least one dimension.
Value Writer::any_block() {
  const Value x = any_number();
  return x.shape.empty() ? fit(x, any_shape(most_ >> below(3))) : x;
}

Value Writer::any_scalar() {
  if (!counters_.empty() && one_in(2)) return counters_[below(std::ssize(counters_))];
  if (one_in(4)) return {"pid", int32, {}, 6};
  return cast(fit(any_number(), {}), int32);
}

/// Another value of the same type and shape.
Value Writer::like(const Value& model) {
  if (one_in(4)) return load(model.dtype, model.shape);
  return cast(fit(any_value(false), model.shape), model.dtype);
}

}  // namespace tegula::test::random

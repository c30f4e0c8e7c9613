#include <tegula/language.h>

#include "dsl/language/rules.h"

namespace tegula {

Tensor::Tensor() {
  if (Trace* trace = Trace::active()) trace->declare(*this, {});
}

Tensor::Tensor(None) {
  if (Trace* trace = Trace::active()) trace->declare(*this, {Content::State::none});
}

Tensor::Tensor(const Const& literal, Location at) {
  const Call call(at);
  Trace::current().declare(*this, literal.is_none() ? Content{Content::State::none}
                                                    : Content::of(constant(literal, literal_dtype(literal))));
}

Tensor::Tensor(const Tensor& other) : trace_(other.trace_), variable_(other.variable_) {
  if (Trace* trace = Trace::active()) trace->declare(*this, trace->content(other));
}

Tensor& Tensor::operator=(const Tensor& other) {  // NOLINT(bugprone-unhandled-self-assignment): it owns nothing
  if (Trace* trace = Trace::active()) trace->assign(*this, trace->content(other));
  return *this;
}

Tensor::~Tensor() {
  if (Trace* trace = Trace::active()) trace->destroy(*this);
}

DType Tensor::dtype(Location at) const {
  const Call call(at);
  return type_of(as_value(*this)).dtype;
}

Shape Tensor::shape(Location at) const {
  const Call call(at);
  const ir::Numbers& lengths = type_of(as_value(*this)).shape;
  return {lengths.begin(), lengths.end()};
}

std::int64_t Tensor::numel(Location at) const {
  const Call call(at);
  return type_of(as_value(*this)).size();
}

bool Tensor::operator==(None) const {
  Trace* trace = Trace::active();
  return trace && trace->content(*this).state == Content::State::none;
}

Tensor Tensor::to(DType dtype, const CastOptions& options, Location at) const {
  return language::cast({*this, at}, dtype, options);
}

Tensor Tensor::subscript(std::initializer_list<detail::Subscript> subscripts) const {
  const Call call(subscripts.begin()->location);
  Shape lengths = shape();
  const bool is_scalar = lengths.empty();
  std::size_t axis = 0;
  for (const detail::Subscript& subscript : subscripts) {
    if (is_scalar && !subscript.adds_dimension) continue;  // as in Triton
    if (subscript.adds_dimension) lengths.insert(lengths.begin() + static_cast<std::ptrdiff_t>(axis), 1);
    if (axis++ == lengths.size()) refuse("too many tl::all subscripts for {}", type_of(as_value(*this)));
  }
  return language::reshape(*this, lengths);
}

}  // namespace tegula

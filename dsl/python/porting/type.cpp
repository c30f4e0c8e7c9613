#include "dsl/python/porting/type.h"

#include <algorithm>
#include <array>

#include "dsl/support/format.h"

namespace tegula::python::porting {
namespace {

struct Wording {
  std::string_view in_cpp, in_words;
};

/// In the order of Kind.
constexpr std::array<Wording, 22> wordings = {{
    {"void", "nothing"},
    {"tl::Const", "None"},
    {"bool", "a boolean"},
    {"int", "an integer"},
    {"double", "a float"},
    {"std::string", "a string"},
    {"tl::DType", "a dtype"},
    {"tl::Const", "a constexpr"},
    {"Tensor", "a tensor"},
    {"Operand", "a tensor or a number"},
    {"Tensor", "a tensor's type"},
    {"tl::BlockPointer", "a block pointer"},
    {"tl::TensorDescriptor", "a descriptor"},
    {"auto", "a function"},
    {"std::tuple", "a tuple"},
    {"std::vector<Tensor>", "a tuple of tensors"},
    {"tl::Shape", "a shape"},
    {"tl::Const::Tuple", "a tuple of constexprs"},
    {"tegula::Argument", "an argument"},
    {"const tegula::Arguments&", "the arguments"},
    {"tegula::Config", "a config"},
    {"std::vector<tegula::Config>", "a list of configs"},
}};

/// The sequence of any length that can hold the items.
std::optional<Type> loosened(const Type& sequence) {
  if (!sequence.is(Kind::tuple)) return sequence;
  if (sequence.is_tuple_of(Kind::tensor)) return Type{Kind::tensors};
  if (sequence.is_tuple_of(Kind::integer)) return Type{Kind::shape};
  if (sequence.is_tuple_of(Kind::config)) return Type{Kind::configs};
  return std::ranges::all_of(sequence.items, &Type::is_host) ? std::optional(Type{Kind::constants}) : std::nullopt;
}

std::optional<Type> join_sequences(const Type& a, const Type& b) {
  if (a.is(Kind::tuple) && b.is(Kind::tuple) && a.items.size() == b.items.size()) {
    Type both = tuple_of({});
    for (std::size_t i = 0; i < a.items.size(); ++i) {
      const std::optional<Type> item = join(a.items[i], b.items[i]);
      if (!item) return std::nullopt;
      both.items.push_back(*item);
    }
    return a.is_array || b.is_array ? as_array(both) : both;
  }
  if (a.is(Kind::tuple) && a.items.empty()) return loosened(b);
  if (b.is(Kind::tuple) && b.items.empty()) return loosened(a);
  return loosened(a) == loosened(b) ? loosened(a) : std::nullopt;
}

bool may_be_none(const Type& type) {
  return type.is(Kind::tensor) || type.is(Kind::block_pointer) || type.is(Kind::descriptor);
}

}  // namespace

bool Type::is_tuple_of(Kind item) const {
  return is(Kind::tuple) && std::ranges::all_of(items, [&](const Type& each) { return each.is(item); });
}

Type as_array(Type type) {
  const bool is_shape = type.is_tuple_of(Kind::integer);
  type.is_array = !type.items.empty() && (is_shape || type.is_tuple_of(Kind::tensor));
  for (Type& item : type.items) item.is_wide |= is_shape;
  return type;
}

Type item_of(const Type& sequence) {
  switch (loosened(sequence).value_or(sequence).kind) {
    case Kind::tensors: return tensor();
    case Kind::shape: return wide_integer();
    case Kind::constants: return {Kind::constant};
    case Kind::configs: return {Kind::config};
    default: return {};
  }
}

std::optional<Type> join(const Type& a, const Type& b) {
  if (a.is_sequence() && b.is_sequence()) return join_sequences(a, b);
  if (a.kind == b.kind && a.closure == b.closure) {
    Type both = a;
    both.is_wide |= b.is_wide;
    both.sign = std::min(a.sign, b.sign);
    both.is_floating &= b.is_floating;
    return both;
  }
  if (a.is_host() && b.is_host()) return Type{Kind::constant};
  if (a.is(Kind::none) && may_be_none(b)) return b;
  if (b.is(Kind::none) && may_be_none(a)) return a;
  return std::nullopt;
}

std::string spell(const Type& type) {
  if (type.is(Kind::integer) && type.is_wide) return "std::int64_t";
  if (type.is_array && type.is_tuple_of(Kind::integer)) return "tl::Shape";
  if (type.is_array) return sformat("std::array<Tensor, {}>", type.items.size());
  if (type.is(Kind::tuple)) return sformat("std::tuple<{}>", joined(type.items, spell));
  return std::string(wordings.at(static_cast<std::size_t>(type.kind)).in_cpp);
}

std::string to_string(const Type& type) {
  if (type.is(Kind::tuple)) return sformat("a tuple of {}", type.items.size());
  return std::string(wordings.at(static_cast<std::size_t>(type.kind)).in_words);
}

}  // namespace tegula::python::porting

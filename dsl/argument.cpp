#include <tegula/argument.h>

#include "dsl/ir/cell.h"
#include "dsl/support/format.h"

namespace tegula {

Argument Argument::from(const Const& value) {
  const auto* integer = std::get_if<std::int64_t>(&value.variant());
  if (integer && std::in_range<std::int32_t>(*integer)) return static_cast<std::int32_t>(*integer);
  return std::visit([](const auto& held) { return Argument(held); }, value.variant());
}

Argument Argument::item(std::size_t index) const {
  if (kind_ != Kind::tuple || index >= size()) fail("the argument is not a tuple with an item {}", index);
  return item_(data_, index);
}

Const Argument::value() const {
  switch (kind_) {
    case Kind::none: return {};
    case Kind::number: return ir::decode(bits_, dtype_.is_floating() ? float64 : dtype_);
    case Kind::dtype: return dtype_;
    case Kind::string: return std::string(static_cast<const char*>(data_), size());
    case Kind::expression: return Expression{{static_cast<const char*>(data_), size()}};
    case Kind::tuple: {
      Const::Tuple items;
      for (std::size_t i = 0; i < size(); ++i) items.push_back(item(i).value());
      return items;
    }
    case Kind::pointer: fail("expected a compile-time value, but got a {} pointer", dtype_);
    default: fail("expected a compile-time value, but got a {}", kind_ == Kind::stream ? "stream" : "device");
  }
}

Argument::operator std::int64_t() const {
  const bool is_plain = kind_ == Kind::number && dtype_.is_int_signed();
  return is_plain ? static_cast<std::int64_t>(bits_) : value().as<std::int64_t>();
}

Argument scalar(const Const& value, DType dtype) {
  if (dtype.is_ptr()) fail("scalar: {} is not a type of number", dtype);
  if (dtype.is_int() && !ir::fits(value, dtype)) fail("scalar: {} does not fit in {}", value, dtype);
  Argument number;
  number.kind_ = Argument::Kind::number;
  number.dtype_ = dtype;
  number.bits_ = ir::encode(value, dtype.is_floating() ? float64 : dtype);
  return number;
}

const Argument* Arguments::find(std::string_view name) const {
  const auto found = std::ranges::find(names_, name);
  return found == names_.end() ? nullptr : values_[found - names_.begin()];
}

const Argument& Arguments::operator[](std::string_view name) const {
  if (const Argument* found = find(name)) return *found;
  if (std::ranges::count(names_, name) > 0) fail("'{}' has no value yet", name);
  fail("there is no parameter '{}', only {}", name, joined(names_));
}

}  // namespace tegula

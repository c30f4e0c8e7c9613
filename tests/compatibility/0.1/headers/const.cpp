#include <tegula/const.h>

#include "check.h"

namespace tl = tegula::language;
using tl::Const;

static_assert(tl::none == tegula::None{} && tl::inf > 1e308);

int main() {
  CHECK(Const().is_none() && Const(tl::none).is_none() && !Const(0).is_none());
  CHECK(Const(7).as<int>() == 7 && Const(7).as<double>() == 7 && Const(true).as<bool>());
  CHECK(Const(UINT64_MAX).as<std::uint64_t>() == UINT64_MAX && Const(0.5F).as<float>() == 0.5F);
  CHECK(Const(tl::int8).as<tl::DType>() == tl::int8);
  CHECK(Const("relu").as<std::string>() == "relu" && Const(std::string("x")).as<std::string_view>() == "x");
  const Const pair = Const::Tuple{2, "b"};
  CHECK(pair.as<Const::Tuple>().at(1) == "b");
  REFUSED("300", Const(300).as<std::uint8_t>());
  REFUSED("relu", Const("relu").as<int>());

  const tegula::Expression gelu{"gelu"};
  CHECK(gelu == tegula::Expression{.text = "gelu"} && Const(gelu) == gelu && Const(gelu) != "gelu");
  const Const half = 0.5;
  const Const::Variant& held = half.variant();
  CHECK(std::holds_alternative<double>(held) && std::holds_alternative<std::int64_t>(Const(1U).variant()));

  CHECK(pair.is_true() && !Const(0.0).is_true() && !Const("").is_true() && !Const().is_true());
  CHECK(Const(2) == 2.0 && Const(2) != Const(3) && Const() == tl::none);
  CHECK(Const(2) + 3 == 5 && 2 - half == 1.5 && Const(4) * Const(3) == 12 && -half == -0.5);
  REFUSED("relu", Const("relu") + 1);
  CHECK(to_string(pair) == "(2, 'b')" && to_string(Const()) == "None" && to_string(Const(true)) == "True");
}

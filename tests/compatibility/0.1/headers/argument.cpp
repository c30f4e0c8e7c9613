// `Arguments` comes only from a launch, so kernel.cpp has it.
#include <tegula/argument.h>

#include "check.h"

namespace tl = tegula::language;
using namespace tegula::literals;
using tegula::Argument;
using Kind = Argument::Kind;

struct CUstream_st;

void check_numbers() {
  CHECK(Argument(1).kind() == Kind::number && Argument(1).dtype() == tl::int32 && Argument(true).dtype() == tl::int1);
  CHECK(Argument(1L).dtype() == tl::int64 && Argument(std::size_t{1}).dtype() == tl::int64);
  CHECK(Argument(0.5).dtype() == tl::float32 && Argument(0.5F).value().as<double>() == 0.5);
  CHECK(Argument(tl::Const(3)).dtype() == tl::int32 && Argument(std::optional(3)).value() == 3);
  const std::int64_t number = Argument(-4);
  CHECK(number == -4);
  CHECK(tegula::scalar(2, tl::float64).dtype() == tl::float64 && tegula::scalar(2, tl::int8).value() == 2);
  REFUSED("300", tegula::scalar(300, tl::int8));
}

void check_pointers() {
  std::vector<float> host(6);
  const tegula::View table = tegula::View(host).reshape({2, 3});
  const Argument view = table, raw = host.data();
  CHECK(view.kind() == Kind::pointer && view.dtype() == tl::pointer_type(tl::float32) && view.data() == host.data());
  CHECK(view.size() == 6 && view.shape()[1] == 3 && view.device() == tegula::Device::cpu());
  CHECK(raw.dtype() == view.dtype() && raw.data() == host.data() && !raw.device());
  REFUSED("fp32", view.value());
}

void check_others() {
  CHECK(Argument().kind() == Kind::none && Argument(tl::none).is_none() && Argument(nullptr).is_none());
  CHECK(Argument(std::nullopt).is_none() && Argument(std::optional<int>()).is_none());
  CHECK(Argument(tl::int8).kind() == Kind::dtype && Argument(tl::int8).value() == tl::int8);
  CHECK(Argument("ab").kind() == Kind::string && Argument(std::string("ab")).size() == 2);
  CHECK(Argument(std::string_view("ab")).value() == "ab");
  CHECK(Argument(tegula::Expression{"gelu"}).kind() == Kind::expression);
  const std::vector items{4, 5};
  CHECK(Argument(items).kind() == Kind::tuple && Argument(items).size() == 2 && Argument(items).item(1).value() == 5);
  CHECK(Argument(tegula::Stream()).kind() == Kind::stream && Argument(tegula::Device::cpu()).kind() == Kind::device);
  CHECK(Argument(static_cast<CUstream_st*>(nullptr)).kind() == Kind::stream);

  const tegula::NamedArgument literal = "n"_a = 4, listed{"m", 5};
  CHECK(literal.name == "n" && literal.value.value() == 4 && listed.name == "m");
}

int main() {
  check_numbers();
  check_pointers();
  check_others();
}

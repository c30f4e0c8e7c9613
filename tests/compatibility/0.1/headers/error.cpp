#include <tegula/error.h>

#include "check.h"

using tegula::Location;

Location caller(Location at = Location::current()) { return at; }

template <class Base, class Thrown>
std::string caught_as(const Thrown& thrown) try {
  throw thrown;
} catch (const Base& error) {
  return error.what();
}

int main() {
  CHECK(caller().line == __LINE__);
  CHECK(holds(caller().file, "error.cpp"));
  constexpr Location nowhere, given{"a.cpp", 3}, named{.file = "b.cpp", .line = 4};
  static_assert(nowhere.line == 0 && given.line == 3 && named.file[0] == 'b');

  CHECK(caught_as<std::runtime_error>(tegula::Error("mine")) == "mine");
  CHECK(caught_as<std::logic_error>(tegula::InternalError(std::string("theirs"))) == "theirs");
  static_assert(!std::is_base_of_v<tegula::Error, tegula::InternalError>);
}

#include <tegula/language/debugging.h>

#include "probe.h"

void prints() {
  tl::static_print("while tracing");
  tl::device_print("alone");
  tl::device_print("decimal", {ints({1234})});
  tl::device_print("bits", {ints({0xabcd})}, tl::PrintOptions{.hex = true});
  expect(1, {1});
}

void holds_where_masked() {
  const Tensor x = ints({1, -1});
  tl::device_assert(x != 0);
  tl::device_assert(x > 0, "masked", x != -1);
  expect(x, {1, -1});
}

void does_not_hold() {
  tl::device_assert(ints({1, -1}) > 0, "not positive");
  expect(1, {1});
}

int main() {
  const std::string printed = output_of([] { run(prints); });
  for (const char* part : {"while tracing", "alone", "decimal", "1234", "abcd"}) check(holds(printed, part), part);
  debug(holds_where_masked);
  run(does_not_hold);
  REFUSED("not positive", debug(does_not_hold));
}

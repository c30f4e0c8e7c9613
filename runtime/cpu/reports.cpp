#include "runtime/cpu/reports.h"

#include <llvm/ADT/StringRef.h>

#include <array>
#include <cstdio>

namespace tegula::cpu {

using namespace ir;

namespace {

/// One of printf's conversions. The longest result is a double's, with 309 digits before the point.
std::string converted(const std::string& conversion, Cell cell, DType dtype) {
  std::array<char, 400> text{};
  const auto print = [&](auto value) { std::snprintf(text.data(), text.size(), conversion.c_str(), value); };
  if (dtype == float64) {
    print(to_real(cell, dtype));
  } else if (dtype.itemsize() == 8) {
    print(static_cast<unsigned long long>(cell));
  } else {
    print(static_cast<unsigned>(cell));
  }
  return text.data();
}

std::string formatted(Frame& frame, llvm::StringRef format, ArrayRef<Value> values, int element) {
  std::string text;
  while (!format.empty()) {
    std::size_t length = 1;
    if (format[0] != '%' || format[1] == '%') {
      length += format[0] == '%' ? 1 : 0;
      text += format[0];
    } else {
      length += format.find_first_of("dufx");
      text += converted(format.take_front(length).str(), frame[values[0]][element], frame.function().dtype(values[0]));
      values = values.drop_front();
    }
    format = format.drop_front(length);
  }
  return text;
}

}  // namespace

void report_element(Frame& frame, const Op& op, int element) {
  const Cell which = frame[op.operands[0]][element];
  if (which == 0) return;
  const std::string text = formatted(frame, op.texts[which - 1], ArrayRef<Value>(op.operands).drop_front(), element);
  if (op.opcode == Opcode::stop) throw Error(text);
  std::fputs(text.c_str(), stdout);
}

}  // namespace tegula::cpu

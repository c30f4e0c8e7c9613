#include "dsl/language/messages.h"

#include "dsl/support/format.h"
#include "dsl/support/site.h"

namespace tegula {

using namespace ir;

std::string as_format(std::string_view text) {
  std::string format;
  for (const char c : text) format += c == '%' ? "%%" : c == '\0' ? "\\0" : std::string(1, c);
  return format;
}

Values whereabouts(Builder& b, const Numbers& shape) {
  Values values;
  for (const int axis : {0, 1, 2}) values.push_back(b.broadcast(b.make(Opcode::program_id, {}, {int32}, axis), shape));
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    Type line{int32, Numbers(shape.size(), 1)};
    line.shape[axis] = shape[axis];
    values.push_back(b.broadcast(b.make(Opcode::arange, {}, line, 0), shape));
  }
  return values;
}

void append_stop(Builder& b, Value which, ArrayRef<Complaint> complaints) {
  const Numbers shape = b.type(which).shape;
  const std::string element = joined(shape, [](std::int64_t) { return "%u"; });
  const std::string place = sformat(" in program (%u, %u, %u) of {}{}", as_format(b.function().name),
                                    shape.empty() ? "" : sformat(", element [{}]", element));
  Op op{Opcode::stop, {which}};
  op.operands.append(whereabouts(b, shape));
  for (const auto& [location, what, detail] : complaints) {
    if (what.empty()) {
      op.texts.emplace_back();
      continue;
    }
    const std::string text = as_format(message_at(location, detail.empty() ? what : sformat("{}: {}", what, detail)));
    const std::size_t middle = as_format(sformat("{}: {}", location, what)).size();
    op.texts.push_back(text.substr(0, middle) + place + text.substr(middle));
  }
  b.append(std::move(op));
}

}  // namespace tegula

#pragma once

#include <string>
#include <string_view>

#include "dsl/support/format.h"

namespace tegula::codegen {

/// Collects indented lines of C, under `#line` directives that say which of the user's lines they come from.
class Writer {
 public:
  void from(Location location) { wanted_ = location; }
  void line(std::string_view text);

  /// A line that ends in a brace, what `body()` writes, and the closing brace.
  template <class Body>
  void block(std::string_view head, const Body& body) {
    line(sformat("{}{}{{", head, head.empty() ? "" : " "));
    indent_ += 2;
    body();
    indent_ -= 2;
    wanted_ = written_;
    line("}");
  }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::size_t indent_ = 0;
  Location wanted_;
  Location written_;
};

/// A compiler counts on from each `#line`. This repeats the directive before every line under it, which is no pleasure
/// to read, but lets a profiler point at exactly the user's line.
std::string pin_lines(std::string_view source);

}  // namespace tegula::codegen

#pragma once

#include <string>
#include <string_view>

#include "codegen/cuda/names.h"
#include "dsl/support/format.h"

namespace tegula::codegen {

/// Collects indented lines of C, with `#line` so that tools point at the user's source.
class Writer {
 public:
  /// The user's line that the following statements come from.
  void from(Location location) { wanted_ = location; }

  /// A line that the compiler attributes to nothing.
  void plain(std::string_view text) {
    (text_.append(indent_, ' ') += text) += '\n';
    ++counted_.line;
  }

  void statement(std::string_view text) {
    if (std::string_view(wanted_.file) != counted_.file) {
      text_ += sformat("#line {} {}\n", wanted_.line, quoted(wanted_.file));
    } else if (wanted_.line != counted_.line) {
      text_ += sformat("#line {}\n", wanted_.line);
    }
    counted_ = wanted_;
    plain(text);
  }

  /// A statement that ends in a brace, what `body()` writes, and the closing brace.
  template <class Body>
  void block(std::string_view head, const Body& body) {
    statement(sformat("{}{}{{", head, head.empty() ? "" : " "));
    indent_ += 2;
    body();
    indent_ -= 2;
    plain("}");
  }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::size_t indent_ = 0;
  Location wanted_;
  Location counted_;  // where the compiler takes the next line to be
};

}  // namespace tegula::codegen

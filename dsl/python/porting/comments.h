// The comments of a Python file, which its syntax tree leaves out.
#pragma once

#include <span>

#include "dsl/python/porting/lines.h"
#include "dsl/python/syntax/source.h"

namespace tegula::python::porting {

struct Comment {
  /// Of its `#`.
  std::uint32_t begin;
  /// As C++.
  std::string text;
};

std::vector<Comment> find_comments(const Source& source);

/// Hands out comments in the order of the text, each once.
class CommentReader {
 public:
  CommentReader(const Source& source, std::span<const Comment> comments, std::uint32_t from);

  /// Those that start before the place, with the blank lines between them.
  Lines before(std::uint32_t place);
  /// The one that ends the line after the place, or nothing.
  std::string beside(std::uint32_t place);
  /// Those that follow a block, and are indented as far.
  Lines closing(const Node& block);

  bool follows_blank_line(std::uint32_t place) const;
  std::size_t column_of(std::uint32_t place) const;
  /// Where the next token starts.
  std::uint32_t next_token(std::uint32_t place) const;

 private:
  std::string_view text_;
  std::span<const Comment> left_;
};

/// The comments that stand right above the statement that starts at the place.
Lines comments_above(const Source& source, std::span<const Comment> comments, std::uint32_t place);

/// Null if the block starts with none.
const Node* docstring_of(const Node& block);

}  // namespace tegula::python::porting

// The text of a Python file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "dsl/python/syntax/tree.h"
#include "dsl/support/site.h"

namespace tegula::python {

class Source {
 public:
  /// Takes the bytes as saved. Throws Error if they are not text in the encoding that they declare, or in UTF-8.
  Source(std::string path, std::string_view bytes);
  Source(const Source&) = delete;  // locations refer to it
  Source& operator=(const Source&) = delete;

  const std::string& path() const { return path_; }
  /// UTF-8 with no byte-order mark, in which each line ends in "\n".
  std::string_view text() const { return text_; }

  std::string_view text_of(const Node& node) const { return text().substr(node.begin, node.end - node.begin); }

  /// The line that a byte is on, from 1.
  int line_of(std::uint32_t offset) const;
  /// These bytes, as far as they are on their first line.
  detail::Site site(std::uint32_t begin, std::uint32_t end) const;
  /// Throws Error with a caret under these bytes.
  [[noreturn]] void refuse(std::uint32_t begin, std::uint32_t end, std::string_view message) const;

 private:
  std::string path_;
  std::string text_;
  std::vector<std::uint32_t> line_starts_;
};

}  // namespace tegula::python

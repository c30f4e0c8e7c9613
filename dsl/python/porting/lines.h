// Lines of C++, and their layout.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tegula::python::porting {

/// With neither code nor a comment it is blank.
struct Line {
  int depth = 0;
  std::string code{};
  /// With its slashes.
  std::string comment{};
};

using Lines = std::vector<Line>;

void append(Lines& lines, const Lines& more, int deeper = 0);
/// The text, with long lines folded.
std::string to_string(const Lines& lines);

/// The names in the code, but for those in strings and those of members.
std::vector<std::string_view> names_in(std::string_view code);
/// Whether the statement does more with the variable than assign to it.
bool is_read_in(std::string_view code, std::string_view name);

/// A comment of one line that C++ takes for nothing else, whatever the text is.
std::string comment_of(std::string_view text, std::string_view slashes = "//");
/// A comment for each line of the text, without the indentation that they share.
Lines comments_of(std::string_view text, std::string_view slashes = "//");

}  // namespace tegula::python::porting

// The two standard streams. Any thread may write to them, and nothing lands in the middle of the progress line.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tegula::tools {

/// Writes a result to standard output, or throws Error.
void print(std::string_view text);

/// Writes a message to standard error.
void tell(std::string_view message);

/// If standard error is a terminal, keeps this text on its last line. An empty one erases that line.
void show_progress(std::string_view text);

/// A line for each row, with the columns lined up.
std::string tabulate(const std::vector<std::vector<std::string>>& rows);

}  // namespace tegula::tools

#include "tools/commands/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <mutex>

#include "dsl/support/format.h"
#include "dsl/support/utf8.h"

namespace tegula::tools {
namespace {

std::mutex mutex;
/// What is on the progress line.
std::string shown;

/// With spaces, which every terminal understands.
void erase_progress() {
  if (!shown.empty()) std::fprintf(stderr, "\r%*s\r", static_cast<int>(shown.size()), "");
}

void draw_progress() { std::fputs(shown.c_str(), stderr); }

std::FILE* const plain_output = stdout;

/// What stands for standard output while the progress line is up: a kernel may print as it is traced and tuned.
std::FILE* careful_output() {
  const auto write = [](void*, const char* bytes, std::size_t size) {
    const std::lock_guard lock(mutex);
    erase_progress();
    shown.clear();
    return static_cast<ssize_t>(std::fwrite(bytes, 1, size, plain_output));
  };
  std::FILE* stream =
      isatty(STDOUT_FILENO) != 0 ? fopencookie(nullptr, "w", {nullptr, write, nullptr, nullptr}) : nullptr;
  if (stream) std::setbuf(stream, nullptr);
  return stream ? stream : plain_output;
}

/// A line that wrapped could not be erased.
std::string fit_to_terminal(std::string_view line) {
  winsize window{};
  const bool is_known = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
  return std::string(whole_characters(line, (is_known ? window.ws_col : 80) - 1));
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    fail("standard output: cannot be written: {}", std::strerror(errno));
  }
}

void tell(std::string_view message) {
  const std::lock_guard lock(mutex);
  erase_progress();
  std::fputs(sformat("tegula: {}\n", message).c_str(), stderr);
  draw_progress();
}

void show_progress(std::string_view text) {
  if (isatty(STDERR_FILENO) == 0) return;
  static std::FILE* const careful = careful_output();
  const std::lock_guard lock(mutex);
  stdout = text.empty() ? plain_output : careful;
  erase_progress();
  shown = text.empty() ? "" : fit_to_terminal(sformat("tegula: {}", text));
  draw_progress();
}

std::string tabulate(const std::vector<std::vector<std::string>>& rows) {
  constexpr std::size_t widest = 200;  // or one long name would lengthen every row
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i + 1 < row.size(); ++i) widths[i] = std::max(widths[i], std::min(row[i].size(), widest));
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i + 1 < row.size(); ++i) text += sformat("{:{}}  ", row[i], widths[i]);
    text += row.back() + '\n';
  }
  return text;
}

}  // namespace tegula::tools

#include "tests/tools/terminal.h"

#include <pty.h>
#include <unistd.h>

#include <stdexcept>
#include <utility>

namespace tegula::tools {

Terminal::Terminal(unsigned short columns) {
  const winsize window{24, columns, 0, 0};
  if (openpty(&master_, &slave_, nullptr, nullptr, &window) != 0) throw std::runtime_error("no terminal can be opened");
  // It is read meanwhile, since a writer would block once it is full.
  written_ = std::async(std::launch::async, [master = master_] {
    std::string text;
    char buffer[4096];
    for (ssize_t count = 0; (count = read(master, buffer, sizeof buffer)) > 0;) text.append(buffer, count);
    return text;
  });
}

Terminal::~Terminal() {
  if (written_.valid()) transcript();
  close(master_);
}

std::string Terminal::path() const { return ttyname(slave_); }

std::string Terminal::transcript() {
  close(std::exchange(slave_, -1));
  return written_.get();
}

std::vector<std::string> screen_after(const std::string& transcript) {
  std::vector<std::string> lines(1);
  std::size_t column = 0;
  for (const char c : transcript) {
    if (c == '\n') {
      lines.emplace_back();
    } else if (c == '\r') {
      column = 0;
    } else {
      lines.back().replace(column++, 1, 1, c);
    }
  }
  for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

}  // namespace tegula::tools

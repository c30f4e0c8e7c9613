#pragma once

#include <future>
#include <string>
#include <vector>

namespace tegula::tools {

/// A pseudo-terminal, for a line of shell to write to.
class Terminal {
 public:
  explicit Terminal(unsigned short columns = 200);
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal();

  std::string path() const;
  /// All that was written to it. Call it once the writers have ended.
  std::string transcript();

 private:
  int master_ = -1;
  int slave_ = -1;
  std::future<std::string> written_;
};

/// The lines that a terminal shows after this text, but for a last one that is blank.
std::vector<std::string> screen_after(const std::string& transcript);

}  // namespace tegula::tools

// What the benchmarks that are programs share.
#pragma once

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace bench {

/// By a clock that all of a machine's processes share.
inline double milliseconds_now() {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// Has Tegula ignore the user's cache and bundles, if it has not yet looked at them.
inline void start_cold() {
  setenv("TEGULA_CACHE_MB", "0", 1);
  unsetenv("TEGULA_BUNDLE");
  unsetenv("TEGULA_NO_COMPILE");
}

/// A command line, from which each option is taken in turn.
class Words {
 public:
  Words(int argc, char** argv) : words_(argv + 1, argv + argc) {}

  bool take_flag(std::string_view name) { return std::erase(words_, name) > 0; }

  int take_count(std::string_view name, int value) {
    const auto at = std::ranges::find(words_, name);
    if (at == words_.end()) return value;
    const std::string_view text = at + 1 == words_.end() ? "" : at[1];
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || value < 1) {
      throw std::runtime_error(std::string(name) + " takes a whole number above 0");
    }
    words_.erase(at, at + 2);
    return value;
  }

  void expect_no_more(const std::string& usage) const {
    if (!words_.empty()) throw std::runtime_error("usage: " + usage);
  }

 private:
  std::vector<std::string_view> words_;
};

}  // namespace bench

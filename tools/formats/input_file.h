#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dsl/support/format.h"

namespace tegula::tools {

using Bytes = std::vector<std::uint8_t>;

/// A file that is read once from front to back, so that a pipe will do.
class InputFile {
 public:
  /// "-" is standard input.
  explicit InputFile(const std::string& path);

  /// The first few bytes, which tell the format. Looking at them does not consume them.
  std::string_view head() const { return head_; }

  /// The bytes that have not been read. A pipe does not tell.
  std::optional<std::uint64_t> left() const;

  /// The next `most` bytes, or all that are left. Memory grows only as they arrive, so `most` need not be trusted.
  Bytes read_up_to(std::size_t most);
  /// The next `count` bytes. If the file ends first or the memory cannot hold them, the error names them as `what`.
  Bytes read(std::size_t count, std::string_view what);
  /// Refuses now if the file is known to end within the `count` bytes that come after `skipped` others.
  void expect(std::uint64_t skipped, std::uint64_t count, std::string_view what) const;

  /// Throws an Error that starts with the file's name.
  template <class... A>
  [[noreturn]] void refuse(std::string_view pattern, const A&... arguments) const {
    fail("{}: {}", name_, sformat(pattern, arguments...));
  }

 private:
  std::size_t fill(void* buffer, std::size_t count);

  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_;
  std::string head_;
  std::optional<std::uint64_t> size_;
  std::uint64_t position_ = 0;
};

/// Text from a file, cut to a length that suits a message.
std::string shortened(std::string_view text);

/// The unsigned integer that up to eight bytes hold, the least significant first.
std::uint64_t from_little_endian(std::string_view bytes);

inline std::string_view as_text(std::span<const std::uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace tegula::tools

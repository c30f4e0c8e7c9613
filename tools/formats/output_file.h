#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/store/draft.h"

namespace tegula::tools {

/// A file that appears whole or not at all: it is written as a draft, which `commit` puts in its place.
/// A pipe or a device cannot be replaced, so it is written directly.
class OutputFile {
 public:
  /// Throws Error if the path plainly cannot be written. It creates nothing yet, so it can precede a long job.
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void write_little_endian(std::uint64_t value, std::size_t bytes);
  void commit();

  /// Throws an Error that names the file and the cause.
  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  std::FILE* stream();
  void check(bool succeeded) const;

  std::string name_;
  std::string target_;  // the name with links followed; empty if the file is written directly
  std::optional<store::Draft> draft_;
  std::FILE* stream_ = nullptr;
};

/// The path's extension in lower case, such as ".png".
std::string extension(const std::string& path);

}  // namespace tegula::tools

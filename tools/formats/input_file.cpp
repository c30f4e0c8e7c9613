#include "tools/formats/input_file.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

namespace tegula::tools {
namespace {

constexpr std::size_t head_bytes = 16;
constexpr std::size_t step_bytes = std::size_t{1} << 20;

}  // namespace

InputFile::InputFile(const std::string& path)
    : name_(path == "-" ? "standard input" : path),
      stream_(path == "-" ? fdopen(dup(STDIN_FILENO), "rb") : std::fopen(path.c_str(), "rb"), &std::fclose),
      head_(head_bytes, '\0') {
  if (!stream_) refuse("cannot be opened: {}", std::strerror(errno));
  head_.resize(fill(head_.data(), head_.size()));
}

Bytes InputFile::read_up_to(std::size_t most) {
  const std::string_view unread = head().substr(head_consumed_, most);
  head_consumed_ += unread.size();
  Bytes bytes(unread.begin(), unread.end());
  while (bytes.size() < most && !std::feof(stream_.get())) {
    const std::size_t held = bytes.size();
    const std::size_t step = std::min(most - held, step_bytes);
    bytes.resize(held + step);
    bytes.resize(held + fill(&bytes[held], step));
  }
  return bytes;
}

Bytes InputFile::read(std::size_t count, std::string_view what) {
  Bytes bytes = read_up_to(count);
  if (bytes.size() < count) refuse("is cut short: {} takes {} bytes, and {} are left", what, count, bytes.size());
  return bytes;
}

std::size_t InputFile::fill(void* buffer, std::size_t count) {
  const std::size_t got = std::fread(buffer, 1, count, stream_.get());
  if (std::ferror(stream_.get())) refuse("cannot be read: {}", std::strerror(errno));
  return got;
}

std::uint64_t from_little_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (std::size_t i = bytes.size(); i-- > 0;) value = value << 8 | static_cast<std::uint8_t>(bytes[i]);
  return value;
}

}  // namespace tegula::tools

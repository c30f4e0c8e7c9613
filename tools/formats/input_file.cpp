#include "tools/formats/input_file.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "dsl/support/utf8.h"
#include "tools/formats/memory.h"

namespace tegula::tools {
namespace {

constexpr std::size_t head_bytes = 16;
constexpr std::size_t step_bytes = std::size_t{1} << 20;
constexpr const char* cut_short = "is cut short: {} takes {} bytes, and {} are left";

}  // namespace

InputFile::InputFile(const std::string& path)
    : name_(path == "-" ? "standard input" : path),
      stream_(path == "-" ? fdopen(dup(STDIN_FILENO), "rb") : std::fopen(path.c_str(), "rb"), &std::fclose),
      head_(head_bytes, '\0') {
  if (!stream_) refuse("cannot be opened: {}", std::strerror(errno));
  // Standard input may start within a file, and the files of /proc give no size.
  const long start = std::ftell(stream_.get());
  struct stat status {};
  if (fstat(fileno(stream_.get()), &status) == 0 && S_ISREG(status.st_mode) && status.st_size > start) {
    size_ = status.st_size - start;
  }
  head_.resize(fill(head_.data(), head_.size()));
}

std::optional<std::uint64_t> InputFile::left() const {
  return size_ ? std::optional(*size_ - std::min(*size_, position_)) : std::nullopt;
}

Bytes InputFile::read_up_to(std::size_t most) {
  const std::string_view unread = head().substr(std::min<std::size_t>(position_, head_.size()), most);
  Bytes bytes;
  bytes.reserve(std::min<std::size_t>(most, left().value_or(0)));
  bytes.assign(unread.begin(), unread.end());
  while (bytes.size() < most && !std::feof(stream_.get())) {
    const std::size_t held = bytes.size();
    const std::size_t step = std::min(most - held, step_bytes);
    bytes.resize(held + step);
    bytes.resize(held + fill(&bytes[held], step));
  }
  position_ += bytes.size();
  return bytes;
}

Bytes InputFile::read(std::size_t count, std::string_view what) {
  expect(0, count, what);
  if (const auto shortage = memory_shortage(count)) refuse("{} takes {}", what, *shortage);
  Bytes bytes = read_up_to(count);
  if (bytes.size() < count) refuse(cut_short, what, count, bytes.size());
  return bytes;
}

void InputFile::expect(std::uint64_t skipped, std::uint64_t count, std::string_view what) const {
  if (!left()) return;
  const std::uint64_t there = *left() - std::min(*left(), skipped);
  if (count > there) refuse(cut_short, what, count, there);
}

std::size_t InputFile::fill(void* buffer, std::size_t count) {
  const std::size_t got = std::fread(buffer, 1, count, stream_.get());
  if (std::ferror(stream_.get())) refuse("cannot be read: {}", std::strerror(errno));
  return got;
}

std::string shortened(std::string_view text) {
  constexpr std::size_t longest = 400;
  return sformat("{}{}", whole_characters(text, longest), text.size() > longest ? "..." : "");
}

std::uint64_t from_little_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (std::size_t i = bytes.size(); i-- > 0;) value = value << 8 | static_cast<std::uint8_t>(bytes[i]);
  return value;
}

}  // namespace tegula::tools

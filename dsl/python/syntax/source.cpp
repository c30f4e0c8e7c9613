#include "dsl/python/syntax/source.h"

#include <algorithm>

#include "dsl/python/syntax/unicode.h"
#include "dsl/support/format.h"
#include "dsl/support/limits.h"

namespace tegula::python {
namespace {

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

std::string with_plain_newlines(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size() + 1);
  for (std::size_t end = 0; (end = bytes.find('\r')) != std::string_view::npos;) {
    (text += bytes.substr(0, end)) += '\n';
    bytes.remove_prefix(end + (bytes.substr(end).starts_with("\r\n") ? 2 : 1));
  }
  text += bytes;
  if (!text.ends_with('\n')) text += '\n';
  return text;
}

std::string decode(const std::string& path, std::string_view bytes) {
  if (bytes.size() > limits::source_bytes)
    fail("{}: a Python file may have at most {} MiB", path, limits::source_bytes >> 20);
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    fail("{}:1: the file is in UTF-16, which Python does not read; save it as UTF-8", path);
  }
  const bool marked = bytes.starts_with(byte_order_mark);
  std::string text = with_plain_newlines(bytes.substr(marked ? byte_order_mark.size() : 0));
  const std::string encoding = declared_encoding(text);
  if (encoding.empty()) return text;
  if (marked) fail("{}:1: the file declares the encoding '{}', but has UTF-8's byte-order mark", path, encoding);
  std::optional<std::string> converted = to_utf8(std::move(text), encoding);
  if (!converted || !converted->ends_with('\n')) {
    fail("{}:1: cannot read the file in '{}', the encoding that it declares; save it as UTF-8", path, encoding);
  }
  return std::move(*converted);
}

}  // namespace

Source::Source(std::string path, std::string_view bytes)
    : path_(std::move(path)), text_(decode(path_, bytes)), line_starts_{0} {
  for (std::uint32_t at = 0; at < text_.size();) {
    const auto byte = static_cast<unsigned char>(text_[at]);
    const unsigned size = byte < 0x80 ? 1 : first_character(text().substr(at)).size;
    if (byte == 0) fail("{}:{}: Python source cannot contain a NUL byte", path_, line_of(at));
    if (size == 0) {
      fail("{}:{}: byte {:#x} is not UTF-8; save the file as UTF-8, or declare its encoding in a `# coding:` line",
           path_, line_of(at), unsigned{byte});
    }
    at += size;
    if (byte == '\n' && at < text_.size()) line_starts_.push_back(at);
  }
}

int Source::line_of(std::uint32_t offset) const {
  return static_cast<int>(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin());
}

detail::Site Source::site(std::uint32_t begin, std::uint32_t end) const {
  const std::size_t number = line_of(begin);
  const std::size_t start = line_starts_[number - 1];
  const std::size_t next = number < line_starts_.size() ? line_starts_[number] : text_.size();
  const std::string_view line = text().substr(start, next - 1 - start);
  return {line, line.substr(std::min(begin - start, line.size()), std::max(begin, end) - begin), {}};
}

void Source::refuse(std::uint32_t begin, std::uint32_t end, std::string_view message) const {
  const detail::Site place = site(begin, end);
  throw Error(message_at({path_.c_str(), line_of(begin), &place}, message));
}

}  // namespace tegula::python

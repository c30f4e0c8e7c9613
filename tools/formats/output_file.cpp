#include "tools/formats/output_file.h"

#include <unistd.h>

#include <cctype>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

#include "dsl/support/format.h"

namespace tegula::tools {

namespace fs = std::filesystem;

OutputFile::OutputFile(std::string path) : name_(std::move(path)) {
  std::error_code error;
  const fs::file_status status = fs::status(name_, error);
  if (fs::is_directory(status)) refuse(std::strerror(EISDIR));
  if (fs::exists(status)) check(access(name_.c_str(), W_OK) == 0);
  if (fs::is_other(status)) return;

  const fs::path target = fs::weakly_canonical(fs::absolute(name_), error);
  if (error) refuse(error.message());
  check(access((target.parent_path() / ".").c_str(), W_OK) == 0);
  target_ = target;
}

OutputFile::~OutputFile() {
  if (stream_) std::fclose(stream_);
}

void OutputFile::write(std::string_view bytes) {
  if (!bytes.empty()) check(std::fwrite(bytes.data(), 1, bytes.size(), stream()) == bytes.size());
}

void OutputFile::write_little_endian(std::uint64_t value, std::size_t bytes) {
  std::string text;
  for (; text.size() < bytes; value >>= 8) text += static_cast<char>(value);
  write(text);
}

void OutputFile::commit() try {
  check(std::fflush(stream()) == 0);
  check(std::fclose(std::exchange(stream_, nullptr)) == 0);
  if (draft_) draft_->commit();
} catch (const std::system_error& error) {
  refuse(error.code().message());
}

void OutputFile::refuse(std::string_view cause) const { fail("{}: cannot be written: {}", name_, cause); }

std::FILE* OutputFile::stream() try {
  if (stream_) return stream_;
  stream_ = target_.empty() ? std::fopen(name_.c_str(), "wb")
                            : fdopen(dup(draft_.emplace(target_).file().descriptor()), "wb");
  check(stream_ != nullptr);
  return stream_;
} catch (const std::system_error& error) {
  refuse(error.code().message());
}

void OutputFile::check(bool succeeded) const {
  if (!succeeded) refuse(std::strerror(errno));
}

std::string extension(const std::string& path) {
  std::string text = fs::path(path).extension();
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

}  // namespace tegula::tools

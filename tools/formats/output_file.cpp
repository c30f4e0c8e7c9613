#include "tools/formats/output_file.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cctype>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <utility>

#include "dsl/support/format.h"

namespace tegula::tools {
namespace {

namespace fs = std::filesystem;

/// The permissions of the file that is being replaced, or those that a new file gets.
mode_t permissions_for(const std::string& path) {
  struct stat old {};
  if (stat(path.c_str(), &old) == 0) return old.st_mode & 0777;
  const mode_t mask = umask(0);
  umask(mask);
  return 0666 & ~mask;
}

}  // namespace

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
  if (!draft_.empty()) unlink(draft_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (!bytes.empty()) check(std::fwrite(bytes.data(), 1, bytes.size(), stream()) == bytes.size());
}

void OutputFile::write_little_endian(std::uint64_t value, std::size_t bytes) {
  std::string text;
  for (; text.size() < bytes; value >>= 8) text += static_cast<char>(value);
  write(text);
}

void OutputFile::commit() {
  check(std::fflush(stream()) == 0);
  check(std::fclose(std::exchange(stream_, nullptr)) == 0);
  if (!draft_.empty()) check(std::rename(draft_.c_str(), target_.c_str()) == 0);
  draft_.clear();
}

void OutputFile::refuse(std::string_view cause) const { fail("{}: cannot be written: {}", name_, cause); }

std::FILE* OutputFile::stream() {
  if (stream_) return stream_;
  if (target_.empty()) {
    stream_ = std::fopen(name_.c_str(), "wb");
  } else {
    std::string draft = fs::path(target_).replace_filename(".tegula-XXXXXX");
    const int descriptor = mkstemp(draft.data());
    check(descriptor >= 0);
    draft_ = std::move(draft);
    fchmod(descriptor, permissions_for(target_));  // some file systems have none, which is no reason to fail
    stream_ = fdopen(descriptor, "wb");
  }
  check(stream_ != nullptr);
  return stream_;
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

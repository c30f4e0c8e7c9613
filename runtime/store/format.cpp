// magic (8 bytes), version (4), the index's size (4), index, data, checksum of all that (8). Numbers are little-endian.
#include "runtime/store/format.h"

#include <llvm/Support/Endian.h>
#include <llvm/Support/xxhash.h>

#include "dsl/support/format.h"
#include "runtime/store/index.h"

namespace tegula::store {
namespace {

namespace endian = llvm::support::endian;

/// A transfer that takes the file for text changes the first byte or the last.
constexpr std::string_view magic = "\x89TEGULA\n";
constexpr std::uint32_t version = 1;
constexpr std::size_t version_at = 8, index_size_at = 12, checksum_bytes = 8;
constexpr std::size_t max_bytes = 1 << 30, max_index_bytes = 128 << 20;

std::uint64_t checksum(std::string_view bytes) { return llvm::xxHash64(llvm::StringRef(bytes)); }

std::size_t index_size(std::string_view header) { return endian::read32le(&header[index_size_at]); }

}  // namespace

std::string encode(const Archive& archive, std::string_view key) {
  std::string data;
  const std::string index = write_index(archive, key, data);
  std::string bytes(magic);
  bytes.resize(header_bytes);
  endian::write32le(&bytes[version_at], version);
  endian::write32le(&bytes[index_size_at], index.size());
  bytes.append(index).append(data);
  char sum[checksum_bytes];
  endian::write64le(sum, checksum(bytes));
  bytes.append(sum, checksum_bytes);
  return bytes;
}

Archive decode(std::string_view bytes, std::string_view key) {
  check_header(bytes, bytes.size());
  const std::string_view summed = bytes.substr(0, bytes.size() - checksum_bytes);
  if (checksum(summed) != endian::read64le(&bytes[summed.size()])) {
    fail("it is damaged: its checksum does not match, so it was cut short or altered");
  }
  const std::string_view body = summed.substr(header_bytes);
  return read_index(body.substr(0, index_size(bytes)), key, body.substr(index_size(bytes)));
}

void check_header(std::string_view header, std::size_t size) {
  if (header.empty()) fail("it is empty");
  if (!magic.starts_with(header.substr(0, magic.size()))) fail("it is not a Tegula bundle, or its start is damaged");
  if (header.size() < header_bytes) fail("it is damaged: it is cut short");
  const std::uint32_t found = endian::read32le(&header[version_at]);
  if (found == 0) fail("it is damaged: there is no format version 0");
  if (found > version) {
    fail("it is in format version {}, and this release reads up to {}: it needs a newer Tegula", found, version);
  }
  if (size < header_bytes + index_size(header) + checksum_bytes) fail("it is damaged: it is cut short");
  if (size > max_bytes) fail("it has {} bytes, and the limit is {} MiB", size, max_bytes >> 20);
  if (index_size(header) > max_index_bytes) fail("its index is over the limit of {} MiB", max_index_bytes >> 20);
}

bool holds_only_tunings(std::string_view header, std::size_t size) {
  return header.size() >= header_bytes && header.starts_with(magic) &&
         size == header_bytes + index_size(header) + checksum_bytes;
}

}  // namespace tegula::store

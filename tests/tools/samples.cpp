#include "tests/tools/samples.h"

#include <zlib.h>

#include <algorithm>

#include "dsl/support/format.h"

namespace tegula::tools {
namespace {

std::string little_endian(std::uint64_t value, int bytes) { return raw<std::uint64_t>({value}).substr(0, bytes); }

std::string big_endian(std::uint64_t value) {
  const std::string bytes = little_endian(value, 4);
  return {bytes.rbegin(), bytes.rend()};
}

/// A row of a PNG: no filter, then the samples with their high bits first.
std::string scanline(const std::vector<int>& samples, int bits) {
  std::string line(1 + (samples.size() * bits + 7) / 8, '\0');
  std::size_t at = 8;
  for (const int sample : samples) {
    for (int bit = bits - 1; bit >= 0; --bit, ++at) {
      line[at / 8] = static_cast<char>(line[at / 8] | (sample >> bit & 1) << (7 - at % 8));
    }
  }
  return line;
}

std::string scanlines(const PngHeader& header, const std::vector<int>& samples) {
  constexpr std::string_view adam7[] = {"16462646", "77777777", "56565656", "77777777",
                                        "36463646", "77777777", "56565656", "77777777"};
  constexpr std::size_t channels_of_type[] = {1, 0, 3, 1, 2, 0, 4};
  const std::size_t channels = channels_of_type[static_cast<int>(header.type)];
  const std::size_t rows = samples.size() / channels / header.width;

  std::string lines;
  for (const char pass : std::string_view("1234567")) {
    for (std::size_t y = 0; y < rows; ++y) {
      std::vector<int> row;
      for (std::size_t x = 0; x < header.width; ++x) {
        if (pass != (header.interlaced ? adam7[y % 8][x % 8] : '1')) continue;
        std::copy_n(&samples[(y * header.width + x) * channels], channels, std::back_inserter(row));
      }
      if (!row.empty()) lines += scanline(row, header.bits);
    }
  }
  return lines;
}

std::string deflated(std::string_view bytes) {
  uLongf size = compressBound(bytes.size());
  std::string packed(size, '\0');
  compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  return packed.substr(0, size);
}

}  // namespace

std::string npy_with_header(std::string_view header, std::string_view data, int version) {
  return sformat("\x93NUMPY{}{}{}{}", little_endian(version, 2), little_endian(header.size(), version == 1 ? 2 : 4),
                 header, data);
}

std::string npy(std::string_view descr, std::string_view shape, std::string_view data) {
  const std::string header = sformat("{{'descr': '{}', 'fortran_order': False, 'shape': {}, }}", descr, shape);
  return npy_with_header(sformat("{:117}\n", header), data);
}

std::string safetensors(std::string_view header, std::string_view data) {
  return little_endian(header.size(), 8).append(header).append(data);
}

std::string png_chunk(std::string_view type, std::string_view data) {
  const std::string body = std::string(type).append(data);
  return big_endian(data.size()) + body +
         big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

std::string png(const PngHeader& header, const std::vector<int>& samples, std::string_view chunks) {
  const std::string fields = big_endian(header.width) + big_endian(header.height) + static_cast<char>(header.bits) +
                             static_cast<char>(header.type) + '\0' + '\0' + static_cast<char>(header.interlaced);
  return "\x89PNG\r\n\x1A\n" + png_chunk("IHDR", fields).append(chunks) +
         png_chunk("IDAT", deflated(scanlines(header, samples))) + png_chunk("IEND", "");
}

}  // namespace tegula::tools

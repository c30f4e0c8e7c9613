// The bytes of files, put together from each format's specification without the code under test or libpng.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tegula::tools {

/// The elements as they lie in memory.
template <class T>
std::string raw(const std::vector<T>& elements) {
  return {reinterpret_cast<const char*>(elements.data()), elements.size() * sizeof(T)};
}

std::string npy_with_header(std::string_view header, std::string_view data = {}, int version = 1);
/// A file in C order, padded as NumPy pads it.
std::string npy(std::string_view descr, std::string_view shape, std::string_view data = {});

std::string safetensors(std::string_view header, std::string_view data = {});

enum class ColourType { grey = 0, rgb = 2, palette = 3, grey_alpha = 4, rgba = 6 };

struct PngHeader {
  std::uint32_t width;
  std::uint32_t height;
  int bits = 8;
  ColourType type = ColourType::grey;
  bool interlaced = false;
};

std::string png_chunk(std::string_view type, std::string_view data);
/// A file with these chunks between its header and its pixels. The samples may be fewer than the header claims.
std::string png(const PngHeader& header, const std::vector<int>& samples, std::string_view chunks = {});

}  // namespace tegula::tools

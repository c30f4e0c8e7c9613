#include "tools/formats/png.h"

#include <png.h>

#include <algorithm>
#include <csetjmp>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <exception>

#include "tools/formats/memory.h"

namespace tegula::tools {
namespace {

constexpr std::string_view signature = "\x89PNG";
constexpr std::size_t best_deflate_ratio = 1032;
/// A picture of one colour takes an 8000th of a byte a pixel, so a file's size bounds little.
constexpr std::int64_t max_pixels = 1 << 30, max_side = 1 << 24;

/// libpng's state for one picture.
class Codec {
 public:
  enum class Direction { read, write };

  explicit Codec(Direction direction) : direction_(direction) {
    const auto create = direction == Direction::read ? png_create_read_struct : png_create_write_struct;
    png = create(PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, const char*) {});
    info = png_create_info_struct(png);
    if (!info) {
      destroy();
      throw std::bad_alloc();
    }
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  }
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  ~Codec() { destroy(); }

  /// Runs calls of libpng, which reports an error by longjmp. So `calls` must not own anything that has a destructor.
  template <class Calls>
  bool attempt(const Calls& calls) {
    if (setjmp(png_jmpbuf(png)) == 0) {
      calls();
      return true;
    }
    if (thrown_) std::rethrow_exception(thrown_);
    if (std::strstr(error, " memory")) throw std::bad_alloc();  // libpng's and zlib's words differ
    return false;
  }

  /// Runs what libpng has called for. An exception must not pass through C, so `attempt` throws it instead.
  template <class Callback>
  static void call_back(png_structp png, const Callback& callback) {
    std::exception_ptr& thrown = static_cast<Codec*>(png_get_error_ptr(png))->thrown_;
    try {
      return callback();
    } catch (...) {
      thrown = std::current_exception();
    }
    png_longjmp(png, 1);
  }

  png_structp png = nullptr;
  png_infop info = nullptr;
  char error[256] = "";

 private:
  [[noreturn]] static void on_error(png_structp png, const char* message) {
    std::snprintf(static_cast<Codec*>(png_get_error_ptr(png))->error, sizeof error, "%s", message);
    png_longjmp(png, 1);
  }

  void destroy() {
    if (direction_ == Direction::read) png_destroy_read_struct(&png, &info, nullptr);
    if (direction_ == Direction::write) png_destroy_write_struct(&png, &info);
  }

  Direction direction_;
  std::exception_ptr thrown_;
};

void take_bytes(png_structp png, png_bytep buffer, std::size_t count) {
  Codec::call_back(png, [&] {
    auto& file = *static_cast<InputFile*>(png_get_io_ptr(png));
    const Bytes bytes = file.read_up_to(count);
    if (bytes.size() < count) file.refuse("is a damaged PNG: it is cut short");
    std::ranges::copy(bytes, buffer);
  });
}

void give_bytes(png_structp png, png_bytep bytes, std::size_t count) {
  Codec::call_back(png, [&] { static_cast<OutputFile*>(png_get_io_ptr(png))->write(as_text({bytes, count})); });
}

void read_palette(const Codec& codec, Picture& picture) {
  png_colorp colours = nullptr;
  int count = 0;
  png_get_PLTE(codec.png, codec.info, &colours, &count);
  picture.palette.resize(PNG_MAX_PALETTE_LENGTH);
  for (int i = 0; i < count; ++i) picture.palette[i] = {colours[i].red, colours[i].green, colours[i].blue};
}

void read_samples(const Codec& codec, HostTensor& samples) {
  if (png_get_color_type(codec.png, codec.info) == PNG_COLOR_TYPE_GRAY) png_set_expand_gray_1_2_4_to_8(codec.png);
  png_set_packing(codec.png);
  png_set_swap(codec.png);
  const int passes = png_set_interlace_handling(codec.png);
  png_read_update_info(codec.png, codec.info);

  // Memory is touched only for the rows that are really there.
  const std::size_t row_bytes = png_get_rowbytes(codec.png, codec.info);
  for (int pass = 0; pass < passes; ++pass) {
    for (std::int64_t y = 0; y < samples.shape[0]; ++y) {
      if (pass == 0) samples.bytes.resize((y + 1) * row_bytes);
      png_read_row(codec.png, &samples.bytes[y * row_bytes], nullptr);
    }
  }
  png_read_end(codec.png, nullptr);
}

}  // namespace

bool is_png(const InputFile& file) { return file.head().starts_with(signature); }

Picture read_png(InputFile& file, const Preview& preview) {
  const std::optional<std::uint64_t> file_bytes = file.left();
  Codec codec(Codec::Direction::read);
  const auto decode = [&](const auto& calls) {
    if (!codec.attempt(calls)) file.refuse("is a damaged PNG: {}", codec.error);
  };
  decode([&] {
    png_set_read_fn(codec.png, &file, take_bytes);
    png_set_keep_unknown_chunks(codec.png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // skips text, gamma and the like
    png_read_info(codec.png, codec.info);
  });

  const std::int64_t height = png_get_image_height(codec.png, codec.info);
  const std::int64_t width = png_get_image_width(codec.png, codec.info);
  if (file_bytes && png_get_rowbytes(codec.png, codec.info) > *file_bytes * best_deflate_ratio / height) {
    file.refuse("is a damaged PNG: {} bytes cannot hold the {} x {} pixels that it claims", *file_bytes, width, height);
  }
  if (width * height > max_pixels || std::max(width, height) > max_side) {
    file.refuse("claims {} x {} pixels, and the limit for a PNG is 2^30 in all and 2^24 a side", width, height);
  }

  const DType dtype = png_get_bit_depth(codec.png, codec.info) == 16 ? uint16 : uint8;
  Picture picture{{dtype, {height, width, png_get_channels(codec.png, codec.info)}, {}}};
  if (preview) preview(dtype, picture.samples.shape);
  const std::size_t sample_bytes = checked_bytes(file, dtype, picture.samples.shape);
  if (const auto shortage = memory_shortage(sample_bytes)) file.refuse("its pixels take {}", *shortage);
  picture.samples.bytes.reserve(sample_bytes);
  if (png_get_color_type(codec.png, codec.info) == PNG_COLOR_TYPE_PALETTE) read_palette(codec, picture);
  decode([&] { read_samples(codec, picture.samples); });
  return picture;
}

void write_png(OutputFile& file, const HostTensor& rgb) {
  const std::int64_t height = rgb.shape[0];
  const std::int64_t width = rgb.shape[1];
  if (rgb.bytes.empty()) file.refuse("a PNG needs at least one pixel");

  Codec codec(Codec::Direction::write);
  const bool succeeded = codec.attempt([&] {
    png_set_write_fn(codec.png, &file, give_bytes, [](png_structp) {});
    png_set_IHDR(codec.png, codec.info, width, height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(codec.png, codec.info);
    for (std::int64_t y = 0; y < height; ++y) png_write_row(codec.png, &rgb.bytes[y * width * 3]);
    png_write_end(codec.png, nullptr);
  });
  if (!succeeded) file.refuse(codec.error);
}

}  // namespace tegula::tools

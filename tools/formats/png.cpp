#include "tools/formats/png.h"

#include <png.h>

#include <csetjmp>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <span>

namespace tegula::tools {
namespace {

constexpr std::string_view signature = "\x89PNG";
constexpr std::size_t best_deflate_ratio = 1032;

/// libpng's state for one picture.
class Codec {
 public:
  enum class Direction { read, write };

  explicit Codec(Direction direction) : direction_(direction) {
    const auto create = direction == Direction::read ? png_create_read_struct : png_create_write_struct;
    png = create(PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, const char*) {});
    info = png_create_info_struct(png);
    ensure(info != nullptr, "libpng did not start");
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  }
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  ~Codec() {
    if (direction_ == Direction::read) png_destroy_read_struct(&png, &info, nullptr);
    if (direction_ == Direction::write) png_destroy_write_struct(&png, &info);
  }

  /// Runs calls of libpng, which reports an error by longjmp. So `calls` must not own anything that has a destructor.
  template <class Calls>
  bool attempt(const Calls& calls) {
    if (setjmp(png_jmpbuf(png))) return false;
    calls();
    return true;
  }

  png_structp png = nullptr;
  png_infop info = nullptr;
  char error[256] = "";

 private:
  [[noreturn]] static void on_error(png_structp png, const char* message) {
    std::snprintf(static_cast<Codec*>(png_get_error_ptr(png))->error, sizeof error, "%s", message);
    png_longjmp(png, 1);
  }

  Direction direction_;
};

void take_bytes(png_structp png, png_bytep buffer, std::size_t count) {
  auto& rest = *static_cast<std::span<const std::uint8_t>*>(png_get_io_ptr(png));
  if (count > rest.size()) png_error(png, "it is cut short");
  std::memcpy(buffer, rest.data(), count);
  rest = rest.subspan(count);
}

void give_bytes(png_structp png, png_bytep bytes, std::size_t count) {
  static_cast<std::string*>(png_get_io_ptr(png))->append(as_text({bytes, count}));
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

  // The buffer grows with the rows that are really there.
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

Picture read_png(InputFile& file) {
  const Bytes bytes = file.read_up_to(SIZE_MAX);
  std::span<const std::uint8_t> rest = bytes;
  Codec codec(Codec::Direction::read);
  const auto decode = [&](const auto& calls) {
    if (!codec.attempt(calls)) file.refuse("is a damaged PNG: {}", codec.error);
  };
  decode([&] {
    png_set_read_fn(codec.png, &rest, take_bytes);
    png_set_keep_unknown_chunks(codec.png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // skips text, gamma and the like
    png_read_info(codec.png, codec.info);
  });

  const std::int64_t height = png_get_image_height(codec.png, codec.info);
  const std::int64_t width = png_get_image_width(codec.png, codec.info);
  if (png_get_rowbytes(codec.png, codec.info) > bytes.size() * best_deflate_ratio / height) {
    file.refuse("is a damaged PNG: {} bytes cannot hold the {} x {} pixels that it claims", bytes.size(), width,
                height);
  }

  const DType dtype = png_get_bit_depth(codec.png, codec.info) == 16 ? uint16 : uint8;
  Picture picture{{dtype, {height, width, png_get_channels(codec.png, codec.info)}, {}}};
  if (png_get_color_type(codec.png, codec.info) == PNG_COLOR_TYPE_PALETTE) read_palette(codec, picture);
  decode([&] { read_samples(codec, picture.samples); });
  return picture;
}

void write_png(OutputFile& file, const HostTensor& rgb) {
  const std::int64_t height = rgb.shape[0];
  const std::int64_t width = rgb.shape[1];
  if (rgb.bytes.empty()) file.refuse("a PNG needs at least one pixel");

  std::string encoded;
  Codec codec(Codec::Direction::write);
  const bool succeeded = codec.attempt([&] {
    png_set_write_fn(codec.png, &encoded, give_bytes, [](png_structp) {});
    png_set_IHDR(codec.png, codec.info, width, height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(codec.png, codec.info);
    for (std::int64_t y = 0; y < height; ++y) png_write_row(codec.png, &rgb.bytes[y * width * 3]);
    png_write_end(codec.png, nullptr);
  });
  if (!succeeded) file.refuse(codec.error);
  file.write(encoded);
}

}  // namespace tegula::tools

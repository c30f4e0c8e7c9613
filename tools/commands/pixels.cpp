#include "tools/commands/pixels.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

namespace tegula::tools {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64, "a threshold must hold any 64-bit integer");

/// A picture's samples by pixel and channel, whatever their depth.
class Samples {
 public:
  explicit Samples(const Picture& picture) : tensor_(picture.samples) {}

  std::int64_t pixels() const { return tensor_.shape[0] * tensor_.shape[1]; }
  std::int64_t channels() const { return tensor_.shape[2]; }
  bool has_colour() const { return channels() >= 3; }
  bool has_alpha() const { return channels() % 2 == 0; }

  std::uint64_t at(std::int64_t pixel, std::int64_t channel) const {
    const std::int64_t index = pixel * channels() + channel;
    return tensor_.dtype == uint8 ? tensor_.bytes[index] : tensor_.as<std::uint16_t>()[index];
  }

  /// [height, width] of `value(pixel)`.
  template <class T, class Value>
  HostTensor map(const Value& value) const {
    HostTensor result = HostTensor::zeros(dtype_of<T>, {tensor_.shape[0], tensor_.shape[1]});
    std::int64_t pixel = 0;
    for (T& element : result.as<T>()) element = static_cast<T>(value(pixel++));
    return result;
  }

 private:
  const HostTensor& tensor_;
};

/// The sum is a whole number, so R = G = B = v gives exactly v.
double bt601_grey(std::uint64_t red, std::uint64_t green, std::uint64_t blue) {
  return static_cast<double>(299 * red + 587 * green + 114 * blue) / 1000;
}

template <class T>
void mark_above(const HostTensor& tensor, long double threshold, HostTensor& marks) {
  if (tensor.dtype != dtype_of<T>) return;
  // An fp8 would move the threshold too far, and would saturate it.
  if constexpr (!std::integral<T> && !dtype_of<T>.is_fp8()) threshold = static_cast<T>(static_cast<double>(threshold));
  std::ranges::transform(tensor.as<T>(), marks.bytes.begin(), [threshold](T element) { return element > threshold; });
}

/// Tries each type in turn. One of them is the tensor's.
template <class... T>
HostTensor above_as_one_of(const HostTensor& tensor, long double threshold) {
  HostTensor marks = HostTensor::zeros(int1, tensor.shape);
  (mark_above<T>(tensor, threshold, marks), ...);
  return marks;
}

/// Bright colours whose hues lie the golden angle apart, so that neighbours in the table differ.
std::array<std::array<std::uint8_t, 3>, 256> bright_colours() {
  using std::numbers::pi;
  std::array<std::array<std::uint8_t, 3>, 256> colours{};
  double hue = 0;
  for (auto& colour : colours) {
    for (int i = 0; i < 3; ++i) colour[i] = static_cast<std::uint8_t>(160 + 95 * std::cos(hue - 2 * pi * i / 3));
    hue += 2 * pi / (std::numbers::phi * std::numbers::phi);
  }
  return colours;
}

}  // namespace

HostTensor pixel_values(const Picture& picture) {
  const Samples samples(picture);
  const int bits = picture.samples.dtype.primitive_bitwidth();
  if (!samples.has_colour()) {
    const auto first = [&](std::int64_t pixel) { return samples.at(pixel, 0); };
    return bits == 8 ? samples.map<std::uint8_t>(first) : samples.map<std::uint16_t>(first);
  }
  const auto packed = [&](std::int64_t pixel) {
    return (samples.at(pixel, 0) << bits | samples.at(pixel, 1)) << bits | samples.at(pixel, 2);
  };
  return bits == 8 ? samples.map<std::int32_t>(packed) : samples.map<std::int64_t>(packed);
}

HostTensor above(const Picture& picture, long double threshold) {
  const Samples samples(picture);
  const auto grey = [&](std::int64_t pixel) {
    const std::uint64_t first = samples.at(pixel, 0);
    if (samples.has_colour()) return bt601_grey(first, samples.at(pixel, 1), samples.at(pixel, 2));
    if (picture.palette.empty()) return static_cast<double>(first);
    const auto [red, green, blue] = picture.palette[first];
    return bt601_grey(red, green, blue);
  };
  return samples.map<bool>([&](std::int64_t pixel) { return grey(pixel) > static_cast<double>(threshold); });
}

HostTensor above(const HostTensor& tensor, long double threshold) {
  return above_as_one_of<bool, std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t, std::uint16_t,
                         std::uint32_t, std::uint64_t, Float8E4, Float8E5, Float16, BFloat16, float, double>(tensor,
                                                                                                             threshold);
}

bool alpha_varies(const Picture& picture) {
  const Samples samples(picture);
  if (!samples.has_alpha()) return false;
  const std::int64_t alpha = samples.channels() - 1;
  for (std::int64_t pixel = 1; pixel < samples.pixels(); ++pixel) {
    if (samples.at(pixel, alpha) != samples.at(0, alpha)) return true;
  }
  return false;
}

HostTensor coloured(const HostTensor& labels) {
  const std::span<const std::uint32_t> all = labels.as<std::uint32_t>();
  const std::int64_t width = labels.shape.back();
  HostTensor rgb = HostTensor::zeros(uint8, {all.empty() ? 0 : std::ssize(all) / width, width, 3});
  const auto colours = bright_colours();
  for (std::size_t pixel = 0; pixel < all.size(); ++pixel) {
    const std::uint32_t hash = all[pixel] * 0x9E3779B1U;
    if (all[pixel] != 0) std::ranges::copy(colours[hash >> 24], &rgb.bytes[3 * pixel]);
  }
  return rgb;
}

}  // namespace tegula::tools

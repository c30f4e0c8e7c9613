#include <tegula/kernels.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "tools/commands/commands.h"
#include "tools/commands/pixels.h"
#include "tools/formats/memory.h"
#include "tools/formats/npy.h"
#include "tools/formats/png.h"
#include "tools/formats/safetensors.h"

namespace tegula::tools {
namespace {

using namespace std::string_view_literals;

struct Components {
  HostTensor labels;
  HostTensor sizes;
};

[[noreturn]] void refuse_format(const InputFile& file) {
  constexpr std::pair<std::string_view, std::string_view> others[] = {
      {"\xFF\xD8\xFF", "a JPEG"}, {"GIF8", "a GIF"},       {"II*\0"sv, "a TIFF"},
      {"MM\0*"sv, "a TIFF"},      {"\x1F\x8B", "gzipped"}, {"PK\3\4", "a ZIP archive (as .npz and .pt files are)"}};
  if (file.head().empty()) file.refuse("is empty");
  for (const auto& [signature, name] : others) {
    if (file.head().starts_with(signature)) file.refuse("is {}, not a PNG, .npy or safetensors file", name);
  }
  file.refuse("is not a PNG, .npy or safetensors file");
}

/// Refuses a job that is too large before the pixels are read. Each takes `width` bytes, and 8 for its results.
void check_size(const InputFile& file, std::int64_t pixels, std::int64_t width) {
  if (pixels > INT32_MAX) file.refuse("has {} pixels, and labelling takes fewer than 2^31", pixels);
  const auto shortage = memory_shortage(pixels * (width + 8));
  if (shortage) file.refuse("has {} pixels, whose labelling takes {}", pixels, *shortage);
}

HostTensor read_picture(InputFile& file, std::optional<long double> threshold) {
  const Picture picture = read_png(file, [&](DType, const Shape& shape) { check_size(file, shape[0] * shape[1], 1); });
  if (alpha_varies(picture)) tell("the picture's alpha channel is ignored");
  return threshold ? above(picture, *threshold) : pixel_values(picture);
}

HostTensor read_array(InputFile& file, std::optional<long double> threshold) {
  if (!is_npy(file) && !is_safetensors(file)) refuse_format(file);
  const auto check = [&](DType dtype, const Shape& shape) {
    if (shape.size() != 2 && shape.size() != 3 && (shape.size() != 4 || shape[1] != 1)) {
      file.refuse("has the shape {}, and labelling takes [H, W], [B, H, W] or [B, 1, H, W]", spell(shape));
    }
    if (dtype.is_floating() && !threshold) {
      file.refuse("holds {} values, so give --threshold to say which are foreground", dtype);
    }
    check_size(file, View(nullptr, dtype, shape, Device::cpu()).size(), threshold ? 1 : dtype.itemsize());
  };
  HostTensor tensor = is_npy(file) ? read_npy(file, check) : read_only_tensor(file, check);

  const Shape& shape = tensor.shape;
  if (shape.size() == 3 && (shape[2] == 3 || shape[2] == 4)) {
    tell(sformat("the shape {} is taken as a batch [B, H, W], not as one colour image", spell(shape)));
  }
  if (threshold) return above(tensor, *threshold);
  return tensor;
}

/// The CPU works on a host tensor itself, and a GPU on an array of its own.
Array place_for(const HostTensor& host, Device device) {
  return device.is_cpu() ? Array::adopt(host.view(), nullptr) : Array(host.dtype, host.shape, device);
}

Components find_components(const HostTensor& host_images, const LabelOptions& options, Job& job) {
  Components results{HostTensor::zeros(int32, host_images.shape), HostTensor::zeros(int32, host_images.shape)};
  const Array images = place_for(host_images, job.device());
  const Array labels = place_for(results.labels, job.device());
  const Array sizes = place_for(results.sizes, job.device());
  images.copy_from(host_images.view());
  const bool fills = options.hole_area > 0, removes = options.speck_area > 0;
  // Not in place, since a job may be run twice, and removing a speck can leave a new hole.
  const Array cleaned = fills || removes ? Array(images.dtype(), host_images.shape, job.device()) : images;
  const Array workspace = job.workspace(std::max({fills ? kernels::fill_holes_workspace_bytes(images) : 0,
                                                  removes ? kernels::remove_specks_workspace_bytes(images) : 0,
                                                  kernels::connected_components_workspace_bytes(images)}));
  job.run([&] {
    const kernels::Options common{.workspace = workspace};
    if (fills) kernels::fill_holes(images, cleaned, options.hole_area, common);
    if (removes) kernels::remove_specks(fills ? cleaned : images, cleaned, options.speck_area, common);
    kernels::connected_components(cleaned, labels, sizes, common);
  });
  results.labels.view().copy_from(labels);
  results.sizes.view().copy_from(sizes);
  return results;
}

std::string summary(const Components& components) {
  // A label is 1 + the index of its component's first pixel, so each component has one pixel that names itself.
  const auto labels = components.labels.as<std::int32_t>();
  std::vector<std::int32_t> sizes;
  for (std::int64_t pixel = 0; pixel < std::ssize(labels); ++pixel) {
    if (labels[pixel] == pixel + 1) sizes.push_back(components.sizes.as<std::int32_t>()[pixel]);
  }
  if (sizes.empty()) return "0 components\n";
  std::ranges::sort(sizes);
  return sformat("{} components\nsizes in pixels: smallest {}, median {}, largest {}\n", sizes.size(), sizes.front(),
                 sizes[(sizes.size() - 1) / 2], sizes.back());
}

void write(OutputFile& out, std::string_view format, Components components) {
  if (format == ".png") {
    write_png(out, coloured(components.labels));
  } else if (format == ".npy") {
    write_npy(out, components.labels);
  } else {
    Safetensors contents;
    contents.tensors["labels"] = std::move(components.labels);
    contents.tensors["sizes"] = std::move(components.sizes);
    write_safetensors(out, contents);
  }
}

}  // namespace

void label(const LabelOptions& options) {
  InputFile file(options.file);
  std::optional<OutputFile> out;
  if (!options.out.empty()) out.emplace(options.out);

  const HostTensor images = is_png(file) ? read_picture(file, options.threshold) : read_array(file, options.threshold);

  Job job(options.job);
  Components components = find_components(images, options, job);
  const std::string text = summary(components);
  if (out) write(*out, extension(options.out), std::move(components));
  print(text);
  if (out) out->commit();
  job.report_time();
}

}  // namespace tegula::tools

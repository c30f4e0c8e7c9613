// Cleans masks by the sizes of their components. Specks are the small components of a mask, and holes are those of its
// zeros.
//
// In place, only the pixels that change are written. A hole's value is read from a pixel that is not zero, which
// therefore stays as it is.
#include <tegula/tegula.h>

#include "checks.h"
#include "workspace.h"

namespace tegula::kernels {
namespace {

namespace tl = language;
using namespace literals;

constexpr int block = 1024;

Tensor own_pixels() { return tl::program_id(0) * block + tl::arange(0, block); }

Tensor is_small(const Tensor& size, const Tensor& max_area) { return size != 0 && size <= max_area; }

/// Gives the `changed` pixels `value`. Without `out` that is done in place, and with it the others are copied.
void replace(const Tensor& masks, const Tensor& out, const Tensor& pixels, const Tensor& changed, const Tensor& value) {
  const auto index = own_pixels();
  if (out == tl::none) {
    tl::store(masks + index, value, changed);
  } else {
    tl::store(out + index, tl::where(changed, value, tl::load(masks + index, index < pixels)), index < pixels);
  }
}

TL_KERNEL(copy_masks, Tensor masks, Tensor out, Tensor pixels) {
  const auto index = own_pixels();
  tl::store(out + index, tl::load(masks + index, index < pixels), index < pixels);
}

TL_KERNEL(clear_specks, Tensor masks, Tensor out, Tensor sizes, Tensor pixels, Tensor max_area) {
  const auto index = own_pixels();
  const auto size = tl::load(sizes + index, index < pixels, 0);
  replace(masks, out, pixels, is_small(size, max_area), tl::zeros({block}, masks.dtype().element_ty()));
}

TL_KERNEL(mark_zeros, Tensor masks, Tensor zeros, Tensor pixels) {
  const auto index = own_pixels();
  tl::store(zeros + index, tl::load(masks + index, index < pixels) == 0, index < pixels);
}

/// A program for each image. If a hole starts at its corner, that hole's value is the first that is not zero. Every
/// pixel before that one is in the hole, so the search is no longer than the hole is large.
TL_KERNEL(find_corner_values, Tensor masks, Tensor sizes, Tensor corner_values, Tensor image_pixels, Tensor max_area) {
  const auto image = tl::program_id(0);
  const auto corner = image * image_pixels;
  TL_IF (!is_small(tl::load(sizes + corner), max_area)) {
    tl::return_();
  }
  for (auto step : tl::range((image_pixels - 1) / block + 1)) {
    const auto i = step * block + tl::arange(0, block);
    const auto first = tl::min(tl::where(tl::load(masks + corner + i, i < image_pixels, 0) != 0, i, image_pixels));
    TL_IF (first < image_pixels) {
      tl::store(corner_values + image, tl::load(masks + corner + first));
      tl::return_();
    }
  }
  tl::store(corner_values + image, 1);
}

/// A hole's first pixel has no zero to its left or above it, since that would be an earlier pixel of the same hole.
TL_KERNEL(paint_holes, Tensor masks, Tensor out, Tensor labels, Tensor sizes, Tensor corner_values, Tensor pixels,
          Tensor image_pixels, Tensor width, Tensor max_area) {
  const auto index = own_pixels();
  const auto in_hole = is_small(tl::load(sizes + index, index < pixels, 0), max_area);
  const auto first = tl::load(labels + index, in_hole, 1) - 1;
  const auto at_corner = first % image_pixels == 0;
  const auto beside = tl::load(masks + (first - tl::where(first % width > 0, 1, width)), in_hole && !at_corner);
  const auto corner_value = tl::load(corner_values + first / image_pixels, in_hole && at_corner);
  replace(masks, out, pixels, in_hole, tl::where(at_corner, corner_value, beside));
}

/// Makes the checks of either function, and does the work if no pixel can change. Gives whether any can.
bool prepare(const char* kernel, const View& masks, const View& out, std::int64_t max_area, const Options& options) {
  require_images(kernel, {"the masks", masks});
  require_like(kernel, {"out", out}, {"the masks", masks});
  if (max_area < 0) {
    throw Error(std::string(kernel) + ": max_area must not be negative, but got " + std::to_string(max_area));
  }
  require_on(kernel, {"the masks", masks}, {{"out", out}, {"the workspace", options.workspace}});
  require_apart(kernel, {{"the workspace", options.workspace}}, {{"the masks", masks}, {"out", out}});
  const bool in_place = out.data() == masks.data();
  require(in_place || !overlap(out, masks),
          (std::string(kernel) + ": out must be the masks themselves or not overlap them").c_str(), out);

  if (masks.size() == 0) return false;
  if (max_area == 0 && !in_place) {
    copy_masks[tl::cdiv(masks.size(), block)](masks, out, static_cast<int>(masks.size()), "stream"_a = options.stream);
  }
  return max_area > 0;
}

/// The kernels' `out`, which is None in place.
std::optional<View> unless_in_place(const View& masks, const View& out) {
  return out.data() == masks.data() ? std::nullopt : std::optional(out);
}

int clamped(std::int64_t max_area) { return static_cast<int>(std::min<std::int64_t>(max_area, INT32_MAX)); }

std::int64_t count_images(const View& masks) {
  return masks.size() == 0 ? 0 : masks.shape().size() == 2 ? 1 : masks.shape()[0];
}

/// Rounds a number of elements up, so that the next part of a workspace is aligned too.
std::int64_t padded(std::int64_t count) {
  constexpr std::int64_t alignment = Workspace::alignment;
  return tl::cdiv(count, alignment) * alignment;
}

View take(Workspace& workspace, DType dtype, std::int64_t count) {
  return workspace.take(dtype, padded(count)).slice(0, count);
}

/// The components of some images, found in a workspace.
struct Components {
  Components(const View& images, Workspace& workspace, const Stream& stream)
      : labels(take(workspace, int32, images.size())), sizes(take(workspace, int32, images.size())) {
    connected_components(images, labels, sizes, {stream, take(workspace, uint8, labelling_bytes(images))});
  }

  static std::int64_t labelling_bytes(const View& images) {
    return static_cast<std::int64_t>(connected_components_workspace_bytes(images));
  }

  static std::size_t bytes(const View& images) {
    return 2 * padded(images.size()) * sizeof(std::int32_t) + padded(labelling_bytes(images));
  }

  View labels, sizes;
};

Shape shape_of(const View& view) { return {view.shape().begin(), view.shape().end()}; }

}  // namespace

std::size_t fill_holes_workspace_bytes(const View& masks) {
  require_images("fill_holes", {"the masks", masks});
  const View zeros(nullptr, uint8, shape_of(masks), masks.device());
  return padded(zeros.size()) + padded(count_images(masks)) * masks.dtype().itemsize() + Components::bytes(zeros);
}

void fill_holes(const View& masks, const View& out, std::int64_t max_area, const Options& options) {
  if (!prepare("fill_holes", masks, out, max_area, options)) return;
  const auto pixels = static_cast<int>(masks.size());
  const auto images = static_cast<int>(count_images(masks));
  const auto width = static_cast<int>(masks.shape().back());

  Workspace workspace("fill_holes", fill_holes_workspace_bytes(masks), masks.device(), options);
  const View zeros = take(workspace, uint8, pixels).reshape(shape_of(masks));
  const View corner_values = take(workspace, masks.dtype(), images);

  static const Kernel find = find_corner_values.do_not_specialize({"image_pixels", "max_area"});
  static const Kernel paint = paint_holes.do_not_specialize({"image_pixels", "width", "max_area"});
  const std::int64_t blocks = tl::cdiv(masks.size(), block);
  const NamedArgument stream = "stream"_a = options.stream;
  mark_zeros[blocks](masks, zeros, pixels, stream);
  const Components holes(zeros, workspace, options.stream);
  find[images](masks, holes.sizes, corner_values, pixels / images, clamped(max_area), stream);
  paint[blocks](masks, unless_in_place(masks, out), holes.labels, holes.sizes, corner_values, pixels, pixels / images,
                width, clamped(max_area), stream);
  workspace.finish();
}

std::size_t remove_specks_workspace_bytes(const View& masks) {
  require_images("remove_specks", {"the masks", masks});
  return Components::bytes(masks);
}

void remove_specks(const View& masks, const View& out, std::int64_t max_area, const Options& options) {
  if (!prepare("remove_specks", masks, out, max_area, options)) return;
  Workspace workspace("remove_specks", remove_specks_workspace_bytes(masks), masks.device(), options);
  const Components specks(masks, workspace, options.stream);
  static const Kernel clear = clear_specks.do_not_specialize({"max_area"});
  clear[tl::cdiv(masks.size(), block)](masks, unless_in_place(masks, out), specks.sizes, static_cast<int>(masks.size()),
                                       clamped(max_area), "stream"_a = options.stream);
  workspace.finish();
}

}  // namespace tegula::kernels

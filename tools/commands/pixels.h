// From what a file holds to the integers that are labelled, and from labels back to a picture.
#pragma once

#include "tools/formats/host_tensor.h"
#include "tools/formats/png.h"

namespace tegula::tools {

/// [height, width] of integers that are equal where the pixels are: the index, the grey, or all of R, G and B.
HostTensor pixel_values(const Picture& picture);

/// [height, width] of bool: whether the BT.601 grey of the pixel's colour, unrounded, is above the threshold.
HostTensor above(const Picture& picture, long double threshold);

/// Whether each element is above the threshold. Integers are compared exactly. For floats the threshold is rounded to
/// their type first, as in NumPy, so that 0.1 is not above 0.1.
HostTensor above(const HostTensor& tensor, long double threshold);

/// Whether an alpha channel tells some pixels from others.
bool alpha_varies(const Picture& picture);

/// [rows, width, 3] with a bright colour for each label and black for 0. A batch's images lie one below another.
HostTensor coloured(const HostTensor& labels);

}  // namespace tegula::tools

// NumPy's .npy: a signature, a version, a Python dict that describes one array, and the array's bytes.
#pragma once

#include "tools/formats/host_tensor.h"
#include "tools/formats/input_file.h"
#include "tools/formats/output_file.h"

namespace tegula::tools {

bool is_npy(const InputFile& file);

/// Reads versions 1 to 3 with bool, integer or float elements, in either byte order and in C or Fortran order.
/// A `longdouble` array gives fp64.
HostTensor read_npy(InputFile& file, const Preview& preview = {});

void write_npy(OutputFile& file, const HostTensor& tensor);

}  // namespace tegula::tools

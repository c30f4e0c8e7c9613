// PNG, through libpng. Samples are taken as they are stored: gamma, colour profiles and tRNS change nothing.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tools/formats/host_tensor.h"
#include "tools/formats/input_file.h"
#include "tools/formats/output_file.h"

namespace tegula::tools {

struct Picture {
  /// [height, width, channels] of uint8 or uint16. The channels are an index, grey, grey and alpha, RGB, or RGBA.
  /// Grey of 1, 2 or 4 bits is scaled so that white is 255.
  HostTensor samples;
  /// If the samples are indices, the RGB of all 256. Those that the file leaves out are black.
  std::vector<std::array<std::uint8_t, 3>> palette{};
};

bool is_png(const InputFile& file);

/// The preview is of the samples.
Picture read_png(InputFile& file, const Preview& preview = {});

/// Writes [height, width, 3] of uint8.
void write_png(OutputFile& file, const HostTensor& rgb);

}  // namespace tegula::tools

// Builds CUDA C with the host's compiler, against the stand-in prelude in device/.
#pragma once

#include <string>
#include <string_view>

namespace tegula::emulator {

/// A cubin is this, then its architecture, a colon and the path of a shared object, then a zero byte.
inline constexpr std::string_view cubin_magic = "tegula-emulator:";

/// Gives the cubin, or throws std::runtime_error with the compiler's messages. Objects are cached by their content.
/// The source is also saved in the folder that TEGULA_EMULATOR_SOURCES names, if any.
std::string compile(std::string_view source, int architecture);

}  // namespace tegula::emulator

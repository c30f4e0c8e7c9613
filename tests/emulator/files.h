#pragma once

#include <filesystem>
#include <fstream>
#include <string>

#include "tests/emulator/failure.h"

namespace tegula::emulator {

inline std::string read_file(const std::filesystem::path& path) { return concat(std::ifstream(path).rdbuf()); }

}  // namespace tegula::emulator

// Runs a made-up kernel on the interpreter and on another device, and compares all of its memory.
#pragma once

#include <tegula/device.h>

#include <filesystem>

#include "tests/random/program.h"

namespace tegula::test::random {

struct Verdict {
  enum Kind {
    agrees,
    /// The interpreter refuses it.
    invalid,
    /// It needs more of the device than there is.
    unfit,
    fails,
    differs
  };

  Kind kind;
  std::string reason{};
};

Verdict try_on(Device device, const Program& whole);

/// Its CUDA C for an architecture, 90 for sm_90.
std::string emit(const Program& whole, int architecture);

/// The program's source, after a comment that says how it is launched.
std::string describe(const Program& whole);

/// Writes STEM.py as Triton must read it, and its arguments before and after the interpreter's run as
/// STEM.in.safetensors and STEM.out.safetensors.
void save(const Program& whole, const std::filesystem::path& stem);

}  // namespace tegula::test::random

// Where a test's kernels run. `--backend=interpreter|emulator|gpu` chooses, by setting the default device.
#pragma once

#include <optional>
#include <string>

#include "tests/emulator/control.h"

namespace tegula::test {

enum class Backend { interpreter, emulator, gpu };

Backend backend();
inline bool emulated() { return backend() == Backend::emulator; }

/// The emulator's counters and switches, which are reset before each test.
const emulator::Control& emulator();

/// Sets an environment variable for as long as it lives.
class ScopedEnvironment {
 public:
  ScopedEnvironment(const char* name, const char* value);
  ScopedEnvironment(const ScopedEnvironment&) = delete;
  ScopedEnvironment& operator=(const ScopedEnvironment&) = delete;
  ~ScopedEnvironment();

 private:
  const char* name_;
  std::optional<std::string> previous_;
};

}  // namespace tegula::test

// Printing, failed checks, and what a kernel may ask about the machine.
#pragma once

#include "base.h"

namespace tl {

template <class... A>
void print(const char* format, A... values) {
  __builtin_printf(format, values...);
}

template <class... A>
void stop(const char* file, int line, const char* format, A... values) {
  char message[4096];
  __builtin_snprintf(message, sizeof(message), format, values...);
  machine->stop(message, {file, line});
}

inline u64 globaltimer() { return machine->globaltimer(); }
inline u32 smid() { return 0; }

// Launches never overlap here.
inline void gdc_wait() {}
inline void gdc_launch_dependents() {}

}  // namespace tl

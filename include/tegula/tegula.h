// Everything: the language, the runtime and the kernels that ship with Tegula.
//
// What these headers declare keeps working in later releases, except for the folder and the namespaces named `detail`,
// declarations that take their types, and macros that begin with TEGULA_. See docs/compatibility.md.
#pragma once

#include <tegula/array.h>
#include <tegula/bundle.h>
#include <tegula/cache.h>
#include <tegula/device.h>
#include <tegula/dlpack.h>
#include <tegula/error.h>
#include <tegula/events.h>
#include <tegula/kernel.h>
#include <tegula/kernels.h>
#include <tegula/language.h>
#include <tegula/load.h>
#include <tegula/tuning.h>

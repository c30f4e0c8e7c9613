// The kernel language: Triton's `triton.language`, under the same names.
#pragma once

#include <tegula/language/blocks.h>
#include <tegula/language/control.h>
#include <tegula/language/cuda.h>
#include <tegula/language/debugging.h>
#include <tegula/language/dot.h>
#include <tegula/language/elementwise.h>
#include <tegula/language/hints.h>
#include <tegula/language/libdevice.h>
#include <tegula/language/math.h>
#include <tegula/language/memory.h>
#include <tegula/language/random.h>
#include <tegula/language/rearranging.h>
#include <tegula/language/reductions.h>
#include <tegula/language/windows.h>

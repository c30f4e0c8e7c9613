// The kernel language: Triton's `triton.language`, under the same names.
#pragma once

#include <tegula/language/blocks.h>
#include <tegula/language/control.h>
#include <tegula/language/dot.h>
#include <tegula/language/hints.h>
#include <tegula/language/math.h>
#include <tegula/language/memory.h>
#include <tegula/language/reductions.h>

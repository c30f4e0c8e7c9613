// Everything: the language, the runtime and the kernels that ship with Tegula.
#pragma once

#include <tegula/array.h>
#include <tegula/bundle.h>
#include <tegula/cache.h>
#include <tegula/device.h>
#include <tegula/dlpack.h>
#include <tegula/events.h>
#include <tegula/kernel.h>
#include <tegula/kernels.h>
#include <tegula/language.h>
#include <tegula/load.h>

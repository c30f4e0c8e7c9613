#include "dsl/python/porting/names.h"

#include "dsl/support/format.h"
#include "dsl/support/reserved.h"

namespace tegula::python::porting {
namespace {

/// Each comes with the suffixes f and l too.
constexpr std::string_view mathematical =
    " acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 expm1 fabs fdim finite"
    " floor fma fmax fmin fmod frexp gamma hypot ilogb isinf isnan j0 j1 jn ldexp lgamma llrint llround log log10 log1p"
    " log2 logb lrint lround modf nan nearbyint nextafter pow remainder rint round roundeven scalb scalbn significand"
    " sin sincos sinh sqrt tan tanh tgamma trunc y0 y1 yn ";

/// Those that Triton code might think of.
constexpr std::string_view others =
    " abs access clock clone div exit ffs free index labs link pause rand random read remove select signal sleep"
    " sync time truncate write ";

}  // namespace

std::string spell_name(const std::string& name, int number) {
  const std::string numbered = number == 1 ? name : sformat("{}{}{}", name, name.ends_with('_') ? "" : "_", number);
  return numbered + (is_the_systems(numbered) ? "___" : is_reserved(numbered) ? "_" : "");
}

bool is_in_c_library(std::string_view name) {
  const bool has_suffix = name.ends_with('f') || name.ends_with('l');
  return is_listed(name, others) || is_listed(name, mathematical) ||
         (has_suffix && is_listed(name.substr(0, name.size() - 1), mathematical));
}

}  // namespace tegula::python::porting

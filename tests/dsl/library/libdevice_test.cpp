// libdevice against values from elsewhere, and how its overloads are chosen.
#include <bit>
#include <cmath>

#include "dsl/language/libdevice.h"
#include "tests/dsl/probe.h"

namespace tegula::test {
namespace {

namespace ld = tl::libdevice;

struct Known {
  std::string_view name;
  std::vector<double> operands;
  double result;
};

// From mpmath. fp32 holds each operand exactly.
// clang-format off
const Known known_values[] = {
    {"acos", {0.375}, 1.1863995522992575}, {"asin", {0.375}, 0.38439677449563908}, {"atan", {2.5}, 1.1902899496825317},
    {"acosh", {2.5}, 1.5667992369724111}, {"asinh", {2.5}, 1.6472311463710957}, {"atanh", {0.375}, 0.39422868018213508},
    {"cos", {100}, 0.86231887228768393}, {"sin", {100}, -0.50636564110975879}, {"tan", {2.5}, -0.74702229723866028},
    {"cosh", {2.5}, 6.1322894796636861}, {"sinh", {2.5}, 6.0502044810397873}, {"tanh", {0.375}, 0.35835739835078595},
    {"cospi", {1000.4375}, 0.19509032201612827}, {"sinpi", {-1000.9375}, -0.19509032201612827},
    {"atan2", {1, -3}, 2.819842099193151}, {"exp", {2.5}, 12.182493960703473}, {"exp2", {2.5}, 5.6568542494923802},
    {"exp10", {2.5}, 316.22776601683793}, {"expm1", {0x1p-20}, 9.5367477115374545e-7},
    {"log", {2.5}, 0.91629073187415507}, {"log2", {2.5}, 1.3219280948873623}, {"log10", {2.5}, 0.39794000867203761},
    {"log1p", {0x1p-20}, 9.5367386165918823e-7}, {"pow", {2.5, -1.25}, 0.31810829150682027},
    {"sqrt", {2.5}, 1.5811388300841897}, {"rsqrt", {2.5}, 0.63245553203367587}, {"cbrt", {2.5}, 1.3572088082974533},
    {"rcbrt", {2.5}, 0.73680629972807732}, {"hypot", {2, -3}, 3.6055512754639893},
    {"rhypot", {2, -3}, 0.27735009811261456}, {"norm3d", {2, 3, -5}, 6.1644140029689765},
    {"rnorm3d", {2, 3, -5}, 0.16222142113076254}, {"norm4d", {2, 3, 5, -7}, 9.327379053088815},
    {"rnorm4d", {2, 3, 5, -7}, 0.10721125348377948}, {"erf", {0.375}, 0.4041169094348223},
    {"erfc", {7}, 4.1838256077794144e-23}, {"normcdf", {-11}, 1.9106595744986757e-28},
    {"erfcx", {-3}, 16205.988853999587}, {"erfcx", {12}, 0.046854221014893763},
    {"erfcx", {1000}, 0.00056418930145338765}, {"erfinv", {0x1p-20}, 8.4517185731217292e-7},
    {"erfinv", {-0.375}, -0.3456171147832066}, {"erfinv", {0.9990234375}, 2.3314677736219477},
    {"erfcinv", {0x1p-100}, 8.163048919217452}, {"erfcinv", {0.25}, 0.81341984759761854},
    {"erfcinv", {1.875}, -1.0847870400692831}, {"normcdfinv", {0x1p-100}, -11.484540434973038},
    {"normcdfinv", {0.875}, 1.1503493803760082}, {"lgamma", {7.5}, 7.534364236758733},
    {"tgamma", {-1.5}, 2.3632718012073547}, {"j0", {1.5}, 0.51182767173591813}, {"j1", {1.5}, 0.55793650791009964},
    {"y0", {2.5}, 0.49807035961523189}, {"y1", {0.75}, -1.0375945507692854},
    {"cyl_bessel_i0", {-1.5}, 1.6467231897728908}, {"cyl_bessel_i0", {50}, 2.9325537838493363e+20},
    {"cyl_bessel_i1", {-1.5}, -0.98166642857790759}, {"cyl_bessel_i1", {50}, 2.9030785901035568e+20},
};
// clang-format on

TEST(Libdevice, GivesKnownValuesToAFewUlp) {
  for (const DType dtype : {float32, float64}) {
    run([&] {
      const double tolerance = 10 * (dtype == float32 ? 0x1p-23 : 0x1p-52);
      const auto number = [&](double x) { return given(scalar_of(dtype, x)); };
      for (const auto& [name, numbers, result] : known_values) {
        std::vector<Tensor> tensors;
        for (const double x : numbers) tensors.push_back(number(x));
        const std::vector<Operand> operands(tensors.begin(), tensors.end());
        expect(ld::call(name, operands), scalar_of(dtype, result), tolerance);
      }
      expect(ld::jn(3, number(4.5)), scalar_of(dtype, 0.4247039729774556), tolerance);
      expect(ld::yn(3, number(1.5)), scalar_of(dtype, -2.0735413990606858), tolerance);
    });
  }
}

TEST(Libdevice, HasFastFunctions) {
  run([] {
    const Tensor x = given({float32, {0.75}});
    const auto near = [](const Tensor& y, double value) { expect(y, {float32, {value}}, 1e-5); };
    near(ld::fast_sinf(x), 0.68163876), near(ld::fast_cosf(x), 0.73168887), near(ld::fast_tanf(x), 0.93159646);
    near(ld::fast_logf(x), -0.28768207), near(ld::fast_log2f(x), -0.41503750), near(ld::fast_log10f(x), -0.12493874);
    near(ld::fast_expf(x), 2.11700002), near(ld::fast_exp10f(x), 5.62341325), near(ld::fast_powf(x, 1.5), 0.64951905);
    near(ld::fast_dividef(x, 3.0), 0.25);
    expect(ld::rcp64h(x.to(float64)), {float64, {4.0 / 3}}, 0x1p-19);
  });
}

TEST(Libdevice, RoundsArithmeticInTheNamedDirection) {
  for (const DType dtype : {float32, float64}) {
    run([&] {
      const Value ulp = dtype == float32 ? 0x1p-23 : 0x1p-52;
      const Tensor one = given({dtype, {1, -1}});
      const Tensor nudge = one * static_cast<double>(ulp * 3 / 4);
      // The results are of both signs, and between two neighbours in magnitude.
      const auto in_each_mode = [&](const std::string& name, std::vector<Operand> x, Value low, Value high, bool up) {
        expect(ld::call(name + "_rn", x), {dtype, {up ? high : low, up ? -high : -low}});
        expect(ld::call(name + "_rz", x), {dtype, {low, -low}});
        expect(ld::call(name + "_rd", x), {dtype, {low, -high}});
        expect(ld::call(name + "_ru", x), {dtype, {high, -low}});
      };
      const Tensor above = given(scalar_of(dtype, 1 + ulp));
      in_each_mode("add", {one, nudge}, 1, 1 + ulp, true);
      in_each_mode("sub", {one, -nudge}, 1, 1 + ulp, true);
      in_each_mode("fma", {one, above, nudge}, 1 + ulp, 1 + 2 * ulp, true);
      in_each_mode("mul", {one * above, above}, 1 + 2 * ulp, 1 + 3 * ulp, false);
      in_each_mode("div", {one, above}, 1 - ulp, 1 - ulp / 2, false);
      in_each_mode("rcp", {one * above}, 1 - ulp, 1 - ulp / 2, false);
      for (const auto root : {ld::sqrt_rn, ld::sqrt_rz, ld::sqrt_rd}) expect(root(above), scalar_of(dtype, 1));
      expect(ld::sqrt_ru(above), scalar_of(dtype, 1 + ulp));
      expect(ld::sub_rd(one, one), {dtype, {-0.0, -0.0}});
    });
  }
}

TEST(Libdevice, ConvertsInTheNamedDirectionAndSaturates) {
  run([] {
    const Tensor x = given({float32, {2.5, 3.5, -2.5, 0.25, -0.25, 3e9, -infinity, not_a_number}});
    expect(ld::float2int_rn(x), {int32, {2, 4, -2, 0, 0, INT32_MAX, INT32_MIN, 0}});
    expect(ld::float2int_rd(x), {int32, {2, 3, -3, 0, -1, INT32_MAX, INT32_MIN, 0}});
    expect(ld::float2uint_ru(x), {int32, {3, 4, 0, 1, 0, 3e9, 0, 0}});
    expect(ld::float2ll_rz(x), {int64, {2, 3, -2, 0, 0, 3e9, INT64_MIN, INT64_MIN}});
    expect(ld::double2int_ru(x.to(float64)), {int32, {3, 4, -2, 1, 0, INT32_MAX, INT32_MIN, INT32_MIN}});
    expect(ld::llround(x), {int64, {3, 4, -3, 0, 0, 3e9, INT64_MIN, INT64_MIN}});
    expect(ld::llrint(x), {int64, {2, 4, -2, 0, 0, 3e9, INT64_MIN, INT64_MIN}});
    expect(ld::round(x), {float32, {3, 4, -3, 0, -0.0, 3e9, -infinity, not_a_number}});
    expect(ld::rint(x), {float32, {2, 4, -2, 0, -0.0, 3e9, -infinity, not_a_number}});
    expect(ld::saturatef(x), {float32, {1, 1, 0, 0.25, 0, 1, 0, 0}});

    const Tensor odd = given({int32, {0x1000001, -0x1000001}});
    expect(ld::int2float_rn(odd), {float32, {0x1000000, -0x1000000}});
    expect(ld::int2float_rd(odd), {float32, {0x1000000, -0x1000002}});
    expect(ld::ll2float_ru(odd.to(int64)), {float32, {0x1000002, -0x1000000}});
    const Tensor huge = given({uint64, {most(uint64), 0}});
    expect(ld::ull2float_rz(huge), {float32, {0x1.fffffep63, 0}});
    expect(ld::ull2double_rd(huge), {float64, {0x1.fffffffffffffp63, 0}});
    expect(ld::double2float_rz(given({float64, {1e300, -1e-300}})), {float32, {0x1.fffffep127, -0.0}});
  });
}

TEST(Libdevice, WorksOnBits) {
  run([] {
    const Tensor n = given({int32, {0, 6, -1, 0x1800000}});
    const Tensor wide = n.to(int64);
    expect(ld::clz(n), {int32, {32, 29, 0, 7}}), expect(ld::clz(wide), {int32, {64, 61, 0, 39}});
    expect(ld::popc(n), {int32, {0, 2, 32, 2}}), expect(ld::popc(wide), {int32, {0, 2, 64, 2}});
    expect(ld::ffs(n), {int32, {0, 2, 1, 24}}), expect(ld::abs(wide), {int64, {0, 6, 1, 0x1800000}});
    expect(ld::brev(n), {int32, {0, 0x60000000, -1, 0x180}});
    expect(ld::mul24(n, 3), {int32, {0, 18, -3, -0x1800000}});
    expect(ld::mulhi(n, 1 << 30), {int32, {0, 1, -1, 0x600000}});
    expect(ld::mulhi(n.to(uint64), 8), {uint64, {0, 0, 7, 0}});
    expect(ld::hadd(n, INT32_MAX), {int32, {0x3fffffff, 0x40000002, 0x3fffffff, 0x40bfffff}});
    expect(ld::rhadd(n.to(uint32), 2), {uint32, {1, 4, 0x80000001, 0xc00001}});
    expect(ld::sad(n, 2, 10), {int32, {12, 14, 13, 0x1800008}});
    expect(ld::byte_perm(n, 0x77665544, 0x7304), {int32, {0x77000044, 0x77000644, 0x77ffff44, 0x77010044}});

    const Tensor x = given({float32, {-0.0, 12, infinity, not_a_number}});
    expect(ld::isnan(x), {int1, {0, 0, 0, 1}}), expect(ld::isinf(x), {int1, {0, 0, 1, 0}});
    expect(ld::finitef(x), {int1, {1, 1, 0, 0}}), expect(ld::signbit(x), {int32, {1, 0, 0, 0}});
    expect(ld::ilogb(x), {int32, {INT32_MIN, 3, INT32_MAX, INT32_MIN}});
    expect(ld::ldexp(x, n), {float32, {-0.0, 768, infinity, not_a_number}});
    expect(ld::remainder(x, 7), {float32, {-0.0, -2, not_a_number, not_a_number}});
    expect(ld::float_as_uint(ld::nextafter(given({float32, {1}}), 2)), {int32, {0x3f800001}});
    const Tensor joined = ld::hiloint2double(given({int32, {0x3ff00000}}), -1);
    expect(joined, {float64, {0x1.00000ffffffffp0}});
    expect(ld::double2hiint(joined), {int32, {0x3ff00000}}), expect(ld::double2loint(joined), {int32, {-1}});
  });
}

TEST(Libdevice, RaisesToIntegerPowers) {
  run([] {
    const Tensor x = given({float32, {-2, 0.5, 0, -1}});
    expect(ld::pow(x, 5), {float32, {-32, 0.03125, 0, -1}});
    expect(ld::pow(x.to(float64), -2), {float64, {0.25, 4, infinity, 1}});
    expect(ld::pow(x.to(float16), 0), {float16, {1, 1, 1, 1}});
    expect(ld::pow(x, given({int32, {3, -4, 0, INT32_MAX}})), {float32, {-8, 16, 1, -1}}, 0x1p-21);
  });
}

TEST(Libdevice, BroadcastsAndAdaptsLiteralsAndNarrowFloats) {
  run([] {
    const Tensor x = given({float32, {7, -9}});
    expect(ld::fmod(x(tl::all, tl::none), given({float32, {4, 5}})), {float32, {2, 2}, {3, 2, -1, -4}});
    expect(ld::copysign(2.0, x), {float32, {2, -2}});
    expect(ld::fdim(x.to(float64), 0.1), {float64, {7 - 0.1, 0}});
    expect(ld::fmod(x.to(float16), 4), {float16, {3, -1}});
    expect(ld::tanh(x.to(bfloat16)), {bfloat16, {1, -1}});
    expect(ld::copysign(x.to(bfloat16), -x), {float32, {-7, 9}});
    expect(ld::llrint(x.to(float16)), {int64, {7, -9}});
  });
}

TEST(Libdevice, NamesWhatItRefuses) {
  EXPECT_TRUE(refused({"libdevice.tanh takes (fp32) or (fp64), but got (int32)"},
                      [] { ld::tanh(at_fault(tl::arange(0, 4))); }));
  EXPECT_TRUE(refused({"libdevice.atan2", "but got (fp32, fp64)"},
                      [] { ld::atan2(at_fault(Tensor(1.0)), tl::zeros({}, float64)); }));
  EXPECT_TRUE(refused({"libdevice.clz", "but got (fp32)"}, [] { ld::clz(at_fault(1.5)); }));
  EXPECT_TRUE(refused({"libdevice.hypot", "but got ()"}, [] { ld::call(at_fault("hypot"), {}); }));
  EXPECT_TRUE(refused({"no function `cot`"}, [] { ld::call(at_fault("cot"), {}); }));
  EXPECT_TRUE(refused({"libdevice.hadd", "int32[4] and int32[8]"},
                      [] { ld::hadd(at_fault(tl::arange(0, 4)), tl::arange(0, 8)); }));
}

}  // namespace
}  // namespace tegula::test

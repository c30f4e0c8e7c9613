// Math, random numbers and debugging.
#include "dsl/language/libdevice.h"
#include "dsl/python/tracing/operands.h"

namespace tegula::python {
namespace {

using namespace std::string_view_literals;

using Unary = Tensor (*)(const Operand&);

void add_math(Functions& functions) {
  const std::pair<std::string_view, Unary> of_one[] = {
      {"abs", tl::abs},     {"ceil", tl::ceil},       {"cos", tl::cos},
      {"erf", tl::erf},     {"exp", tl::exp},         {"exp2", tl::exp2},
      {"floor", tl::floor}, {"log", tl::log},         {"log2", tl::log2},
      {"rsqrt", tl::rsqrt}, {"sin", tl::sin},         {"sigmoid", tl::sigmoid},
      {"sqrt", tl::sqrt},   {"sqrt_rn", tl::sqrt_rn}, {"uint_to_uniform_float", tl::uint_to_uniform_float}};
  for (const auto& [name, function] : of_one) functions.add(name, "x", [f = function](Given& a) { return f(a["x"]); });
  for (const auto& [name, function] : {std::pair{"add"sv, &tl::add}, {"sub", &tl::sub}, {"mul", &tl::mul}}) {
    functions.add(name, "x, y, sanitize_overflow=True",
                  [f = function](Given& a) { return f(a["x"], a["y"], {a.flag("sanitize_overflow")}); });
  }
  functions.add("minimum", "x, y, propagate_nan=0",
                [](Given& a) { return tl::minimum(a["x"], a["y"], {a.flag("propagate_nan")}); });
  functions.add("maximum", "x, y, propagate_nan=0",
                [](Given& a) { return tl::maximum(a["x"], a["y"], {a.flag("propagate_nan")}); });
  functions.add("clamp", "x, min, max, propagate_nan=0",
                [](Given& a) { return tl::clamp(a["x"], a["min"], a["max"], {a.flag("propagate_nan")}); });
  functions.add("cdiv", "x, div", [](Given& a) { return tl::cdiv(a["x"], a["div"]); });
  functions.add("div_rn", "x, y", [](Given& a) { return tl::div_rn(a["x"], a["y"]); });
  functions.add("fdiv", "x, y, ieee_rounding=False", [](Given& a) { return tl::fdiv(a["x"], a["y"]); });
  functions.add("umulhi", "x, y", [](Given& a) { return tl::umulhi(a["x"], a["y"]); });
  functions.add("fma", "x, y, z", [](Given& a) { return tl::fma(a["x"], a["y"], a["z"]); });
  functions.add("where", "condition, x, y", [](Given& a) { return tl::where(a["condition"], a["x"], a["y"]); });
  functions.add("cast", "input, dtype, fp_downcast_rounding=None, bitcast=False", [](Given& a) {
    return tl::cast(a["input"], a.dtype("dtype"), {a.text("fp_downcast_rounding"), a.flag("bitcast")});
  });
  functions.add("_libdevice", "name, args", [](Given& a) {
    Operands kept;
    std::vector<Operand> operands;
    for (const Value& item : items_of(a.value("args"))) operands.push_back(kept(item));
    return tl::libdevice::call(a.text("name"), operands);
  });
  functions.add("inline_asm_elementwise", "asm, constraints, args, dtype, is_pure, pack", [](Given& a) {
    std::vector<DType> dtypes;
    for (const Value& item : as_items(a.value("dtype"))) dtypes.push_back(to_dtype(item));
    const std::vector<Tensor> results = tl::inline_asm_elementwise(
        a.text("asm"), a.text("constraints"), a.tensors("args"), dtypes, a.flag("is_pure"), a.integer("pack"));
    return a.value("dtype").is<Sequence>() ? Result(results) : Result(results[0]);
  });
}

void add_random(Functions& functions) {
  const auto add = [&](std::string_view name, std::string_view parameters, std::string_view offset, auto function) {
    functions.add(name, parameters, [=](Given& a) { return function(a["seed"], a[offset], a.integer("n_rounds")); });
  };
  const std::string_view usual = "seed, offset, n_rounds=10";
  add("randint", usual, "offset", tl::randint);
  add("randint4x", usual, "offset", tl::randint4x);
  add("rand", usual, "offset", tl::rand);
  add("rand4x", "seed, offsets, n_rounds=10", "offsets", tl::rand4x);
  add("randn", usual, "offset", tl::randn);
  add("randn4x", usual, "offset", tl::randn4x);
  functions.add("philox", "seed, c0, c1, c2, c3, n_rounds=10", [](Given& a) {
    return tl::philox(a["seed"], a["c0"], a["c1"], a["c2"], a["c3"], a.integer("n_rounds"));
  });
  functions.add("philox_impl", "c0, c1, c2, c3, k0, k1, n_rounds=10", [](Given& a) {
    return tl::philox_impl(a["c0"], a["c1"], a["c2"], a["c3"], a["k0"], a["k1"], a.integer("n_rounds"));
  });
  functions.add("pair_uniform_to_normal", "u1, u2",
                [](Given& a) { return tl::pair_uniform_to_normal(a["u1"], a["u2"]); });
}

void add_debugging(Functions& functions) {
  functions.add("device_print", "prefix, *args, hex=False", [](Given& a) {
    return tl::device_print(a.text("prefix"), a.tensors("args"), {a.flag("hex")}), Result();
  });
  functions.add("device_assert", "cond, msg='', mask=None",
                [](Given& a) { return tl::device_assert(a["cond"], a.text("msg"), a.optional("mask")), Result(); });
  functions.add("static_assert", "cond, msg=''",
                [](Given& a) { return tl::static_assert_(a.flag("cond"), format_value(a.value("msg"))), Result(); });
  functions.add("static_print", "*values, sep=' ', end='', file=None, flush=False", [](Given& a) {
    const auto spell = [](const Value& value) { return format_value(value); };
    return tl::static_print(joined(items_of(a.value("values")), spell, a.text("sep"))), Result();
  });
  functions.add("assume", "cond", [](Given& a) { return tl::assume(a["cond"]), Result(); });
  functions.add("debug_barrier", "", [](Given&) { return tl::debug_barrier(), Result(); });

  functions.add("_globaltimer", "", [](Given&) { return tl::cuda::globaltimer(); });
  functions.add("_smid", "", [](Given&) { return tl::cuda::smid(); });
  functions.add("_num_warps", "", [](Given&) { return Value(tl::cuda::num_warps()); });
  functions.add("_num_threads", "", [](Given&) { return Value(tl::cuda::num_threads()); });
  functions.add("_gdc_wait", "", [](Given&) { return tl::cuda::gdc_wait(), Result(); });
  functions.add("_gdc_launch_dependents", "", [](Given&) { return tl::cuda::gdc_launch_dependents(), Result(); });
}

}  // namespace

void add_elementwise_functions(Functions& functions) {
  add_math(functions);
  add_random(functions);
  add_debugging(functions);
}

}  // namespace tegula::python

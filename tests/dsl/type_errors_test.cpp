// An operation on the wrong types or shapes names them, and the user's line.
#include "tests/dsl/probe.h"

namespace tegula::test {
namespace {

Tensor some(DType dtype, const Shape& shape = {4}) { return tl::zeros(shape, dtype); }
Tensor pointer(DType dtype = int32) { return input({dtype, {0}}); }

/// The expression must be refused in these words, at this line.
#define EXPECT_REFUSED(expression, ...) \
  EXPECT_TRUE(fails_at(Location::current(), [] { trace([] { (void)(expression); }); }, {__VA_ARGS__}))

TEST(TypeErrors, ALiteralMustFitTheTensorsType) {
  EXPECT_REFUSED(some(int8) + 200, "200", "does not fit in int8");
  EXPECT_REFUSED(-1 * some(uint32), "-1", "does not fit in uint32");
  EXPECT_REFUSED(tl::where(some(int1), some(uint8), 256), "256", "does not fit in uint8");
  EXPECT_REFUSED(some(int32) + Const("two"), "expected a number", "two");
}

TEST(TypeErrors, DivisionRefusesMixedSignedness) {
  EXPECT_REFUSED(some(int32) / some(uint32), "int32[4]", "uint32[4]", "signedness");
  EXPECT_REFUSED(some(uint8) % some(int64), "uint8[4]", "int64[4]", "signedness");
  EXPECT_REFUSED(tl::true_divide(some(int8), some(uint8)), "signedness");
}

TEST(TypeErrors, SomeOperationsTakeOnlyIntegersOrOnlyFloats) {
  EXPECT_REFUSED(some(float32) & some(int32), "takes integers", "fp32");
  EXPECT_REFUSED(some(float16) << 1, "takes integers", "fp16");
  EXPECT_REFUSED(~some(float64), "takes integers", "fp64");
  EXPECT_REFUSED(tl::cdiv(some(float32), 2), "cdiv takes integers", "fp32");
  EXPECT_REFUSED(tl::umulhi(some(int16), some(int16)), "32 or 64 bits", "int16");
  EXPECT_REFUSED(tl::histogram(some(float32), 4), "histogram takes integers", "fp32");
  EXPECT_REFUSED(tl::exp(some(int32)), "exp takes floats", "int32", ".to(tl::float32)");
  EXPECT_REFUSED(tl::fdiv(some(int32), some(int32)), "fdiv takes floats");
}

TEST(TypeErrors, APointerOnlyMovesByIntegers) {
  EXPECT_REFUSED(pointer() + 0.5, "integers only", "*int32", "fp32");
  EXPECT_REFUSED(pointer() + pointer(), "*int32");
  EXPECT_REFUSED(pointer() * 2, "*int32");
  EXPECT_REFUSED(1 - pointer(), "*int32");
  EXPECT_REFUSED(pointer().to(float32), "cannot cast *int32 to fp32");
  EXPECT_REFUSED(tl::sum(pointer() + some(int32)), "sum does not take pointers");
  EXPECT_REFUSED(tl::where(true, pointer(int8), pointer(int16)), "*int8", "*int16");
}

TEST(TypeErrors, ACastsOptionsMustApply) {
  EXPECT_REFUSED(some(float32).to(int64, {.bitcast = true}), "bitcast", "fp32", "int64", "sizes differ");
  EXPECT_REFUSED(some(float32).to(float16, {.fp_downcast_rounding = "up"}), "\"up\"", "rtz");
  EXPECT_REFUSED(some(int32).to(int8, {.fp_downcast_rounding = "rtz"}), "only when a float is narrowed");
}

TEST(TypeErrors, AnAccessNeedsAPointerAndABooleanMask) {
  EXPECT_REFUSED(tl::load(some(int64)), "load needs a pointer", "int64[4]");
  EXPECT_REFUSED(tl::store(0, pointer()), "store needs a pointer");
  EXPECT_REFUSED(tl::load(pointer(), some(int32, {})), "mask must be int1", "int32");
  EXPECT_REFUSED(tl::load(pointer(), tl::none, 0), "`other`", "without a mask");
  EXPECT_REFUSED(tl::load(pointer(), true, 0, {.cache_modifier = ".cs"}), "cache_modifier", "\".cs\"", ".ca");
  EXPECT_REFUSED(tl::store(pointer(), 0, true, {.eviction_policy = "soon"}), "\"soon\"", "evict_first");
}

TEST(TypeErrors, AnAtomicNeedsATypeThatTheGpuHas) {
  EXPECT_REFUSED(tl::atomic_add(pointer(int8), 1), "atomic_add does not support int8");
  EXPECT_REFUSED(tl::atomic_max(pointer(float16), 1), "atomic_max does not support fp16");
  EXPECT_REFUSED(tl::atomic_xor(pointer(float32), 1), "atomic_xor does not support fp32");
  EXPECT_REFUSED(tl::atomic_add(pointer(), 1, true, {.sem = "seq_cst"}), "\"seq_cst\"", "acq_rel");
  EXPECT_REFUSED(tl::atomic_cas(pointer(), 0, 1, {.scope = "warp"}), "\"warp\"", "gpu");
}

TEST(ShapeErrors, EachDimensionIsAPowerOfTwoAndABlockIsNotTooLarge) {
  EXPECT_REFUSED(tl::arange(0, 3), "arange", "power of two", "[3]");
  EXPECT_REFUSED(tl::arange(4, 4), "arange(4, 4)", "above the start");
  EXPECT_REFUSED(tl::arange(1L << 31, (1L << 31) + 2), "fit in int32");
  EXPECT_REFUSED(tl::zeros({4, 0}, int32), "power of two", "[4, 0]");
  EXPECT_REFUSED(tl::histogram(some(int32), 10), "histogram", "power of two", "10");
  EXPECT_REFUSED(tl::zeros({2048, 1024}, int8), "[2048, 1024]", "more than 1048576");
  EXPECT_REFUSED(some(int8, {2048, 1}) + some(int8, {1024}), "more than 1048576");
  EXPECT_NO_THROW(trace([] { some(int8, {1024, 1}) + some(int8, {1024}); }));
}

TEST(ShapeErrors, OperandsMustBroadcast) {
  EXPECT_REFUSED(some(int32, {4}) + some(float32, {8}), "cannot broadcast", "[4]", "[8]");
  EXPECT_REFUSED(some(int32, {4, 8}) < some(int32, {4}), "cannot broadcast", "[4, 8]", "[4]");
  EXPECT_REFUSED(tl::broadcast_to(some(int32, {4}), {2}), "cannot broadcast", "[4]", "[2]");
  EXPECT_REFUSED(tl::load(pointer() + some(int32), some(int1, {8})), "load", "cannot broadcast", "[8]");
  EXPECT_REFUSED(tl::store(pointer(), some(int32)), "store", "[4]");
  EXPECT_REFUSED(tl::full({4}, some(int32), int32), "must be a scalar", "[4]");
}

TEST(ShapeErrors, ARearrangementKeepsEveryElement) {
  EXPECT_REFUSED(tl::reshape(some(int32, {4, 4}), {8}), "reshape", "[4, 4]", "[8]");
  EXPECT_REFUSED(tl::permute(some(int32, {4, 4}), {0, 0}), "(0, 0)", "not a permutation");
  EXPECT_REFUSED(tl::permute(some(int32, {4, 4}), {0}), "not a permutation");
  EXPECT_REFUSED(tl::trans(some(int32)), "at least two dimensions", "[4]");
  EXPECT_REFUSED(some(int32)(tl::all, tl::all), "too many", "[4]");
}

TEST(ShapeErrors, AnAxisMustExist) {
  EXPECT_REFUSED(tl::sum(some(int32), 1), "sum", "axis 1", "rank 1");
  EXPECT_REFUSED(tl::argmax(some(int32, {2, 2}), -3), "axis -3", "rank 2");
  EXPECT_REFUSED(tl::cumsum(some(int32, {})), "axis 0", "rank 0");
  EXPECT_REFUSED(tl::expand_dims(some(int32), 2), "expand_dims", "axis 2");
  EXPECT_REFUSED(tl::program_id(3), "program_id", "0, 1 or 2");
  EXPECT_REFUSED(tl::num_programs(-1), "num_programs", "0, 1 or 2");
}

Tensor square(DType dtype) { return some(dtype, {4, 4}); }

TEST(DotErrors, TheShapesMustChain) {
  EXPECT_REFUSED(tl::dot(some(float16), some(float16)), "dot", "at least 2", "fp16[4]");
  EXPECT_REFUSED(tl::dot(square(float16), 2.0), "dot", "one rank");
  EXPECT_REFUSED(tl::dot(some(float16, {2, 4, 4}), square(float16)), "one rank", "[2, 4, 4]", "[4, 4]");
  EXPECT_REFUSED(tl::dot(some(int8, {2, 4, 4}), some(int8, {1, 4, 4})), "batch", "[2, 4, 4]", "[1, 4, 4]");
  EXPECT_REFUSED(tl::dot(some(float32, {4, 8}), square(float32)), "[4, 8]", "as many columns", "[4, 4]");
  EXPECT_REFUSED(tl::dot(some(int8, {2048, 1}), some(int8, {1, 1024})), "dot", "more than 1048576");
}

TEST(DotErrors, TheOperandsAndTheAccumulatorMustHaveItsTypes) {
  EXPECT_REFUSED(tl::dot(square(int32), square(int32)), "floats or int8", "int32[4, 4]");
  EXPECT_REFUSED(tl::dot(square(int8), square(uint8)), "floats or int8", "uint8");
  EXPECT_REFUSED(tl::dot(pointer(float16) + square(int32), square(float16)), "floats or int8", "*fp16");
  EXPECT_REFUSED(tl::dot(square(float16), square(bfloat16)), "one type", "fp16", "bf16", "Cast");
  EXPECT_REFUSED(tl::dot(square(float8e5), square(float16)), "one type", "fp8e5");
  EXPECT_REFUSED(tl::dot(square(int8), square(int8), square(float32)), "accumulator", "int32[4, 4]", "fp32[4, 4]");
  EXPECT_REFUSED(tl::dot(square(float16), square(float16), some(float32)), "accumulator", "fp32[4, 4]", "fp32[4]");
}

TEST(DotErrors, TheOptionsMustApply) {
  const auto refuses = [](const tl::DotOptions& options, Words words) {
    return refused(words, [&] { tl::dot(at_fault(square(float32)), square(float32), tl::none, options); });
  };
  EXPECT_TRUE(refuses({.input_precision = "fast"}, {"input_precision", "\"fast\"", "tf32x3"}));
  EXPECT_TRUE(refuses({.input_precision = "ieee", .allow_tf32 = true}, {"allow_tf32", "not both"}));
  EXPECT_TRUE(refuses({.out_dtype = bfloat16}, {"out_dtype", "bf16", "Cast the result"}));
  EXPECT_REFUSED(tl::range(0, 4, 1, {.num_stages = -1}), "num_stages", "-1");
}

TEST(HintErrors, AHintCoversEachDimensionAndAStaticAssertionSaysItsMessage) {
  EXPECT_REFUSED(tl::multiple_of(some(int32, {4, 4}), 4), "multiple_of", "each dimension");
  EXPECT_REFUSED(tl::max_contiguous(some(int32), 0), "max_contiguous", "positive");
  EXPECT_REFUSED(tl::static_assert_(false, "BLOCK is odd"), "static assertion", "BLOCK is odd");
}

}  // namespace
}  // namespace tegula::test

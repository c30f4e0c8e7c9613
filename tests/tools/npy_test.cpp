#include "tools/formats/npy.h"

#include <algorithm>
#include <numeric>

#include "tests/tools/samples.h"
#include "tests/tools/sandbox.h"

namespace tegula::tools {
namespace {

class Npy : public Sandbox {
 protected:
  static HostTensor read(std::string_view bytes) {
    InputFile file = open(bytes);
    return read_npy(file);
  }

  static std::string refusal(std::string_view bytes) {
    return error_of([&] { read(bytes); });
  }

  static std::string written(const HostTensor& tensor) {
    OutputFile out("out");
    write_npy(out, tensor);
    out.commit();
    return get("out");
  }
};

TEST_F(Npy, ReadsEveryNumberTypeInBothByteOrders) {
  const std::pair<std::string, DType> types[] = {{"i1", int8},    {"i2", int16},   {"i4", int32},  {"i8", int64},
                                                 {"u1", uint8},   {"u2", uint16},  {"u4", uint32}, {"u8", uint64},
                                                 {"f2", float16}, {"f4", float32}, {"f8", float64}};
  for (const auto& [code, dtype] : types) {
    SCOPED_TRACE(code);
    const std::string first = std::string("abcdefgh", code[1] - '0');
    const std::string second = std::string("ABCDEFGH", code[1] - '0');
    const HostTensor little = read(npy("<" + code, "(2,)", first + second));
    EXPECT_EQ(little.dtype, dtype);
    EXPECT_EQ(as_text(little.bytes), first + second);

    std::string reversed = second + first;
    std::ranges::reverse(reversed);
    EXPECT_EQ(read(npy(">" + code, "(2,)", reversed)).bytes, little.bytes);
  }
}

TEST_F(Npy, EveryTrueBecomesOne) {
  const HostTensor tensor = read(npy("|b1", "(3,)", raw<std::uint8_t>({0, 1, 255})));
  EXPECT_EQ(tensor.dtype, int1);
  EXPECT_EQ(tensor.bytes, (Bytes{0, 1, 1}));
}

TEST_F(Npy, LongDoubleGivesFp64) {
  const HostTensor tensor = read(npy("<f16", "(2,)", raw<long double>({0.25, -3})));
  EXPECT_EQ(tensor.dtype, float64);
  EXPECT_EQ(elements<double>(tensor), (std::vector{0.25, -3.0}));
}

TEST_F(Npy, ReadsVersionsOneToThree) {
  for (const int version : {1, 2, 3}) {
    const HostTensor tensor =
        read(npy_with_header("{'descr': '|u1', 'fortran_order': False, 'shape': (1, 2), }\n", "ab", version));
    EXPECT_EQ(tensor.shape, (Shape{1, 2}));
    EXPECT_EQ(as_text(tensor.bytes), "ab");
  }
  EXPECT_THAT(refusal(npy_with_header("{}", "", 4)), HasSubstr("version 4, and only 1 to 3 are known"));
}

TEST_F(Npy, ReadsHeadersOfOtherWriters) {
  const HostTensor tensor = read(npy_with_header(R"({ "shape":(2L,1L) , "fortran_order":False,"descr":"u1"})", "ab"));
  EXPECT_EQ(tensor.dtype, uint8);
  EXPECT_EQ(tensor.shape, (Shape{2, 1}));
}

TEST_F(Npy, FortranOrderBecomesRowMajor) {
  std::vector<std::int16_t> stored;
  for (int k = 0; k < 4; ++k) {
    for (int j = 0; j < 3; ++j) {
      for (int i = 0; i < 2; ++i) stored.push_back(static_cast<std::int16_t>((i * 3 + j) * 4 + k));
    }
  }
  std::vector<std::int16_t> expected(24);
  std::iota(expected.begin(), expected.end(), 0);
  for (const char* shape : {"(2, 3, 4)", "(2, 1, 3, 4)", "(1, 1, 2, 1, 1, 3, 1, 4, 1, 1)"}) {
    const std::string header = sformat("{{'descr': '<i2', 'fortran_order': True, 'shape': {}}}", shape);
    EXPECT_EQ(elements<std::int16_t>(read(npy_with_header(header, raw(stored)))), expected) << shape;
  }
}

TEST_F(Npy, ReadsScalarsAndEmptyArrays) {
  const HostTensor scalar = read(npy("<i4", "()", raw<int>({7})));
  EXPECT_EQ(scalar.shape, Shape{});
  EXPECT_EQ(elements<int>(scalar), std::vector{7});

  const HostTensor empty = read(npy_with_header("{'descr': '>f8', 'fortran_order': True, 'shape': (3, 0)}"));
  EXPECT_EQ(empty.shape, (Shape{3, 0}));
  EXPECT_EQ(empty.bytes, Bytes{});
}

TEST_F(Npy, RefusesElementsThatAreNotPlainNumbers) {
  for (const std::string descr : {"<c8", "|O", "<U3", "<M8[ns]", ""}) {
    EXPECT_THAT(refusal(npy(descr, "(0,)")), HasSubstr("NumPy's type '" + descr + "', which is not a bool"));
  }
  EXPECT_THAT(refusal(npy_with_header("{'descr': [('a', '<i4')], 'fortran_order': False, 'shape': (1,)}")),
              HasSubstr("records with named fields"));
}

TEST_F(Npy, RefusesADamagedHeader) {
  EXPECT_EQ(refusal("some text"), "sample: is not a .npy file");
  EXPECT_THAT(refusal(npy_with_header("")), HasSubstr("damaged .npy header: expected '{'"));
  EXPECT_THAT(refusal(npy_with_header("{'descr': '<i")), HasSubstr("expected the end of a string"));
  EXPECT_THAT(refusal(npy_with_header("{'descr': '<i4'}")),
              HasSubstr("expected all of descr, fortran_order and shape"));
  EXPECT_THAT(refusal(npy("<i4", "(2.5,)")), HasSubstr("expected ',' or ')'"));
  EXPECT_THAT(refusal(npy("<i4", "(99999999999999999999,)")), HasSubstr("expected a length below 2^63"));
}

TEST_F(Npy, RefusesAShapeThatTheFileCannotHold) {
  EXPECT_THAT(refusal(npy("<i4", "(2, -1)")), HasSubstr("impossible shape [2, -1]"));
  EXPECT_THAT(refusal(npy("|u1", "(4294967296, 4294967296)")), HasSubstr("impossible shape"));
  EXPECT_THAT(refusal(npy("|u1", "(1000000000, 1000000000)", "abc")),
              HasSubstr("the array takes 1000000000000000000 bytes, and 3 are left"));
}

TEST_F(Npy, RefusesAFileCutAnywhere) {
  const std::string whole = npy("<i2", "(2,)", "abcd");
  for (std::size_t size = 6; size < whole.size(); ++size) {
    EXPECT_THAT(refusal(whole.substr(0, size)), StartsWith("sample: is cut short")) << size;
  }
}

TEST_F(Npy, WritesWhatNumPyWrites) {
  EXPECT_EQ(written({int16, {1, 2}, {'a', 'b', 'c', 'd'}}), npy("<i2", "(1, 2)", "abcd"));
  EXPECT_EQ(written({uint8, {2}, {'a', 'b'}}), npy("|u1", "(2,)", "ab"));
  EXPECT_EQ(written({int1, {}, {1}}), npy("|b1", "()", "\1"));
}

TEST_F(Npy, CannotWriteBf16) {
  EXPECT_THAT(error_of([] { written(HostTensor::zeros(bfloat16, {1})); }), HasSubstr("no bf16, so use .safetensors"));
}

}  // namespace
}  // namespace tegula::tools

#include "tools/formats/safetensors.h"

#include "tests/tools/samples.h"
#include "tests/tools/sandbox.h"

namespace tegula::tools {
namespace {

class SafetensorsFile : public Sandbox {
 protected:
  static Safetensors read(std::string_view header, std::string_view data = {}) {
    InputFile file = open(safetensors(header, data));
    return read_safetensors(file);
  }

  static std::string refusal(std::string_view header, std::string_view data = {}) {
    return error_of([&] { read(header, data); });
  }

  static std::string one_tensor(std::string_view dtype, std::string_view shape, std::string_view offsets) {
    return sformat(R"({{"x": {{"dtype": "{}", "shape": {}, "data_offsets": {}}}}})", dtype, shape, offsets);
  }
};

TEST_F(SafetensorsFile, ReadsTensorsInAnyOrderWithMetadata) {
  const Safetensors contents = read(R"({"a": {"dtype": "U8", "shape": [], "data_offsets": [4, 5]},
                                        "__metadata__": {"chunk": "32x64"},
                                        "b": {"dtype": "BF16", "shape": [2, 1], "data_offsets": [0, 4]},
                                        "c": {"dtype": "F64", "shape": [0, 7], "data_offsets": [4, 4]}}   )",
                                    "bbbba");
  ASSERT_EQ(contents.tensors.size(), 3);
  EXPECT_EQ(as_text(contents.tensors.at("a").bytes), "a");
  EXPECT_EQ(as_text(contents.tensors.at("b").bytes), "bbbb");
  EXPECT_EQ(contents.tensors.at("b").shape, (Shape{2, 1}));
  EXPECT_EQ(contents.tensors.at("c").shape, (Shape{0, 7}));
  EXPECT_EQ(contents.metadata, (std::map<std::string, std::string>{{"chunk", "32x64"}}));
}

TEST_F(SafetensorsFile, KnowsEveryDtype) {
  const std::pair<std::string_view, DType> types[] = {
      {"BOOL", int1},   {"U8", uint8},      {"I8", int8},     {"U16", uint16},         {"I16", int16},
      {"F16", float16}, {"BF16", bfloat16}, {"U32", uint32},  {"I32", int32},          {"F32", float32},
      {"U64", uint64},  {"I64", int64},     {"F64", float64}, {"F8_E4M3", float8e4nv}, {"F8_E5M2", float8e5}};
  for (const auto& [name, dtype] : types) {
    EXPECT_EQ(read(one_tensor(name, "[0]", "[0, 0]")).tensors.at("x").dtype, dtype) << name;
  }
  EXPECT_EQ(refusal(one_tensor("C64", "[0]", "[0, 0]")), R"(sample: tensor "x" has the unsupported dtype "C64")");
}

TEST_F(SafetensorsFile, IsToldFromOtherFilesByItsStart) {
  EXPECT_TRUE(is_safetensors(open(safetensors("{}"))));
  EXPECT_FALSE(is_safetensors(open(R"(values: {"a": 1})")));
  EXPECT_FALSE(is_safetensors(open(raw<std::int64_t>({5, '{', 7}))));
  EXPECT_FALSE(is_safetensors(open("")));
}

TEST_F(SafetensorsFile, RefusesADamagedHeader) {
  EXPECT_THAT(refusal(R"({"x": )"), HasSubstr("damaged safetensors header: parse error"));
  EXPECT_THAT(refusal(R"({"x": {"dtype": "U8"}})"), HasSubstr("key 'shape' not found"));
  EXPECT_THAT(refusal(R"({"__metadata__": {"a": 1}})"), HasSubstr("type must be string"));
  for (const char* shape : {"[-1]", "[1.5]", "1"}) {
    EXPECT_THAT(refusal(one_tensor("U8", shape, "[0, 1]"), "a"),
                HasSubstr(R"(shape of tensor "x" is not a list of whole)"));
  }
}

TEST_F(SafetensorsFile, RefusesOffsetsThatDoNotFit) {
  EXPECT_THAT(refusal(one_tensor("I16", "[2]", "[0, 2]"), "abcd"),
              HasSubstr("of int16 [2] takes 4 bytes, but its data_offsets are [0, 2]"));
  EXPECT_THAT(refusal(one_tensor("U8", "[2]", "[2]"), "abcd"), HasSubstr("its data_offsets are [2]"));
  EXPECT_THAT(refusal(one_tensor("U8", "[2]", "[1, 3]"), "abc"), HasSubstr("a gap or an overlap at byte 0"));
  EXPECT_THAT(refusal(one_tensor("U8", "[4294967296, 4294967296]", "[0, 0]")), HasSubstr("impossible shape"));
  EXPECT_THAT(refusal(one_tensor("U8", "[1000000000000000]", "[0, 1000000000000000]"), "abc"),
              HasSubstr(R"(is cut short: tensor "x" takes 1000000000000000 bytes, and 3 are left)"));
}

TEST_F(SafetensorsFile, WritesAPaddedHeaderAndTheWidestElementsFirst) {
  OutputFile out("out");
  write_safetensors(out, {.tensors = {{"a", {uint8, {1}, {'a'}}}, {"b", {float16, {1, 1}, {'b', 'b'}}}},
                          .metadata = {{"key", "value"}}});
  out.commit();
  EXPECT_EQ(get("out"), safetensors(R"({"__metadata__":{"key":"value"},)"
                                    R"("a":{"data_offsets":[2,3],"dtype":"U8","shape":[1]},)"
                                    R"("b":{"data_offsets":[0,2],"dtype":"F16","shape":[1,1]}}     )",
                                    "bba"));
}

}  // namespace
}  // namespace tegula::tools

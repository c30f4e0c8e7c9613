#include <llvm/Support/xxhash.h>

#include "tests/store/common.h"

namespace tegula::test {
namespace {

using namespace std::string_literals;

// A bundle of version 1, put together without Tegula. Every release must read it, so these bytes never change.
const std::string first_index =
    R"({"tunings":[{"architecture":90,"gpu":"NVIDIA H100","identity":"1d","kernel":"add","key":"n=1024","trials":[)"
    R"({"config":"BLOCK=64","milliseconds":0.25,"won":true},{"config":"BLOCK=8","unfit":"too small","won":false}]}],)"
    R"("variants":[{"architecture":86,"assumptions":["multiple_of_16","one","none"],"cubin":{"offset":0,"size":4},)"
    R"("identity":"2e","kernel":{"hex":"61ff"},"plan":{"shared_bytes":512,"sliced":true,"symbol":"a_","threads":128,)"
    R"("version":1},"signature":"x: *fp32","source":{"offset":4,"size":6}}]})";
const std::string first_data = "\177ELFsource";
const std::string first_bundle =
    "\x89TEGULA\n\x01\x00\x00\x00\xf5\x01\x00\x00"s + first_index + first_data + "\xc4\x78\x5c\x36\xaf\x1f\xae\x14"s;

std::string little_endian(std::uint64_t number, int size) {
  std::string bytes;
  for (int i = 0; i < size; ++i) bytes += static_cast<char>(number >> 8 * i);
  return bytes;
}

/// With a checksum that matches.
std::string sealed(const std::string& index, unsigned version = 1) {
  const std::string bytes =
      "\x89TEGULA\n" + little_endian(version, 4) + little_endian(index.size(), 4) + index + first_data;
  return bytes + little_endian(llvm::xxHash64(bytes), 8);
}

std::string edited(const std::string& from, const std::string& to) {
  return sealed(std::string(first_index).replace(first_index.find(from), from.size(), to));
}

TEST(Format, Version1IsRead) {
  const Archive archive = decode(first_bundle);
  ASSERT_EQ(archive.variants.size(), 1u);
  const StoredVariant& v = archive.variants[0];
  EXPECT_EQ(std::tie(v.kernel, v.identity, v.signature, v.architecture), std::tuple("a\xff", "2e", "x: *fp32", 86));
  EXPECT_EQ(v.assumptions, (std::vector{multiple_of_16, one, none}));
  EXPECT_EQ(std::tie(v.plan.symbol, v.plan.threads, v.plan.shared_bytes, v.plan.sliced),
            std::tuple("a_", 128u, 512u, true));
  EXPECT_EQ(std::tie(v.cubin, v.source), std::tuple("\177ELF", "source"));

  ASSERT_EQ(archive.tunings.size(), 1u);
  const StoredTuning& t = archive.tunings[0];
  EXPECT_EQ(std::tie(t.kernel, t.identity, t.key, t.architecture, t.gpu),
            std::tuple("add", "1d", "n=1024", 90, "NVIDIA H100"));
  EXPECT_THAT(t.trials, testing::ElementsAre(testing::FieldsAre("BLOCK=64", 0.25, "", true),
                                             testing::FieldsAre("BLOCK=8", std::nullopt, "too small", false)));
}

TEST(Format, Version1IsWritten) { EXPECT_EQ(encode(decode(first_bundle)), first_bundle); }

TEST(Format, APlanOfVersion2HasTensorMaps) {
  const auto with_map = [](const std::string& map) {
    std::string index = first_index;
    index.insert(index.find("\"shared_bytes\""), "\"maps\":[" + map + "],");
    return sealed(index.replace(index.find("\"version\":1"), 11, "\"version\":2"));
  };
  const std::string bundle = with_map(R"({"factor":2,"parameters":[0,2],"row_bytes":128,"rows":64})");
  EXPECT_EQ(decode(bundle).variants.at(0).plan.maps, (std::vector<codegen::TensorMap>{{128, 64, {2, {0, 2}}}}));
  EXPECT_EQ(encode(decode(bundle)), bundle);

  const std::pair<const char*, const char*> faults[] = {
      {R"({"factor":2,"parameters":[3],"row_bytes":128,"rows":64})", "parameters"},
      {R"({"factor":2,"parameters":[-1],"row_bytes":128,"rows":64})", "parameters"},
      {R"({"factor":2,"parameters":[],"row_bytes":96,"rows":64})", "row_bytes"},
      {R"({"factor":2,"parameters":[],"row_bytes":128,"rows":257})", "rows"},
      {R"({"parameters":[],"row_bytes":128,"rows":64})", "factor"},
  };
  for (const auto& fault : faults) {
    EXPECT_TRUE(fails_with([&] { decode(with_map(fault.first)); }, {"damaged", fault.second})) << fault.first;
  }
}

TEST(Format, TextsHoldAnyBytes) {
  std::string all;
  for (int byte = 0; byte < 256; ++byte) all += static_cast<char>(byte);
  for (const std::string& text : {all, all.substr(0, 128), "größe"s, ""s}) {
    const Archive archive = decode(encode({{variant(text, all)}, {tuning("k", text)}}));
    EXPECT_EQ(archive.variants.at(0).kernel, text);
    EXPECT_EQ(archive.variants.at(0).cubin, all);
    EXPECT_EQ(archive.tunings.at(0).trials.at(0).config, text);
  }
}

TEST(Format, EveryCutAndEveryFlippedBitIsRefused) {
  for (std::size_t at = 0; at < first_bundle.size(); ++at) {
    EXPECT_TRUE(fails_with([&] { decode(first_bundle.substr(0, at)); }, {at == 0 ? "empty" : "cut short"})) << at;
    for (int bit = 0; bit < 8; ++bit) {
      std::string flipped = first_bundle;
      flipped[at] = static_cast<char>(flipped[at] ^ 1 << bit);
      EXPECT_THROW(decode(flipped), Error) << at;
    }
  }
  EXPECT_TRUE(fails_with([] { decode(first_bundle + "\n"); }, {"checksum"}));
  EXPECT_TRUE(fails_with([] { decode("import triton"); }, {"not a Tegula bundle"}));
}

TEST(Format, UnknownFieldsAreIgnored) {
  for (const std::string field : {"\"tunings\"", "\"gpu\"", "\"config\"", "\"cubin\"", "\"offset\"", "\"threads\""}) {
    EXPECT_EQ(encode(decode(edited(field, R"("later":[1,{"a":null}],)" + field))), first_bundle) << field;
  }
}

TEST(Format, LaterVersionsAreRefusedAsSuch) {
  EXPECT_TRUE(fails_with([] { decode(sealed(first_index, 2)); }, {"format version 2", "newer Tegula"}));
  EXPECT_TRUE(
      fails_with([] { decode(edited("\"version\":1", "\"version\":7")); }, {"plan of version 7", "newer Tegula"}));
}

TEST(Format, AWrongIndexIsRefusedThoughItsChecksumMatches) {
  const struct {
    const char *from, *to, *named;
  } faults[] = {
      {"\"threads\":128", "\"threads\":0", "threads"},
      {"\"threads\":128", "\"threads\":4294967424", "threads"},
      {"\"threads\":128", "\"threads\":\"128\"", "threads"},
      {"\"threads\":128", "\"threads\":128.5", "threads"},
      {":512", ":-512", "shared_bytes"},
      {"\"a_\"", "\"a\\u0000\"", "symbol"},
      {"\"sliced\":true", "\"sliced\":1", "sliced"},
      {"\"offset\":4", "\"offset\":18446744073709551615", "offset"},
      {"\"size\":6", "\"size\":7", "size"},
      {"\"offset\":4,\"size\":6", "\"offset\":0,\"size\":10", "size"},
      {"\"one\"", "\"two\"", "assumptions"},
      {"61ff", "61fg", "kernel"},
      {"\"identity\":\"2e\",", "", "identity"},
      {"\"won\":true", "\"won\":false", "won"},
      {"\"won\":false", "\"won\":true", "won"},
      {"0.25", "[]", "milliseconds"},
      {"\"variants\":[", "\"variants\":[3,", "kernel"},
      {"\"tunings\"", "\"tuning\"", "tunings"},
      {"{", "[", "JSON"},
      {"}}]}", "}}]} 1", "JSON"},
  };
  for (const auto& fault : faults) {
    EXPECT_TRUE(fails_with([&] { decode(edited(fault.from, fault.to)); }, {"damaged", fault.named})) << fault.to;
  }
  const std::string deep = std::string(100'000, '[') + std::string(100'000, ']');
  EXPECT_TRUE(fails_with([&] { decode(edited("\"one\"", deep)); }, {"its index is nested more than 128 deep"}));
  EXPECT_TRUE(fails_with([&] { decode(edited("\"one\"", deep.substr(99'900, 200))); }, {"assumptions"}));
}

}  // namespace
}  // namespace tegula::test

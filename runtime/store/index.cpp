#include "runtime/store/index.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <climits>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "dsl/support/format.h"

namespace tegula::store {
namespace {

using codegen::Specialization;
using Json = nlohmann::json;

/// Raise it for a plan that an older release would launch wrongly by ignoring its new fields. Version 2 has tensor
/// maps, and a plan with none is written as version 1.
constexpr unsigned plan_version = 2;
constexpr unsigned max_threads = 1024, max_shared_bytes = 1 << 24;

constexpr std::pair<Specialization, const char*> assumption_words[] = {
    {Specialization::none, "none"}, {Specialization::one, "one"}, {Specialization::multiple_of_16, "multiple_of_16"}};

/// A JSON string cannot hold every sequence of bytes, and a name can.
Json write_text(std::string_view text) {
  if (llvm::isASCII(llvm::StringRef(text))) return text;
  return {{"hex", llvm::toHex(llvm::StringRef(text), /*LowerCase=*/true)}};
}

Json write_bytes(const std::string& bytes, std::string& data) {
  data += bytes;
  return {{"offset", data.size() - bytes.size()}, {"size", bytes.size()}};
}

Json write(Specialization assumption) {
  for (const auto& [value, word] : assumption_words) {
    if (value == assumption) return word;
  }
  unreachable("an assumption has no stored name");
}

Json write(const cuda::LaunchPlan& plan) {
  Json json = {{"version", plan.maps.empty() ? 1 : plan_version},
               {"symbol", write_text(plan.symbol)},
               {"threads", plan.threads},
               {"shared_bytes", plan.shared_bytes},
               {"sliced", plan.sliced}};
  for (const codegen::TensorMap& map : plan.maps) {
    json["maps"].push_back({{"row_bytes", map.row_bytes},
                            {"rows", map.rows},
                            {"factor", map.stride.factor},
                            {"parameters", map.stride.parameters}});
  }
  return json;
}

Json write(const StoredVariant& variant, std::string& data) {
  Json json = {{"kernel", write_text(variant.kernel)},
               {"identity", write_text(variant.identity)},
               {"signature", write_text(variant.signature)},
               {"architecture", variant.architecture},
               {"assumptions", Json::array()},
               {"plan", write(variant.plan)}};
  for (const Specialization assumption : variant.assumptions) json["assumptions"].push_back(write(assumption));
  if (!variant.cubin.empty()) json["cubin"] = write_bytes(variant.cubin, data);
  if (!variant.source.empty()) json["source"] = write_bytes(variant.source, data);
  return json;
}

Json write(const Trial& trial) {
  Json json = {{"config", write_text(trial.config)}, {"won", trial.won}};
  if (trial.milliseconds && std::isfinite(*trial.milliseconds)) json["milliseconds"] = *trial.milliseconds;
  if (!trial.unfit.empty()) json["unfit"] = write_text(trial.unfit);
  return json;
}

Json write(const StoredTuning& tuning) {
  Json json = {{"kernel", write_text(tuning.kernel)}, {"identity", write_text(tuning.identity)},
               {"key", write_text(tuning.key)},       {"architecture", tuning.architecture},
               {"gpu", write_text(tuning.gpu)},       {"trials", Json::array()}};
  for (const Trial& trial : tuning.trials) json["trials"].push_back(write(trial));
  return json;
}

void require(bool is_sound, std::string_view field) {
  if (!is_sound) fail("it is damaged: its index has a missing or wrong '{}'", field);
}

const Json& read(const Json& object, const char* field, bool (Json::*has_type)() const noexcept) {
  require(object.contains(field) && (object[field].*has_type)(), field);
  return object[field];
}

bool read_flag(const Json& object, const char* field) { return read(object, field, &Json::is_boolean).get<bool>(); }

template <class Number>
Number read_number(const Json& object, const char* field, Number least, Number most) {
  const auto number = read(object, field, &Json::is_number_unsigned).get<std::uint64_t>();
  require(std::cmp_greater_equal(number, least) && std::cmp_less_equal(number, most), field);
  return static_cast<Number>(number);
}

std::string read_text(const Json& object, const char* field) {
  require(object.contains(field), field);
  if (object[field].is_string()) return object[field].get<std::string>();
  std::string text;
  require(object[field].contains("hex"), field);
  const auto digits = read(object[field], "hex", &Json::is_string).get<std::string>();
  require(digits.size() % 2 == 0 && llvm::tryGetFromHex(digits, text), field);
  return text;
}

/// Gives out no more bytes in all than it has, so that a small file cannot fill the memory.
class Data {
 public:
  explicit Data(std::string_view bytes) : bytes_(bytes), left_(bytes.size()) {}

  std::string take(const Json& object, const char* field) {
    if (!object.contains(field)) return {};
    const auto offset = read_number<std::size_t>(object[field], "offset", 0, bytes_.size());
    const auto size = read_number<std::size_t>(object[field], "size", 0, std::min(left_, bytes_.size() - offset));
    left_ -= size;
    return std::string(bytes_.substr(offset, size));
  }

 private:
  std::string_view bytes_;
  std::size_t left_;
};

Specialization read_assumption(const Json& json) {
  const auto* found = llvm::find_if(assumption_words, [&](const auto& named) { return json == named.second; });
  require(found != std::end(assumption_words), "assumptions");
  return found->first;
}

codegen::TensorMap read_map(const Json& json) {
  codegen::TensorMap map{read_number(json, "row_bytes", 32, 128),
                         read_number(json, "rows", 1, codegen::TensorMap::max_rows),
                         {read_number<std::int64_t>(json, "factor", 0, INT64_MAX)}};
  require(std::has_single_bit(static_cast<unsigned>(map.row_bytes)), "row_bytes");
  for (const Json& place : read(json, "parameters", &Json::is_array)) {
    require(place.is_number_unsigned() && place <= UINT_MAX, "parameters");
    map.stride.parameters.push_back(place.get<unsigned>());
  }
  return map;
}

cuda::LaunchPlan read_plan(const Json& json, const std::string& kernel) {
  if (const unsigned version = read_number(json, "version", 1u, UINT_MAX); version > plan_version) {
    fail("it has a launch plan of version {} for {}, and this release reads up to {}: it needs a newer Tegula", version,
         kernel, plan_version);
  }
  cuda::LaunchPlan plan{read_text(json, "symbol"), read_number(json, "threads", 1u, max_threads),
                        read_number(json, "shared_bytes", 0u, max_shared_bytes), read_flag(json, "sliced")};
  require(!plan.symbol.empty() && !llvm::is_contained(plan.symbol, '\0'), "symbol");
  if (!json.contains("maps")) return plan;
  for (const Json& map : read(json, "maps", &Json::is_array)) plan.maps.push_back(read_map(map));
  return plan;
}

StoredVariant read_variant(const Json& json, Data& data) {
  StoredVariant variant{read_text(json, "kernel"), read_text(json, "identity"), read_text(json, "signature"),
                        read_number(json, "architecture", 1, INT_MAX)};
  // First, since a later plan may come with assumptions that this release does not know.
  variant.plan = read_plan(read(json, "plan", &Json::is_object), variant.kernel);
  for (const Json& word : read(json, "assumptions", &Json::is_array)) {
    variant.assumptions.push_back(read_assumption(word));
  }
  for (const codegen::TensorMap& map : variant.plan.maps) {
    require(llvm::all_of(map.stride.parameters, [&](unsigned place) { return place < variant.assumptions.size(); }),
            "parameters");
  }
  variant.cubin = data.take(json, "cubin");
  variant.source = data.take(json, "source");
  require(!variant.cubin.empty() || !variant.source.empty(), "cubin");
  return variant;
}

Trial read_trial(const Json& json) {
  Trial trial{.config = read_text(json, "config"), .won = read_flag(json, "won")};
  if (json.contains("milliseconds")) trial.milliseconds = read(json, "milliseconds", &Json::is_number).get<double>();
  if (json.contains("unfit")) trial.unfit = read_text(json, "unfit");
  return trial;
}

StoredTuning read_tuning(const Json& json) {
  StoredTuning tuning{read_text(json, "kernel"), read_text(json, "identity"), read_text(json, "key"),
                      read_number(json, "architecture", 1, INT_MAX), read_text(json, "gpu")};
  for (const Json& trial : read(json, "trials", &Json::is_array)) tuning.trials.push_back(read_trial(trial));
  require(llvm::count_if(tuning.trials, [](const Trial& trial) { return trial.won; }) == 1, "won");
  return tuning;
}

}  // namespace

std::string write_index(const Archive& archive, std::string_view key, std::string& data) {
  Json json = {{"variants", Json::array()}, {"tunings", Json::array()}};
  if (!key.empty()) json["cache_key"] = write_text(key);
  for (const StoredVariant& variant : archive.variants) json["variants"].push_back(write(variant, data));
  for (const StoredTuning& tuning : archive.tunings) json["tunings"].push_back(write(tuning));
  return json.dump();
}

Archive read_index(std::string_view index, std::string_view key, std::string_view data) {
  const Json json = Json::parse(index, nullptr, /*allow_exceptions=*/false);
  if (!json.is_object()) fail("it is damaged: its index is not a JSON object");
  if (key.empty() && json.contains("cache_key")) fail("it is an entry of a cache, which `tegula bundle` can pack");
  if (!key.empty()) require(read_text(json, "cache_key") == key, "cache_key");

  Archive archive;
  Data bytes(data);
  for (const Json& variant : read(json, "variants", &Json::is_array)) {
    archive.variants.push_back(read_variant(variant, bytes));
  }
  for (const Json& tuning : read(json, "tunings", &Json::is_array)) archive.tunings.push_back(read_tuning(tuning));
  return archive;
}

}  // namespace tegula::store

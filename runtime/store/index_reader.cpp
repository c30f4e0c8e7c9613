#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <climits>
#include <nlohmann/json.hpp>
#include <sstream>
#include <utility>

#include "dsl/support/format.h"
#include "runtime/store/index.h"
#include "runtime/store/json_limits.h"

namespace tegula::store {
namespace {

using codegen::Specialization;
using Json = nlohmann::json;

constexpr unsigned max_threads = 1024, max_shared_bytes = 1 << 24;

/// The library's arrays and objects allocate as they are destroyed, unless they are empty, and that ends the process if
/// memory has run out. This holds the tree from its first value on, and empties it from the leaves up.
struct Tree {
  ~Tree() { empty(root); }

  bool parse(std::string_view text) try {
    std::istringstream stream{std::string(text)};
    return (stream >> root >> std::ws).eof();
  } catch (const Json::exception&) {
    return false;
  }

  static void empty(Json& json) {
    if (!json.is_structured()) return;
    for (Json& item : json) empty(item);
    json.clear();
  }

  Json root;
};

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
  require(json.is_string(), "assumptions");
  const auto& word = json.get_ref<const std::string&>();  // to compare JSON would allocate where nothing may be thrown
  const auto* found = llvm::find_if(assumption_words, [&](const auto& named) { return word == named.second; });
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

Archive read_index(std::string_view index, std::string_view key, std::string_view data) {
  if (const auto excess = json_excess(index)) fail("its index {}", *excess);
  Tree tree;
  const Json& json = tree.root;
  if (!tree.parse(index) || !json.is_object()) fail("it is damaged: its index is not a JSON object");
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

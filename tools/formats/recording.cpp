#include "tools/formats/recording.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>

#include "dsl/support/dtype_names.h"
#include "tools/formats/json.h"
#include "tools/formats/safetensors.h"

namespace tegula::tools {
namespace {

using Metadata = std::map<std::string, std::string>;

constexpr std::string_view format_version = "1";
constexpr int deepest_tuple = 32;
constexpr std::size_t max_values = 4096, max_name_bytes = 1024;

/// A float that JSON lacks may be passed at run time. Anything else stays a constant, which the kernel's module
/// evaluates.
Const constant_of(const std::string& python) {
  return python.starts_with("float(") ? python::evaluate_text(python) : Const(Expression{python});
}

class Parser {
 public:
  Parser(const InputFile& file, const Json& launch)
      : file_(file), launch_(launch), recording_{launch.at("kernel"), launch.at("module")} {}

  Recording parse() && {
    for (const auto& source : launch_.at("sources").items()) {
      recording_.sources[source.key()] = {source.value().at("path"), source.value().at("text")};
    }
    if (!recording_.sources.contains(Recording::main_source)) file_.refuse("lacks the kernel's source");
    recording_.grid = parse_grid(launch_.at("grid"));
    for (const Json& storage : launch_.at("storages")) recording_.storages.push_back(parse_storage(storage));
    for (const Json& argument : launch_.at("arguments")) add_argument(argument.at("name"), argument.at("value"));
    for (const char* option : {"num_warps", "num_stages", "debug"}) {
      if (launch_.at("options").contains(option)) add_argument(option, launch_["options"][option]);
    }
    for (std::size_t i = 0; i < recording_.storages.size(); ++i) {
      if (std::ranges::count(recording_.pointers, i, &Recording::Pointer::storage) > 0) continue;
      file_.refuse("has no argument that points into storage {}", i);
    }

    const Json& triton = launch_.at("triton");
    recording_.device = triton.at("device");
    if (triton.contains("milliseconds")) recording_.milliseconds = triton["milliseconds"].get<double>();
    recording_.repeats = triton.value("repeats", true);
    return std::move(recording_);
  }

 private:
  /// The library would make an integer of any number, and of a bool.
  std::int64_t whole(const Json& json, std::string_view what) const {
    if (!json.is_number_unsigned() || json.get<std::int64_t>() < 0) {
      file_.refuse("has a damaged description of its launch: {} is not a whole number below 2^63", what);
    }
    return json;
  }

  Grid parse_grid(const Json& json) const {
    const auto length = [&](int axis) { return whole(json.at(axis), "a length of the grid"); };
    const Grid grid(length(0), length(1), length(2));
    if (json.size() != 3 || grid.x > INT32_MAX || std::max(grid.y, grid.z) > UINT16_MAX) {
      file_.refuse("has a grid that Triton cannot launch: it takes three lengths, up to 2^31 - 1, 65535 and 65535");
    }
    return grid;
  }

  Recording::Storage parse_storage(const Json& json) const {
    Recording::Storage storage{whole(json.at("bytes"), "a storage's size"), json.at("changes")};
    if (json.contains("seed"))
      storage.seed = {whole(json["seed"], "a seed"), json.at("range").at(0), json.at("range").at(1)};
    return storage;
  }

  void add_argument(const std::string& name, const Json& json) {
    if (name.size() > max_name_bytes) file_.refuse("has an argument whose name is over {} bytes", max_name_bytes);
    recording_.arguments.emplace_back(name, parse_value(name, json, 0));
  }

  Recording::Value parse_value(const std::string& name, const Json& json, int depth) {
    if (++values_ > max_values) file_.refuse("has more than {} arguments and items of tuples", max_values);
    if (json.is_null()) return {Const()};
    if (json.is_boolean()) return {Const(json.get<bool>())};
    if (json.is_number_unsigned()) return {Const(json.get<std::uint64_t>())};
    if (json.is_number_integer()) return {Const(json.get<std::int64_t>())};
    if (json.is_number()) return {Const(json.get<double>())};
    if (json.is_string()) return {Const(json.get<std::string>())};
    if (json.contains("python")) return {constant_of(json["python"])};
    if (json.contains("storage")) return {recording_.pointers.emplace_back(parse_pointer(name, json))};

    if (depth == deepest_tuple) file_.refuse("has tuples that are nested more than {} deep", depth);
    std::vector<Recording::Value> items;
    if (!json.is_array()) items.push_back({Const(Expression{json.at("class")})});
    for (const Json& item : json.is_array() ? json : json.at("fields")) {
      items.push_back(parse_value(sformat("{}.{}", name, items.size()), item, depth + 1));
    }
    return {std::move(items)};
  }

  Recording::Pointer parse_pointer(const std::string& name, const Json& json) const {
    const std::string dtype = json.at("dtype");
    const std::optional<DType> element = element_named(dtype);
    if (!element) file_.refuse("{} has the unsupported dtype {}", in_quotes(name), in_quotes(dtype));
    Recording::Pointer pointer{name, static_cast<std::size_t>(whole(json["storage"], "a storage's index")),
                               whole(json.at("offset"), "an offset"), *element};
    if (pointer.storage >= recording_.storages.size() || pointer.offset > recording_.storages[pointer.storage].size ||
        pointer.offset % element->itemsize() != 0) {
      file_.refuse("{} points to no element of a storage", in_quotes(name));
    }
    pointer.end = end_of(pointer, json.at("shape"), json.at("strides"));
    return pointer;
  }

  /// A reinterpreted tensor keeps the shape that it had, which may then reach beyond the storage.
  std::int64_t end_of(const Recording::Pointer& pointer, const Json& shape, const Json& strides) const {
    const auto room = static_cast<std::uint64_t>(recording_.storages[pointer.storage].size - pointer.offset);
    std::uint64_t elements = 1;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      const std::uint64_t length = whole(shape.at(axis), "a length"), stride = whole(strides.at(axis), "a stride");
      if (length == 0) return pointer.offset;
      elements = llvm::SaturatingMultiplyAdd(length - 1, stride, elements);
    }
    const auto bytes = llvm::SaturatingMultiply<std::uint64_t>(elements, pointer.element.itemsize());
    return pointer.offset + static_cast<std::int64_t>(std::min(bytes, room));
  }

  const InputFile& file_;
  const Json& launch_;
  Recording recording_;
  std::size_t values_ = 0;
};

Recording parse(const InputFile& file, const Metadata& metadata) {
  const auto version = metadata.find("tegula.recording");
  if (version == metadata.end() || !metadata.contains("launch")) file.refuse("is not a recording of tegula-record");
  if (version->second != format_version) {
    file.refuse("is a recording in format {}, and this Tegula reads format {}. Use a later one",
                in_quotes(version->second), format_version);
  }
  return read_json(file, metadata.at("launch"), "description of its launch",
                   [&](const Json& launch) { return Parser(file, launch).parse(); });
}

InputFile open(const std::string& path) {
  InputFile file(path);
  if (!is_safetensors(file)) file.refuse("is not a recording of tegula-record");
  return file;
}

}  // namespace

bool Recording::is_for_timing() const {
  return std::ranges::any_of(storages, [](const Storage& storage) { return storage.seed.has_value(); });
}

Recording read_recorded_launch(const std::string& path) {
  InputFile file = open(path);
  return parse(file, read_metadata(file));
}

Recording read_recording(const std::string& path) {
  InputFile file = open(path);
  Safetensors contents = read_safetensors(file);
  Recording recording = parse(file, contents.metadata);
  for (std::size_t i = 0; i < recording.storages.size(); ++i) {
    Recording::Storage& storage = recording.storages[i];
    const auto take = [&](std::string_view when) {
      const auto found = contents.tensors.find(sformat("{}.{}", when, i));
      if (found == contents.tensors.end() || std::ssize(found->second.bytes) != storage.size) {
        file.refuse("lacks the tensor {}.{} of {} bytes", when, i, storage.size);
      }
      return std::move(contents.tensors.extract(found).mapped().bytes);
    };
    if (!storage.seed) storage.before = take("before");
    if (storage.changes && !recording.is_for_timing()) storage.after = take("after");
  }
  // Results that would go unread must not pass for compared.
  if (!contents.tensors.empty()) {
    file.refuse("has the tensor {}, which its launch does not mention", in_quotes(contents.tensors.begin()->first));
  }
  return recording;
}

}  // namespace tegula::tools

#include "tools/formats/safetensors.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "tools/formats/json.h"
#include "tools/formats/memory.h"

namespace tegula::tools {
namespace {

constexpr std::size_t length_bytes = 8;
constexpr std::uint64_t most_header_bytes = 100'000'000;  // the format's own limit
constexpr const char* metadata_key = "__metadata__";

constexpr std::pair<std::string_view, DType> type_names[] = {
    {"BOOL", int1},     {"I8", int8},     {"I16", int16},   {"I32", int32},          {"I64", int64},
    {"U8", uint8},      {"U16", uint16},  {"U32", uint32},  {"U64", uint64},         {"F16", float16},
    {"BF16", bfloat16}, {"F32", float32}, {"F64", float64}, {"F8_E4M3", float8e4nv}, {"F8_E5M2", float8e5}};

/// What the header says of one tensor.
struct Entry {
  std::string name;
  DType dtype;
  Shape shape;
  std::array<std::int64_t, 2> offsets;
};

struct Header {
  std::vector<Entry> entries;
  std::map<std::string, std::string> metadata;
};

Entry parse_entry(const InputFile& file, const std::string& name, const Json& json) {
  const auto lengths = [&](const char* field) {
    const Json& list = json.at(field);
    const auto is_length = [](const Json& item) { return item.is_number_unsigned() && item.get<std::int64_t>() >= 0; };
    if (!list.is_array() || !std::all_of(list.begin(), list.end(), is_length)) {
      file.refuse("the {} of tensor {} is not a list of whole numbers below 2^63", field, in_quotes(name));
    }
    return list.get<Shape>();
  };
  const auto type_name = json.at("dtype").get<std::string>();
  const auto* type = std::ranges::find(type_names, type_name, [](const auto& entry) { return entry.first; });
  if (type == std::end(type_names)) {
    file.refuse("tensor {} has the unsupported dtype {}", in_quotes(name), in_quotes(type_name));
  }

  const Shape shape = lengths("shape");
  const Shape offsets = lengths("data_offsets");
  const std::size_t bytes = checked_bytes(file, type->second, shape);
  if (offsets.size() != 2 || static_cast<std::size_t>(offsets[1]) - offsets[0] != bytes) {
    file.refuse("tensor {} of {} {} takes {} bytes, but its data_offsets are {}", in_quotes(name), type->second,
                spell(shape), bytes, shortened(spell(offsets)));
  }
  return {name, type->second, shape, {offsets[0], offsets[1]}};
}

Header read_header(InputFile& file) {
  if (!is_safetensors(file)) file.refuse("is not a safetensors file");
  const std::size_t length = from_little_endian(as_text(file.read(length_bytes, "the header's length")));
  const Bytes text = file.read(length, "the header");
  return read_json(file, as_text(text), "safetensors header", [&](const Json& json) {
    Header header;
    for (const auto& item : json.items()) {
      if (item.key() != metadata_key) {
        header.entries.push_back(parse_entry(file, item.key(), item.value()));
      } else if (!item.value().is_null()) {
        item.value().get_to(header.metadata);
      }
    }
    return header;
  });
}

/// Puts the entries in the file's order, and refuses whatever can be refused before any tensor is read.
void lay_out(const InputFile& file, std::vector<Entry>& entries) {
  std::ranges::sort(entries, {}, &Entry::offsets);
  std::int64_t position = 0;
  for (const auto& [name, dtype, shape, offsets] : entries) {
    const std::string what = "tensor " + in_quotes(name);
    if (offsets[0] != position) {
      file.refuse("{} starts at byte {} of the data, leaving a gap or an overlap at byte {}", what, offsets[0],
                  position);
    }
    file.expect(position, offsets[1] - position, what);
    position = offsets[1];
  }
  if (const auto shortage = memory_shortage(position)) file.refuse("its tensors take {}", *shortage);
}

Safetensors read_tensors(InputFile& file, Header header) {
  lay_out(file, header.entries);
  Safetensors contents{.metadata = std::move(header.metadata)};
  for (const Entry& entry : header.entries) {
    contents.tensors.emplace(entry.name,
                             HostTensor::read(file, entry.dtype, entry.shape, "tensor " + in_quotes(entry.name)));
  }
  return contents;
}

}  // namespace

std::string in_quotes(const std::string& text) {
  return Json(shortened(text)).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string list_names(const std::set<std::string>& names) {
  const std::size_t listed = std::min<std::size_t>(names.size(), 20);
  const std::string first = joined(std::vector(names.begin(), std::next(names.begin(), listed)), in_quotes);
  return listed < names.size() ? sformat("{} and {} more", first, names.size() - listed) : first;
}

bool is_safetensors(const InputFile& file) {
  const std::string_view head = file.head();
  return head.size() >= length_bytes + 2 && from_little_endian(head.substr(0, length_bytes)) <= most_header_bytes &&
         head[length_bytes] == '{' && head.find_first_of("\"} \t\r\n", length_bytes) == length_bytes + 1;
}

Safetensors read_safetensors(InputFile& file) { return read_tensors(file, read_header(file)); }

std::map<std::string, std::string> read_metadata(InputFile& file) { return read_header(file).metadata; }

HostTensor read_only_tensor(InputFile& file, const Preview& preview) {
  Header header = read_header(file);
  const std::size_t count = header.entries.size();
  if (count == 0) file.refuse("holds no tensor");
  if (count > 1) {
    file.refuse("holds {} tensors ({}, {}{}), and exactly one is needed", count, in_quotes(header.entries[0].name),
                in_quotes(header.entries[1].name), count > 2 ? ", ..." : "");
  }
  if (preview) preview(header.entries[0].dtype, header.entries[0].shape);
  return std::move(read_tensors(file, std::move(header)).tensors.begin()->second);
}

void write_safetensors(OutputFile& file, const Safetensors& contents) {
  Json json = Json::object();
  if (!contents.metadata.empty()) json[metadata_key] = contents.metadata;

  // With the widest elements first, every tensor is aligned for a reader that maps the file.
  std::vector<std::string_view> data;
  std::size_t position = 0;
  for (const int width : {8, 4, 2, 1}) {
    for (const auto& [name, tensor] : contents.tensors) {
      if (tensor.dtype.itemsize() != width) continue;
      const auto* type = std::ranges::find(type_names, tensor.dtype, [](const auto& entry) { return entry.second; });
      ensure(type != std::end(type_names), "a tensor of pointers");
      const std::size_t start = std::exchange(position, position + tensor.bytes.size());
      json[name] = {{"dtype", type->first}, {"shape", tensor.shape}, {"data_offsets", {start, position}}};
      data.push_back(as_text(tensor.bytes));
    }
  }

  std::string header = json.dump();
  header.append(-header.size() % 8, ' ');
  file.write_little_endian(header.size(), length_bytes);
  file.write(header);
  for (const std::string_view bytes : data) file.write(bytes);
}

}  // namespace tegula::tools

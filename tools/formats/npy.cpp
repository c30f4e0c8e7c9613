#include "tools/formats/npy.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstring>
#include <optional>
#include <utility>

namespace tegula::tools {
namespace {

constexpr std::string_view signature = "\x93NUMPY";
constexpr std::size_t max_header_bytes = 1 << 20;

constexpr std::pair<std::string_view, DType> type_codes[] = {
    {"b1", int1},   {"i1", int8},   {"i2", int16},  {"i4", int32},   {"i8", int64},   {"u1", uint8},
    {"u2", uint16}, {"u4", uint32}, {"u8", uint64}, {"f2", float16}, {"f4", float32}, {"f8", float64}};

/// NumPy's `longdouble` is the compiler's. It has a DType only while it is being read.
constexpr DType long_double(detail::NumberKind::ieee_float, 8 * sizeof(long double));

struct Header {
  std::string descr;
  bool fortran_order = false;
  Shape shape;
};

/// Reads `{'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }`.
class HeaderParser {
 public:
  HeaderParser(const InputFile& file, std::string_view text) : file_(file), rest_(text) {}

  Header parse() {
    std::optional<std::string> descr;
    std::optional<bool> fortran_order;
    std::optional<Shape> shape;
    list("{", "}", [&] {
      const std::string key = string();
      require(accept(":"), "':'");
      if (key == "descr") {
        if (accept("[")) file_.refuse("holds records with named fields, not plain numbers");
        descr = string();
      } else if (key == "fortran_order") {
        fortran_order = accept("True");
        require(*fortran_order || accept("False"), "True or False");
      } else {
        require(key == "shape", "descr, fortran_order or shape");
        shape.emplace();
        list("(", ")", [&] { shape->push_back(integer()); });
      }
    });
    require(descr && fortran_order && shape, "all of descr, fortran_order and shape");
    return {*descr, *fortran_order, *shape};
  }

 private:
  template <class Item>
  void list(std::string_view open, std::string_view close, const Item& item) {
    require(accept(open), sformat("'{}'", open));
    while (!accept(close)) {
      item();
      if (accept(close)) return;
      require(accept(","), sformat("',' or '{}'", close));
    }
  }

  std::string string() {
    const std::string_view quote = accept("\"") ? "\"" : "'";
    require(quote == "\"" || accept(quote), "a string");
    std::string text;
    for (; !rest_.starts_with(quote); rest_.remove_prefix(1)) {
      require(!rest_.empty() && std::isprint(static_cast<unsigned char>(rest_[0])), "the end of a string");
      text += rest_[0];
    }
    accept(quote);
    return text;
  }

  std::int64_t integer() {
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    require(error == std::errc(), "a length below 2^63");
    rest_.remove_prefix(end - rest_.data());
    accept("L");  // as Python 2 wrote it
    return value;
  }

  bool accept(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void require(bool found, std::string_view wanted) const {
    if (!found) file_.refuse("has a damaged .npy header: expected {}", wanted);
  }

  const InputFile& file_;
  std::string_view rest_;
};

Header read_header(InputFile& file) {
  const int version = file.read(signature.size() + 2, "the .npy signature")[signature.size()];
  if (version < 1 || version > 3) file.refuse("is a .npy file of version {}, and only 1 to 3 are known", version);
  const std::size_t length = from_little_endian(as_text(file.read(version == 1 ? 2 : 4, "the header's length")));
  if (length > max_header_bytes) file.refuse("claims a header of {} bytes, and the limit is 1 MiB", length);
  return HeaderParser(file, as_text(file.read(length, "the header"))).parse();
}

DType parse_dtype(const InputFile& file, std::string_view descr) {
  const std::string_view code = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
  for (const auto& [known, dtype] : type_codes) {
    if (code == known) return dtype;
  }
  if (code == sformat("f{}", sizeof(long double))) return long_double;
  file.refuse("holds elements of NumPy's type '{}', which is not a bool, an integer or a float", shortened(descr));
}

void swap_bytes(HostTensor& tensor) {
  const int width = tensor.dtype.itemsize();
  for (auto at = tensor.bytes.begin(); at != tensor.bytes.end(); at += width) std::reverse(at, at + width);
}

HostTensor from_fortran_order(const HostTensor& source) {
  const Shape& shape = source.shape;
  const int width = source.dtype.itemsize();
  Shape strides(shape.size(), width);
  for (std::size_t axis = 1; axis < shape.size(); ++axis) strides[axis] = strides[axis - 1] * shape[axis - 1];

  HostTensor result = HostTensor::zeros(source.dtype, shape);
  Shape index(shape.size());
  std::int64_t from = 0;
  for (std::size_t to = 0; to < result.bytes.size(); to += width) {
    std::memcpy(&result.bytes[to], &source.bytes[from], width);
    // The index counts up like an odometer.
    for (std::size_t axis = shape.size(); axis-- > 0;) {
      from += strides[axis];
      if (++index[axis] < shape[axis]) break;
      from -= strides[axis] * shape[axis];
      index[axis] = 0;
    }
  }
  return result;
}

HostTensor from_long_double(const HostTensor& source) {
  HostTensor result = HostTensor::zeros(float64, source.shape);
  std::ranges::copy(source.as<long double>(), result.as<double>().begin());
  return result;
}

}  // namespace

bool is_npy(const InputFile& file) { return file.head().starts_with(signature); }

HostTensor read_npy(InputFile& file, const Preview& preview) {
  if (!is_npy(file)) file.refuse("is not a .npy file");
  const Header header = read_header(file);
  const DType dtype = parse_dtype(file, header.descr);
  file.expect(0, checked_bytes(file, dtype, header.shape), "the array");
  if (preview) preview(dtype == long_double ? float64 : dtype, header.shape);
  HostTensor tensor = HostTensor::read(file, dtype, header.shape, "the array");
  if (header.descr.starts_with('>')) swap_bytes(tensor);
  if (header.fortran_order) tensor = from_fortran_order(tensor);
  if (tensor.dtype == long_double) tensor = from_long_double(tensor);
  return tensor;
}

void write_npy(OutputFile& file, const HostTensor& tensor) {
  const auto* type = std::ranges::find(type_codes, tensor.dtype, [](const auto& entry) { return entry.second; });
  if (type == std::end(type_codes)) file.refuse(sformat(".npy has no {}, so use .safetensors", tensor.dtype));

  std::string header = sformat("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                               tensor.dtype.itemsize() == 1 ? '|' : '<', type->first, joined(tensor.shape),
                               tensor.shape.size() == 1 ? "," : "");
  // The elements start at a multiple of 64 bytes.
  header.append(63 - (signature.size() + 4 + header.size()) % 64, ' ') += '\n';
  file.write(signature);
  file.write_little_endian(1, 2);
  file.write_little_endian(header.size(), 2);
  file.write(header);
  file.write(as_text(tensor.bytes));
}

}  // namespace tegula::tools

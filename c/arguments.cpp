#include "arguments.h"

#include <utility>

namespace tegula::c {
namespace {

/// Far past any real kernel's needs. They catch a count that was never set, and a tuple that holds itself.
constexpr std::int64_t max_count = 1 << 16;
constexpr int max_depth = 16;

std::span<const tegula_argument> listed(const tegula_argument* first, std::int64_t count, std::string_view name) {
  if (count < 0 || count > max_count) {
    throw Error("the count of " + quote(name) + " is " + std::to_string(count) + ", but must be from 0 to " +
                std::to_string(max_count));
  }
  return {count == 0 ? first : required(first, name), static_cast<std::size_t>(count)};
}

std::span<const tegula_argument> items_of(const tegula_argument& tuple) {
  if (tuple.kind != TEGULA_ARG_TUPLE) throw Error("it must be a TEGULA_ARG_TUPLE");
  return listed(tuple.items, tuple.integer, "items");
}

std::string_view name_of(const tegula_argument& argument) { return argument.name ? argument.name : ""; }

Argument read_integer(std::int64_t value, std::uint32_t dtype) {
  if (dtype == 0) return std::in_range<int>(value) ? Argument(static_cast<int>(value)) : Argument(value);
  if (dtype == TEGULA_UINT64) return scalar(static_cast<std::uint64_t>(value), uint64);
  return scalar(value, read_dtype(dtype));
}

Const read_constant(const tegula_argument& given) { return ArgumentReader().read(given).value(); }

}  // namespace

std::vector<NamedArgument> ArgumentReader::read_all(const tegula_argument* arguments, std::size_t count) {
  const auto given = listed(arguments, static_cast<std::int64_t>(count), "arguments");
  std::vector<NamedArgument> all;
  all.reserve(count);
  for (const tegula_argument& argument : given) {
    const std::string_view name = name_of(argument);
    const auto subject = [&] { return "argument " + (name.empty() ? std::to_string(all.size()) : quote(name)); };
    all.push_back({name, about(subject, [&] { return read(argument); })});
  }
  return all;
}

Argument ArgumentReader::read(const tegula_argument& argument, int depth) {
  switch (argument.kind) {
    case TEGULA_ARG_NONE: return None();
    case TEGULA_ARG_TENSOR: return views_.emplace_front(tensors_(argument.tensor, "tensor"));
    case TEGULA_ARG_POINTER: return read_pointer(argument.pointer, argument.dtype);
    case TEGULA_ARG_INTEGER: return read_integer(argument.integer, argument.dtype);
    case TEGULA_ARG_REAL:
      return argument.dtype == 0 ? Argument(argument.real) : scalar(argument.real, read_dtype(argument.dtype));
    case TEGULA_ARG_BOOL: return argument.integer != 0;
    case TEGULA_ARG_DTYPE: return read_dtype(argument.dtype);
    case TEGULA_ARG_STRING: return required(argument.text, "text");
    case TEGULA_ARG_EXPRESSION: return expressions_.emplace_front(Expression{required(argument.text, "text")});
    case TEGULA_ARG_STREAM: return Stream(const_cast<void*>(argument.pointer));
    case TEGULA_ARG_DEVICE: return read_device(argument.integer);
    case TEGULA_ARG_TUPLE: {
      if (depth == max_depth) throw Error("tuples are nested more than " + std::to_string(max_depth) + " deep");
      std::vector<Argument>& items = tuples_.emplace_front();
      for (const tegula_argument& item : items_of(argument)) items.push_back(read(item, depth + 1));
      return items;
    }
    default: throw Error(std::to_string(argument.kind) + " is not a kind: use a constant such as TEGULA_ARG_TENSOR");
  }
}

void read_option(const tegula_argument& given, bool& value) { value = read_constant(given).as<bool>(); }
void read_option(const tegula_argument& given, int& value) { value = read_constant(given).as<int>(); }
void read_option(const tegula_argument& given, std::int64_t& value) { value = read_constant(given).as<std::int64_t>(); }
void read_option(const tegula_argument& given, double& value) { value = read_constant(given).as<double>(); }

void read_option(const tegula_argument& given, View& value) {
  if (given.kind != TEGULA_ARG_TENSOR) throw Error("it must be a TEGULA_ARG_TENSOR");
  value = TensorReader()(given.tensor, "tensor");
}

void read_option(const tegula_argument& given, Stream& value) {
  if (given.kind != TEGULA_ARG_STREAM) throw Error("it must be a TEGULA_ARG_STREAM");
  value = Stream(const_cast<void*>(given.pointer));
}

void read_option(const tegula_argument& given, Config& value) {
  for (const tegula_argument& item : items_of(given)) {
    if (name_of(item).empty()) throw Error("each of its items must have a name");
    value.entries.push_back({item.name, about([&] { return quote(item.name); }, [&] { return read_constant(item); })});
  }
}

void read_option(const tegula_argument& given, std::vector<std::string>& value) {
  for (const tegula_argument& item : items_of(given)) value.push_back(read_constant(item).as<std::string>());
}

void read_option(const tegula_argument& given, std::array<std::int64_t, 8>& value) {
  const auto items = items_of(given);
  if (items.size() != value.size()) throw Error("it must have 8 items, but has " + std::to_string(items.size()));
  for (std::size_t i = 0; i < value.size(); ++i) read_option(items[i], value[i]);
}

void read_options(const tegula_argument* options, std::size_t count, std::initializer_list<Option> known) {
  const auto all = listed(options, static_cast<std::int64_t>(count), "options");
  for (const tegula_argument& given : all) {
    const std::string_view name = name_of(given);
    const Option* option = std::ranges::find(known, name, &Option::name);
    if (option == known.end()) {
      std::string names;
      for (const Option& other : known) (names += names.empty() ? "" : ", ") += other.name;
      throw Error((name.empty() ? "an option has no name" : "there is no option " + quote(name)) + ": use " + names);
    }
    if (std::ranges::count(all, name, name_of) > 1) throw Error("option " + quote(name) + " is given twice");
    if (given.kind == TEGULA_ARG_NONE) continue;
    about([&] { return "option " + quote(name); }, [&] { option->set(given, option->variable); });
  }
}

}  // namespace tegula::c

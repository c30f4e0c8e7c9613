// A launch's arguments and a function's options, from what C says of them.
#pragma once

#include <tegula/c.h>
#include <tegula/tuning.h>

#include <array>
#include <forward_list>
#include <memory_resource>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "errors.h"
#include "tensors.h"

namespace tegula::c {

/// Makes Arguments, and keeps what they refer to.
class ArgumentReader {
 public:
  std::vector<NamedArgument> read_all(const tegula_argument* arguments, std::size_t count);
  Argument read(const tegula_argument& argument, int depth = 0);

 private:
  TensorReader tensors_;
  std::array<std::byte, 4096> room_;  // for the views of all but the longest launches
  std::pmr::monotonic_buffer_resource arena_{room_.data(), room_.size()};
  std::pmr::forward_list<View> views_{&arena_};
  std::forward_list<Expression> expressions_;
  std::forward_list<std::vector<Argument>> tuples_;
};

void read_option(const tegula_argument& given, bool& value);
void read_option(const tegula_argument& given, int& value);
void read_option(const tegula_argument& given, std::int64_t& value);
void read_option(const tegula_argument& given, double& value);
void read_option(const tegula_argument& given, View& value);
void read_option(const tegula_argument& given, Stream& value);
void read_option(const tegula_argument& given, Config& value);
void read_option(const tegula_argument& given, std::vector<std::string>& value);
void read_option(const tegula_argument& given, std::array<std::int64_t, 8>& value);

/// An option's name, and the variable that it sets.
struct Option {
  template <class T>
  Option(std::string_view its_name, T& its_variable)
      : name(its_name),
        variable(&its_variable),
        set([](const tegula_argument& given, void* to) { read_option(given, *static_cast<T*>(to)); }) {}

  std::string_view name;
  void* variable;
  void (*set)(const tegula_argument& given, void* variable);
};

/// Sets the variables of the options that are given, and refuses any other name.
void read_options(const tegula_argument* options, std::size_t count, std::initializer_list<Option> known);

}  // namespace tegula::c

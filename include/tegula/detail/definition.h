// What a kernel is before it is launched: its parameters, its body and how it is tuned. Not for users.
#pragma once

#include <tegula/const.h>
#include <tegula/tensor.h>
#include <tegula/tuning.h>

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#pragma GCC visibility push(default)
namespace tegula::detail {

/// A parameter of Triton source takes `any` argument: numbers and pointers are known at run time, the rest is constant.
enum class ParameterKind { tensor, tuple, constant, any };

/// What the body gets for one parameter.
struct Traced {
  std::variant<Tensor, std::vector<Traced>, Const> held;
};

struct Parameter {
  std::string name;
  ParameterKind kind;
  /// Throws Error if a constant's C++ type cannot hold the value.
  void (*check)(const Const&) = nullptr;
  bool specialize = true;
  /// If given, a number is converted to this type.
  std::optional<DType> dtype{};
};

struct Definition {
  std::string name;
  Location location;
  std::vector<Parameter> parameters{};
  std::function<void(std::span<Traced>)> body{};
  Tuning tuning{};
  Config defaults{};
  std::vector<Heuristic> heuristics{};
  /// Whether each launch is in debug mode unless it says otherwise.
  bool debug = false;
  /// What could not be read of Triton source's decorators and defaults. It is told if a parameter has no value.
  std::string unread{};
};

/// The names in the text of a C++ parameter list.
std::vector<std::string> parameter_names(std::string_view declarations);

template <class T>
decltype(auto) constant_as(const Const& value) {
  if constexpr (std::same_as<T, Const>) {
    return value;
  } else if constexpr (std::same_as<T, const char*>) {
    return value.as<std::string>().c_str();
  } else {
    return value.as<T>();
  }
}

template <class T>
inline constexpr bool is_run_time = std::same_as<T, Tensor> || std::same_as<T, std::vector<Tensor>>;

template <class T>
Parameter parameter(std::string name) {
  if constexpr (is_run_time<T>) {
    return {std::move(name), std::same_as<T, Tensor> ? ParameterKind::tensor : ParameterKind::tuple};
  } else {
    return {std::move(name), ParameterKind::constant, [](const Const& value) { (void)constant_as<T>(value); }};
  }
}

template <class T>
decltype(auto) unpack(Traced& traced) {
  if constexpr (std::same_as<T, Tensor>) {
    return std::get<Tensor>(traced.held);
  } else if constexpr (is_run_time<T>) {
    std::vector<Tensor> items;
    for (Traced& item : std::get<std::vector<Traced>>(traced.held)) items.push_back(std::get<Tensor>(item.held));
    return items;
  } else {
    return constant_as<T>(std::get<Const>(traced.held));
  }
}

/// The definition of a kernel whose body is a C++ function.
template <class... P>
Definition define(const char* name, std::string_view declarations, void (*body)(P...), Location at) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    [[maybe_unused]] const std::vector<std::string> names = parameter_names(declarations);
    return Definition{
        name, at, {parameter<std::remove_cvref_t<P>>(names.at(I))...}, [body]([[maybe_unused]] std::span<Traced> all) {
          body(unpack<std::remove_cvref_t<P>>(all[I])...);
        }};
  }
  (std::index_sequence_for<P...>());
}

}  // namespace tegula::detail
#pragma GCC visibility pop

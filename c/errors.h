// Where exceptions become values.
#pragma once

#include <tegula/c.h>
#include <tegula/error.h>

#include <string>
#include <string_view>

namespace tegula::c {

/// The exception that is being handled.
tegula_error* current_error() noexcept;

/// Frees an error, and throws it.
[[noreturn]] void throw_error(tegula_error* error);

/// Runs the body of a C function.
template <class Body>
tegula_error* guarded(const Body& body) noexcept {
  try {
    body();
    return nullptr;
  } catch (...) {
    return current_error();
  }
}

[[noreturn]] void refuse_null(std::string_view name);

template <class T>
T* required(T* pointer, std::string_view name) {
  if (!pointer) refuse_null(name);
  return pointer;
}

/// Where a result goes. It is zero until then, so that a handle can be freed whether or not it was made.
template <class T>
T& result(T* pointer, std::string_view name) {
  return *required(pointer, name) = T{};
}

/// Takes a step, and says in its Error what that was about. `subject` is a function, to cost nothing otherwise.
template <class Subject, class Step>
auto about(const Subject& subject, const Step& step) {
  try {
    return step();
  } catch (const Error& error) {
    throw Error(subject() + ": " + error.what());
  }
}

inline std::string quote(std::string_view name) { return "'" + std::string(name) + "'"; }

}  // namespace tegula::c

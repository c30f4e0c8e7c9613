#pragma once

#include <dlfcn.h>

#include <initializer_list>
#include <string>

#include "dsl/support/format.h"
#include "runtime/environment.h"

namespace tegula::cuda {

/// Opens, for good, the library that an environment variable names, or else the first of the usual ones that is there.
inline void* open_library(std::string_view what, const char* variable, std::initializer_list<const char*> usual) {
  const std::string chosen(environment(variable));
  const std::initializer_list<const char*> only = {chosen.c_str()};
  std::string first_reason;
  for (const char* name : chosen.empty() ? usual : only) {
    if (void* library = dlopen(name, RTLD_NOW | RTLD_LOCAL)) return library;
    if (first_reason.empty()) first_reason = dlerror();
  }
  fail("{} was not found ({}). Install it, or set {} to its path", what, first_reason, variable);
}

template <class Function>
Function* find_symbol(void* library, std::string_view what, const char* name) {
  void* symbol = dlsym(library, name);
  if (!symbol) fail("{} has no {}: Tegula needs CUDA 12 or later", what, name);
  return reinterpret_cast<Function*>(symbol);
}

/// What `load()` gives, or the Error that it threw, which is then thrown at each use.
template <class T>
class Loaded {
 public:
  template <class Load>
  explicit Loaded(const Load& load) {
    try {
      value_ = new T(load());  // never destroyed: static objects may use it at exit
    } catch (const Error& error) {
      reason_ = error.what();
    }
  }

  explicit operator bool() const { return value_ != nullptr; }
  const std::string& reason() const { return reason_; }
  const T& operator*() const { return value_ ? *value_ : throw Error(reason_); }

 private:
  const T* value_ = nullptr;
  std::string reason_;
};

}  // namespace tegula::cuda

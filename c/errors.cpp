#include "errors.h"

#include <memory>
#include <new>

struct tegula_error {  // NOLINT(readability-identifier-naming)
  std::uint32_t code;
  const char* message;
};

namespace tegula::c {
namespace {

/// The one error that needs no memory, and is never freed.
constinit tegula_error out_of_memory{TEGULA_ERROR_OUT_OF_MEMORY, "out of memory on the host"};

struct OwnedError : tegula_error {
  OwnedError(std::uint32_t its_code, const char* its_text) : tegula_error{its_code, nullptr}, text(its_text) {
    message = text.c_str();
  }

  std::string text;
};

tegula_error* make_error(std::uint32_t code, const char* message) noexcept {
  try {
    return new OwnedError(code, message);
  } catch (const std::bad_alloc&) {
    return &out_of_memory;
  }
}

}  // namespace

tegula_error* current_error() noexcept {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return &out_of_memory;
  } catch (const std::runtime_error& error) {  // an Error, or the system's refusal of a thread or a file
    return make_error(TEGULA_ERROR_FAILED, error.what());
  } catch (const std::exception& error) {
    return make_error(TEGULA_ERROR_INTERNAL, error.what());
  } catch (...) {
    return make_error(TEGULA_ERROR_INTERNAL, "an unknown exception was thrown");
  }
}

void throw_error(tegula_error* error) {
  const std::unique_ptr<tegula_error, decltype(&tegula_error_free)> owner(error, tegula_error_free);
  if (error->code == TEGULA_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
  if (error->code == TEGULA_ERROR_INTERNAL) throw InternalError(error->message);
  throw Error(error->message);
}

void refuse_null(std::string_view name) { throw Error(quote(name) + " is null"); }

}  // namespace tegula::c

uint32_t tegula_error_code(const tegula_error* error) { return error ? error->code : 0; }

const char* tegula_error_message(const tegula_error* error) { return error ? error->message : ""; }

void tegula_error_free(tegula_error* error) {
  if (error != &tegula::c::out_of_memory) delete static_cast<tegula::c::OwnedError*>(error);
}

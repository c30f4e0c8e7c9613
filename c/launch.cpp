// The C functions that load Triton source and launch it.
#include <tegula/load.h>

#include "arguments.h"

using namespace tegula;
using namespace tegula::c;

// NOLINTBEGIN(readability-identifier-naming)
struct tegula_kernel {
  Kernel kernel;
};

struct tegula_values {
  const Arguments& arguments;
};
// NOLINTEND(readability-identifier-naming)

namespace {

LoadOptions read_load_options(const tegula_argument* options, std::size_t count) {
  LoadOptions read;
  read_options(options, count,
               {{"globals", read.globals}, {"search_path", read.search_path}, {"architecture", read.architecture}});
  return read;
}

/// What `kernel[grid]` is in C++.
auto launcher(const tegula_kernel* kernel, const tegula_grid* grid) {
  required(kernel, "kernel");
  if (!required(grid, "grid")->function && (grid->rank < 1 || grid->rank > 3)) {
    throw Error("the grid must have a function or a rank from 1 to 3, but its rank is " + std::to_string(grid->rank));
  }
  return kernel->kernel[([grid](const Arguments& arguments) {
    std::int64_t shape[] = {1, 1, 1};
    const tegula_values values{arguments};
    if (!grid->function) {
      std::copy_n(grid->shape, grid->rank, shape);
    } else if (tegula_error* error = grid->function(grid->context, &values, shape)) {
      about([] { return std::string("the grid function fails"); }, [&] { throw_error(error); });
    }
    return Grid(shape[0], shape[1], shape[2]);
  })];
}

}  // namespace

const char* tegula_version(void) { return TEGULA_RELEASE; }

tegula_error* tegula_load(const char* path, const char* name, const tegula_argument* options, size_t count,
                          tegula_kernel** kernel) {
  return guarded([&] {
    tegula_kernel*& made = result(kernel, "kernel");
    made = new tegula_kernel{load(required(path, "path"), required(name, "name"), read_load_options(options, count))};
  });
}

tegula_error* tegula_load_source(const char* source, const char* name, const tegula_argument* options, size_t count,
                                 tegula_kernel** kernel) {
  return guarded([&] {
    tegula_kernel*& made = result(kernel, "kernel");
    made = new tegula_kernel{
        load_source(required(source, "source"), required(name, "name"), read_load_options(options, count))};
  });
}

void tegula_kernel_free(tegula_kernel* kernel) { delete kernel; }

tegula_error* tegula_values_integer(const tegula_values* values, const char* name, int64_t* value) {
  return guarded([&] {
    const Argument& found = required(values, "values")->arguments[required(name, "name")];
    const auto integer = about([&] { return quote(name); }, [&] { return static_cast<std::int64_t>(found); });
    *required(value, "value") = integer;
  });
}

tegula_error* tegula_launch(const tegula_kernel* kernel, const tegula_grid* grid, const tegula_argument* arguments,
                            size_t count) {
  return guarded([&] {
    ArgumentReader reader;
    launcher(kernel, grid)(reader.read_all(arguments, count));
  });
}

tegula_error* tegula_warm_up(const tegula_kernel* kernel, const tegula_grid* grid, const tegula_argument* arguments,
                             size_t count) {
  return guarded([&] {
    ArgumentReader reader;
    launcher(kernel, grid).warm_up(reader.read_all(arguments, count));
  });
}

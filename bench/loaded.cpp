// What loaded.py calls: any kernel of a Triton source file, with its arguments by name.
#include <tegula/tegula.h>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "interface.h"

namespace {

using namespace tegula::literals;
using bench::attempt;

/// A Python object, as loaded.py describes it.
struct Value {
  enum class Kind : std::int64_t { none, boolean, integer, real, text, tensor };

  Kind kind;
  std::int64_t integer;
  double real;
  const char* text;
  const bench::Buffer* tensor;
};

struct NamedValue {
  const char* name;
  Value value;
};

/// Keeps the views that the arguments refer to.
class Call {
 public:
  explicit Call(std::span<const NamedValue> values) {
    views_.reserve(values.size());
    for (const auto& [name, value] : values) arguments.push_back({name, convert(value)});
  }

  std::vector<tegula::NamedArgument> arguments;

 private:
  tegula::Argument convert(const Value& value) {
    switch (value.kind) {
      case Value::Kind::boolean: return value.integer != 0;
      case Value::Kind::integer: return tegula::Const(value.integer);  // typed by its value, as in Triton
      case Value::Kind::real: return value.real;
      case Value::Kind::text: return value.text;
      case Value::Kind::tensor: return views_.emplace_back(value.tensor->view());
      default: return {};
    }
  }

  std::vector<tegula::View> views_;
};

/// Sets the three lengths, and gives whether it could.
using GridFunction = bool (*)(const tegula::Arguments* arguments, std::int64_t* lengths);

}  // namespace

extern "C" {

const char* bench_load(const char* path, const char* name, tegula::Kernel** kernel) {
  return attempt([&] { *kernel = new tegula::Kernel(tegula::load(path, name)); });
}

const char* bench_unload(const tegula::Kernel* kernel) {
  return attempt([&] { delete kernel; });
}

const char* bench_launch(const tegula::Kernel* kernel, GridFunction grid, const NamedValue* values, int count,
                         void* stream) {
  return attempt([&] {
    Call call({values, values + count});
    call.arguments.push_back("stream"_a = tegula::Stream(stream));
    const auto ask = [grid](const tegula::Arguments& all) {
      std::array<std::int64_t, 3> lengths{1, 1, 1};
      if (!grid(&all, lengths.data())) throw tegula::Error("the grid function failed");
      return tegula::Grid(lengths[0], lengths[1], lengths[2]);
    };
    bench::chosen = (*kernel)[ask](call.arguments);
  });
}

/// For a grid function: a constant, as a Python literal.
const char* bench_constant(const tegula::Arguments* arguments, const char* name, const char** literal) {
  static std::string kept;
  return attempt([&] { *literal = (kept = to_string((*arguments)[name].value())).c_str(); });
}

/// Makes a cubin and launches nothing.
const char* bench_compile(const tegula::Kernel* kernel, const NamedValue* values, int count, int architecture) {
  return attempt([&] {
    const Call call({values, values + count});
    (void)kernel->emit({tegula::Stage::cubin, architecture}, call.arguments);
  });
}

}  // extern "C"

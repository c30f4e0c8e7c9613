// Defining a kernel in C++, and launching any kernel.
#pragma once

#include <tegula/argument.h>
#include <tegula/detail/definition.h>
#include <tegula/detail/launch.h>
#include <tegula/tensor.h>
#include <tegula/tuning.h>

#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#pragma GCC visibility push(default)
namespace tegula {

/// How many programs a launch runs along each axis. With a zero in it, nothing runs.
struct Grid {
  template <detail::Length X, detail::Length Y = int, detail::Length Z = int>
  Grid(const X& along_x, const Y& along_y = 1, const Z& along_z = 1)
      : x(static_cast<std::int64_t>(along_x)),
        y(static_cast<std::int64_t>(along_y)),
        z(static_cast<std::int64_t>(along_z)) {}

  std::int64_t x, y, z;
};

/// A stage of compilation, or a report on what the compiler made of each line. None needs a GPU. `ptx` and `cubin`
/// need NVRTC, and so do the report's registers and spills. Later releases may add stages.
enum class Stage { ir, cuda, ptx, cubin, report };

/// What `Kernel::emit` is to give, and for which GPU.
struct EmitOptions {
  Stage as = Stage::cuda;
  /// 90 for sm_90.
  int architecture = 90;
};

/// A kernel with its compiled variants and tuning results, which its copies share. Any thread may launch it.
class Kernel {
  template <class F>
  class Launcher;

 public:
  /// Tegula's own. A kernel comes from TL_KERNEL, `load` or `load_source`.
  explicit Kernel(detail::Definition definition);
  explicit constexpr Kernel(detail::Deferred deferred) : make_(deferred.make) {}

  /// `kernel[grid](arguments...)` launches. Arguments go by position or by name, and the names `num_warps`,
  /// `num_stages`, `num_copy_warps`, `debug`, `stream` and `device` set options. One `std::vector<NamedArgument>` may
  /// stand for them all. It gives the chosen one of the kernel's configs, whose values apply where the call gives none.
  /// `kernel[grid].warm_up(arguments...)` compiles and tunes as that launch would, but leaves it out.
  [[nodiscard]] auto operator[](Grid grid) const {
    const auto constant = [grid](const Arguments&) { return grid; };
    return Launcher<decltype(constant)>(*this, constant);
  }
  /// The grid may be a function of the Arguments, which then include the config's values.
  template <std::invocable<const Arguments&> F>
  [[nodiscard]] Launcher<F> operator[](F grid) const {
    return Launcher<F>(*this, std::move(grid));
  }

  /// This kernel, timing the configs at its first launch with each key and keeping the fastest.
  [[nodiscard]] Kernel autotune(Tuning tuning) const;
  /// This kernel, with values for the parameters that a launch leaves out.
  [[nodiscard]] Kernel defaults(const Config& values) const;
  /// This kernel, with parameters that are computed at each launch, in order. They replace those of the same names.
  [[nodiscard]] Kernel heuristics(const std::vector<Heuristic>& heuristics) const;
  /// This kernel, compiled once for all values and alignments of these parameters.
  [[nodiscard]] Kernel do_not_specialize(const std::vector<std::string>& names) const;
  /// This kernel, converting the numbers that these parameters get, as Triton's `n: tl.int64` does.
  [[nodiscard]] Kernel annotate(const std::vector<std::pair<std::string, DType>>& dtypes) const;

  /// What `autotune` was given, or what the kernel's file asks for. To change a part, edit it and autotune again.
  [[nodiscard]] Tuning tuning() const;
  /// The names of the parameters, in order.
  [[nodiscard]] std::vector<std::string> parameters() const;

  /// What a launch with these arguments compiles to, under the first config that fits.
  template <class... A>
  [[nodiscard]] std::string emit(const EmitOptions& options, const A&... arguments) const {
    return emit_named(options, detail::listed(arguments...));
  }

 private:
  template <class F>
  class Launcher {
   public:
    Launcher(const Kernel& kernel, F grid) : kernel_(kernel), grid_(std::move(grid)) {}

    template <class... A>
    const Config& operator()(const A&... arguments) const {
      return kernel_.launch(grid(), detail::listed(arguments...));
    }

    template <class... A>
    const Config& warm_up(const A&... arguments) const {
      return kernel_.warm_up(grid(), detail::listed(arguments...));
    }

   private:
    detail::GridFunction grid() const {
      return {&grid_,
              [](const void* grid, const Arguments& all) -> Grid { return (*static_cast<const F*>(grid))(all); }};
    }

    const Kernel& kernel_;
    F grid_;
  };

  detail::Dispatcher& dispatcher() const;
  const Config& launch(detail::GridFunction grid, std::span<const NamedArgument> arguments) const;
  const Config& warm_up(detail::GridFunction grid, std::span<const NamedArgument> arguments) const;
  std::string emit_named(const EmitOptions& options, std::span<const NamedArgument> arguments) const;

  const Kernel& (*make_)() = nullptr;
  std::shared_ptr<detail::Dispatcher> dispatcher_;
};

/// Gets many launches ready at once, by calling the function twice. The first time its launches do nothing, and all
/// that they need is then compiled in parallel. The second time they tune and run, as usual.
void warm_up(const std::function<void()>& launches);

}  // namespace tegula
#pragma GCC visibility pop

/// `TL_KERNEL(name, parameters...) { body }` defines a Kernel. A `Tensor` parameter is known at run time, a
/// `std::vector<Tensor>` is a tuple of those, and any other is a compile-time constant. A launch calls a parameter
/// such as `do_`, which is a reserved word and an underscore, by the word alone.
#define TL_KERNEL(name, ...)                                                                       \
  static void tegula_body_##name(__VA_ARGS__);                                                     \
  static const ::tegula::Kernel& tegula_make_##name() {                                            \
    static const auto* const tegula_made = new ::tegula::Kernel(                                   \
        ::tegula::detail::define(#name, #__VA_ARGS__, &tegula_body_##name, {__FILE__, __LINE__})); \
    return *tegula_made;                                                                           \
  }                                                                                                \
  static constinit const ::tegula::Kernel name(::tegula::detail::Deferred{&tegula_make_##name});   \
  static void tegula_body_##name(__VA_ARGS__)

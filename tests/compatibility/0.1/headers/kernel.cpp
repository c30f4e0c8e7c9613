#include <tegula/kernel.h>

#include "check.h"

namespace tl = tegula::language;
using namespace tegula::literals;
using tegula::Arguments;
using tegula::Config;
using tegula::Grid;
using tegula::Kernel;
using tl::Tensor;

/// What the last body to be traced was given.
std::string seen;

TL_KERNEL(plain, Tensor x, Tensor n, int BLOCK) {
  seen = to_string(x.dtype()) + " " + to_string(n.dtype()) + " " + std::to_string(BLOCK);
}

TL_KERNEL(every_kind, const Tensor& maybe, std::vector<Tensor> several, bool FLAG, double RATE, tl::DType TYPE,
          std::string TEXT, std::string_view VIEW, const char* CHARS, const tl::Const& ANY, int do_) {
  CHECK(maybe == tl::none && several.size() == 2 && FLAG && RATE == 0.5 && TYPE == tl::int8 && ANY.is_none());
  seen = TEXT + std::string(VIEW) + CHARS + std::to_string(do_);
}

TL_KERNEL(empty) { seen = "empty"; }

const tegula::Array x(tl::float32, {8});

void check_launches() {
  plain[1](x, 8, 16);
  CHECK(seen == "*fp32 int32 16");
  plain[{2, 1, 3}](x, "BLOCK"_a = 32, "n"_a = 8L, "num_warps"_a = 8, "num_stages"_a = 2, "num_copy_warps"_a = 0,
                   "debug"_a = true, "stream"_a = tegula::Stream(), "device"_a = tegula::Device::cpu());
  CHECK(seen == "*fp32 int64 32");
  plain[1](std::vector<tegula::NamedArgument>{{"", x}, "n"_a = 0.5, "BLOCK"_a = 64});
  CHECK(seen == "*fp32 fp32 64");
  every_kind[1](nullptr, std::vector{1, 2}, true, 0.5, tl::int8, "a", "b", "c", tl::none, "do"_a = 4);
  CHECK(seen == "abc4");
  empty[1]();
  CHECK(seen == "empty");
  REFUSED("BLOCK", plain[1](x, 8));
  CHECK(plain.parameters() == std::vector<std::string>{"x", "n", "BLOCK"});
}

void check_grids() {
  const Grid line = 3, box{2U, 3L, short{4}};
  CHECK(line.x == 3 && line.y == 1 && line.z == 1 && box.x == 2 && box.y == 3 && box.z == 4);
  std::int64_t programs = 0;
  const auto grid = [&](const Arguments& a) {
    CHECK(a["x"].size() == 8 && a.find("n") == &a["n"] && !a.find("m") && a["num_warps"].value() == 4);
    REFUSED("WIDTH", a["WIDTH"]);
    return programs = a["n"] / a["BLOCK"];
  };
  plain[grid](x, 48, 16);
  CHECK(programs == 3);
}

void check_chains() {
  const Kernel chained = plain.defaults({"n"_a = 5})
                             .annotate({{"n", tl::int16}})
                             .do_not_specialize({"n"})
                             .heuristics({{"BLOCK", [](auto& a) { return a["n"] * 2; }}});
  chained[1](x);
  CHECK(seen == "*fp32 int16 10");

  const auto drop_first = [](std::vector<Config> configs, const Arguments&) { return std::vector{configs.at(1)}; };
  const Kernel tuned = plain.autotune({.configs = {{"BLOCK"_a = 2}, {"BLOCK"_a = 4}}, .key = {"n"}, .bucketed = {"n"}});
  const Config& chosen = tuned[1](x, 8);
  CHECK(chosen["BLOCK"] == 2);
  tegula::Tuning tuning = tuned.tuning();
  tuning.prune = drop_first;
  tuning.configs[1].zeroed = {"x"};
  x.copy_from(tegula::Array(std::vector(8, 1.0F)));
  const Kernel pruned = tuned.autotune(tuning);
  CHECK(pruned[1].warm_up(x, 8)["BLOCK"] == 4 && x.to_vector<float>()[7] == 1);
  tegula::warm_up([&] { pruned[1](x, 8); });
  CHECK(x.to_vector<float>()[7] == 0);
}

void check_emitting() {
  using tegula::Stage;
  const tegula::EmitOptions usual, placed{Stage::ptx, 80}, named{.as = Stage::cubin, .architecture = 80};
  CHECK(usual.as == Stage::cuda && usual.architecture == 90 && placed.as != named.as);
  CHECK(holds(plain.emit(usual, x, 8, 16), "__global__") && holds(plain.emit({.as = Stage::ir}, x, 8, 16), "plain"));
  CHECK(holds(plain.emit({Stage::report, 80}, x, 8, "BLOCK"_a = 16), "sm_80"));
}

int main() {
  check_launches();
  check_grids();
  check_chains();
  check_emitting();
}

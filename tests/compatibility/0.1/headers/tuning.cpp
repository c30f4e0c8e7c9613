// These are plain values. kernel.cpp checks what a launch makes of them.
#include <tegula/tuning.h>

#include "check.h"

using namespace tegula::literals;
using tegula::Arguments;
using tegula::Config;

int main() {
  Config config{"BLOCK"_a = 2048, "num_warps"_a = 8};
  CHECK(config["BLOCK"] == 2048 && to_string(config) == "BLOCK=2048, num_warps=8");
  REFUSED("WIDTH", config["WIDTH"]);
  const Config::Entry& first = config.entries.at(0);
  CHECK(first.name == "BLOCK" && first.value == 2048 && first.dtype == tegula::int32);
  config.entries.push_back({"ACT", "relu"});
  config.zeroed = {"out"};
  CHECK(config["ACT"] == "relu" && Config().entries.empty() && Config().zeroed.empty());

  const auto keep_all = [](std::vector<Config> configs, const Arguments&) { return configs; };
  const tegula::Tuning none, placed{{config}, {"n"}, keep_all, {"m"}, 0.5};
  const tegula::Tuning named{.configs = {config}, .key = {"n"}, .prune = keep_all, .bucketed = {"m"}, .check = 0.5};
  CHECK(none.configs.empty() && none.key.empty() && !none.prune && none.bucketed.empty() && !none.check);
  CHECK(placed.configs.size() == 1 && placed.key == named.key && placed.bucketed == named.bucketed && placed.prune);

  const tegula::Heuristic even{"EVEN", [](const Arguments& a) { return a["n"] % 2 == 0; }};
  CHECK(even.name == "EVEN" && even.compute);
}

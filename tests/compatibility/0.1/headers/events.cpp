// The CPU compiles and stores nothing, so stored/serving.cpp has the events for those.
#include <tegula/events.h>

#include "check.h"

using tegula::Event;
using Kind = Event::Kind;

std::string name_of(Kind kind) {
  switch (kind) {
    case Kind::compiling: return "compiling";
    case Kind::compiled: return "compiled";
    case Kind::loaded: return "loaded";
    case Kind::tuning: return "tuning";
    case Kind::tuned: return "tuned";
    case Kind::recalled: return "recalled";
    case Kind::warning: return "warning";
    default: return "";
  }
}

int main() {
  std::string heard;
  Event tuned{Kind::warning};
  tegula::on_event([&](const Event& event) {
    heard += name_of(event.kind);
    if (event.kind == Kind::tuned) tuned = event;
  });
  launch_checked_kernel();
  tegula::on_event({});
  launch_checked_kernel();
  CHECK(heard == "tuningtuned");

  CHECK(tuned.kernel == "checked" && holds(tuned.detail, "int32") && tuned.seconds >= 0 && tuned.trials.size() == 2);
  const tegula::Trial &winner = tuned.trials[0], &other = tuned.trials[1];
  CHECK(winner.config == "BLOCK=4" && winner.won && winner.unfit.empty());
  CHECK(other.config == "BLOCK=3" && !other.won && !other.unfit.empty() && !other.milliseconds);
}

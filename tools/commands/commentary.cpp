#include "tools/commands/commentary.h"

#include <tegula/events.h>

#include <set>

#include "dsl/support/format.h"
#include "tools/commands/console.h"

namespace tegula::tools {
namespace {

std::vector<std::string> row_of(const Trial& trial) {
  if (!trial.unfit.empty()) return {"", trial.config, "ruled out: " + trial.unfit.substr(0, trial.unfit.find('\n'))};
  const std::string time = trial.milliseconds ? sformat("{:.4f} ms", *trial.milliseconds) : "not timed";
  return {"", trial.config, trial.won ? time + ", the winner" : time};
}

std::string describe_trials(const Event& event) {
  std::vector<std::vector<std::string>> rows;
  for (const Trial& trial : event.trials) rows.push_back(row_of(trial));
  std::string table = tabulate(rows);
  table.pop_back();
  const std::string how = event.kind == Event::Kind::recalled ? "recalled from an earlier run"
                                                              : sformat("tuned in {:.2f} s", event.seconds);
  return sformat("{}({}), {}:\n{}", event.kernel, event.detail, how, table);
}

/// Each compile and tuning has an event at its end, even if it fails, so the progress line never outlasts them.
class Commentator {
 public:
  explicit Commentator(CommentaryOptions options) : options_(options) {}

  void operator()(const Event& event) {
    switch (event.kind) {
      case Event::Kind::compiling: compiling_.insert(event.kernel); break;
      case Event::Kind::compiled:
        compiling_.extract(event.kernel);
        ++compiled_;
        break;
      case Event::Kind::tuning: tuning_.insert(event.kernel); break;
      case Event::Kind::tuned: tuning_.extract(event.kernel); break;
      case Event::Kind::warning: tell("warning: " + event.detail); break;
      default: break;
    }
    show_progress(progress());
    if (options_.trials && !event.trials.empty()) tell(describe_trials(event));
  }

 private:
  std::string progress() const {
    if (!compiling_.empty()) return sformat("compiling {} ({} compiled so far)", *compiling_.begin(), compiled_);
    return tuning_.empty() ? "" : "tuning " + *tuning_.begin();
  }

  CommentaryOptions options_;
  std::multiset<std::string> compiling_;
  std::multiset<std::string> tuning_;
  int compiled_ = 0;
};

}  // namespace

void comment_on_events(CommentaryOptions options) { on_event(Commentator(options)); }

}  // namespace tegula::tools

// Telling the program's listener what happens.
#pragma once

#include <tegula/events.h>

#include <chrono>

namespace tegula {

void announce(const Event& event);

/// Announces that something starts, and when it is destroyed, that it has ended and how long it took.
class Activity {
 public:
  Activity(Event start, Event::Kind end);
  Activity(const Activity&) = delete;
  Activity& operator=(const Activity&) = delete;
  ~Activity();

  void set_trials(std::vector<Trial> trials) { event_.trials = std::move(trials); }

 private:
  Event event_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace tegula

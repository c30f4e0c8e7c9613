#pragma once

#include <tegula/events.h>

#include <algorithm>
#include <iterator>
#include <vector>

namespace tegula::test {

/// Keeps the events for as long as it lives. Read them only while nothing launches.
class Listener {
 public:
  Listener() {
    on_event([this](const Event& event) { events_.push_back(event); });
  }
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener() { on_event(nullptr); }

  std::vector<Event> of(Event::Kind kind) const {
    std::vector<Event> found;
    std::ranges::copy_if(events_, std::back_inserter(found), [&](const Event& event) { return event.kind == kind; });
    return found;
  }
  int count(Event::Kind kind) const { return static_cast<int>(of(kind).size()); }
  void clear() { events_.clear(); }

 private:
  std::vector<Event> events_;
};

}  // namespace tegula::test

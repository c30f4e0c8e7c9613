#include "runtime/events.h"

#include <mutex>

namespace tegula {
namespace {

struct Audience {
  std::mutex mutex;
  std::function<void(const Event&)> listener;
};

Audience& audience() {
  static auto* const only = new Audience;  // never destroyed: static objects may launch at exit
  return *only;
}

}  // namespace

void on_event(std::function<void(const Event&)> listener) {
  const std::lock_guard lock(audience().mutex);
  audience().listener.swap(listener);
}

void announce(const Event& event) {
  const std::lock_guard lock(audience().mutex);
  if (audience().listener) audience().listener(event);
}

Activity::Activity(Event start, Event::Kind end) : event_(std::move(start)) {
  announce(event_);
  event_.kind = end;
}

Activity::~Activity() {
  event_.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  try {
    announce(event_);
  } catch (const std::bad_alloc&) {  // to let it out of a destructor would end the process
  }
}

}  // namespace tegula

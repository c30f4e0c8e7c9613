#include "runtime/store/spill.h"

#include <algorithm>

#include "runtime/store/format.h"

namespace tegula::store {

std::optional<std::string> Spill::read(const std::string& key, bool is_use) {
  const std::lock_guard lock(mutex_);
  const auto found = held_.find(key);
  if (found == held_.end()) return std::nullopt;
  if (is_use) found->second.used = Time::clock::now();
  return found->second.bytes;
}

void Spill::write(const std::string& key, std::string bytes, std::size_t max_bytes) {
  const std::lock_guard lock(mutex_);
  forget(key);
  const Time now = Time::clock::now();
  bytes_ += held_.emplace(key, Held{std::move(bytes), now, now}).first->second.bytes.size();
  const auto worth = [](const auto& entry) {
    return std::pair(holds_only_tunings(entry.second.bytes, entry.second.bytes.size()), entry.second.used);
  };
  while (bytes_ > max_bytes) forget(std::ranges::min_element(held_, {}, worth)->first);
}

void Spill::remove(const std::string& key) {
  const std::lock_guard lock(mutex_);
  forget(key);
}

void Spill::clear() {
  const std::lock_guard lock(mutex_);
  held_.clear();
  bytes_ = 0;
}

std::vector<Folder::Entry> Spill::entries_over(std::vector<Folder::Entry> others) {
  const std::lock_guard lock(mutex_);
  std::erase_if(others, [&](const Folder::Entry& entry) { return held_.contains(entry.key); });
  for (const auto& [key, entry] : held_) others.push_back({key, entry.bytes.size(), entry.written, entry.used});
  return others;
}

void Spill::forget(const std::string& key) {
  if (const auto entry = held_.extract(key)) bytes_ -= entry.mapped().bytes.size();
}

}  // namespace tegula::store

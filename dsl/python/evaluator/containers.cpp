// Names, dicts and sequences.
#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>

#include "dsl/python/evaluator/evaluator.h"

namespace tegula::python {
namespace {

/// So few names are found sooner without an index.
constexpr std::size_t few_names = 16;

/// A DenseMap keeps the largest keys for itself.
template <class T>
std::size_t hash_of(const T& plain) {
  return std::hash<T>()(plain) >> 1;
}

/// The same for equal keys. Nothing if the key may decide for itself what it equals.
std::optional<std::size_t> hash_key(const Value& key) {
  const Step step;
  if (key.is_number()) return hash_of(to_real(key));
  if (key.is<std::string>()) return hash_of(to_text(key));
  if (!key.is<Object>()) return 0;
  const auto* tuple = key.as<Sequence>();
  if (!tuple || tuple->kind != Sequence::Kind::tuple || key.is_unknown()) return std::nullopt;
  std::size_t hash = 0;
  for (const Value& item : tuple->items) {
    const std::optional<std::size_t> own = hash_key(item);
    if (!own) return std::nullopt;
    hash = llvm::hash_combine(hash, *own) >> 1;
  }
  return hash;
}

std::size_t first_place(const FirstPlaces& places, std::size_t hash, std::size_t end) {
  const auto found = places.find(hash);
  return found == places.end() ? end : found->second;
}

}  // namespace

Value* Names::find(std::string_view name) {
  for (std::size_t i = places_.empty() ? 0 : first_place(places_, hash_of(name), size()); i < size(); ++i) {
    if (entries_[i].first == name) return &entries_[i].second;
  }
  return nullptr;
}

void Names::set(std::string_view name, Value value) {
  if (Value* found = find(name)) return void(*found = std::move(value));
  entries_.emplace_back(name, std::move(value));
  if (size() <= few_names) return;
  for (std::size_t i = places_.empty() ? 0 : size() - 1; i < size(); ++i)
    places_.try_emplace(hash_of<std::string_view>(entries_[i].first), i);
}

Value* Dict::find(const Value& key) {
  const std::optional<std::size_t> hash = is_hashed_ ? hash_key(key) : std::nullopt;
  // By index, since comparing may run code that adds to the dict.
  for (std::size_t i = hash ? first_place(places_, *hash, entries_.size()) : 0; i < entries_.size(); ++i) {
    if (equal(Value(entries_[i].first), key)) return i < entries_.size() ? &entries_[i].second : nullptr;
  }
  return nullptr;
}

void Dict::set(const Value& key, Value value) {
  if (Value* found = find(known(key))) return void(*found = std::move(value));
  check_length(entries_.size() + 1);
  entries_.emplace_back(key, std::move(value));
  index(entries_.size() - 1);
}

bool Dict::erase(const Value& key) {
  const Value* found = find(key);
  if (!found) return false;
  entries_.erase(std::ranges::find(entries_, found, [](const auto& entry) { return &entry.second; }));
  places_.clear();
  is_hashed_ = true;
  for (std::size_t place = 0; place < entries_.size(); ++place) index(place);
  return true;
}

void Dict::index(std::size_t place) {
  if (!std::exchange(is_hashed_, false)) return;  // so it stays if the steps run out here
  const std::optional<std::size_t> hash = hash_key(entries_[place].first);
  if (hash) places_.try_emplace(*hash, place);
  is_hashed_ = hash.has_value();
}

Value make_sequence(Sequence::Kind kind, Values items, Value type) {
  check_length(items.size());
  charge(steps_an_object + items.size());
  if (kind == Sequence::Kind::set && items.size() > 1) {
    Dict distinct;
    for (const Value& item : std::exchange(items, {})) distinct.set(item, {});
    llvm::append_range(items, llvm::make_first_range(distinct.entries()));
  }
  auto sequence = std::make_shared<Sequence>();
  sequence->kind = kind;
  sequence->items = std::move(items);
  sequence->type = std::move(type);
  return sequence;
}

}  // namespace tegula::python

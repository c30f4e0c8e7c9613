// Python's values. Numbers and dtypes are held directly, strings are shared, and all else is a shared Object.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <tegula/const.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace tegula::python {

/// Wide enough for arithmetic on 64-bit masks. A result that needs more cannot be evaluated.
using Int = __int128;

/// A value of the function that is being traced. Unlike a Tensor it is no variable, so any tuple may hold it.
struct RunTime {
  std::uint32_t id;
  std::uint32_t trace;

  friend bool operator==(RunTime, RunTime) = default;
};

struct Object {
  virtual ~Object() = default;
  /// Lets go of the values that were put in it after it was made, which may hold it in turn.
  virtual void let_go() {}

  /// If not empty, why the object's content is not known. It may be stored and passed on, but any use fails with this.
  std::string unknown;
  /// Links the objects that wait to be destroyed.
  std::shared_ptr<Object> next_to_go;
  /// Whether the evaluator will call `let_go` as it ends.
  bool is_noted = false;
};

class Value {
 public:
  Value() = default;
  Value(None) {}
  Value(bool flag) : held_(flag) {}
  Value(Int number) : held_(number) {}
  Value(std::integral auto number) : held_(static_cast<Int>(number)) {}
  Value(double number) : held_(number) {}
  Value(std::string text);
  Value(const char* text) : Value(std::string(text)) {}
  Value(DType dtype) : held_(dtype) {}
  Value(RunTime value) : held_(value) {}
  template <std::derived_from<Object> T>
  Value(std::shared_ptr<T> object) : held_(std::shared_ptr<Object>(std::move(object))) {}
  Value(const Value&) = default;
  Value(Value&&) = default;
  Value& operator=(Value other) noexcept {
    held_.swap(other.held_);
    return *this;
  }
  /// It does not recurse, as values may nest to any depth.
  ~Value();

  /// Null if it is something else.
  template <class T>
  auto* as() const {
    if constexpr (std::derived_from<T, Object>) {
      const auto* object = std::get_if<std::shared_ptr<Object>>(&held_);
      return object ? dynamic_cast<T*>(object->get()) : nullptr;
    } else if constexpr (std::same_as<T, std::string>) {
      const auto* text = std::get_if<Text>(&held_);
      return text ? text->get() : nullptr;
    } else {
      return std::get_if<T>(&held_);
    }
  }
  template <class T>
  bool is() const {
    return as<T>() != nullptr;
  }
  bool is_number() const { return is<bool>() || is<Int>() || is<double>(); }
  bool is_unknown() const { return is<Object>() && !as<Object>()->unknown.empty(); }

  /// Python's `is`.
  bool is_same(const Value& other) const;
  std::weak_ptr<Object> watch() const { return std::get<std::shared_ptr<Object>>(held_); }

 private:
  using Text = std::shared_ptr<const std::string>;

  std::variant<None, bool, Int, double, Text, DType, RunTime, std::shared_ptr<Object>> held_;
};

using Values = std::vector<Value>;

/// For each hash, the place of the first entry that has it.
using FirstPlaces = llvm::DenseMap<std::size_t, std::size_t>;

/// Values by name, in the order in which they were first set.
class Names {
 public:
  using Entry = std::pair<std::string, Value>;

  Value* find(std::string_view name);
  const Value* find(std::string_view name) const { return const_cast<Names*>(this)->find(name); }
  void set(std::string_view name, Value value);

  std::size_t size() const { return entries_.size(); }
  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }

 private:
  std::vector<Entry> entries_;
  /// Empty while there are few.
  FirstPlaces places_;
};

struct Sequence : Object {
  enum class Kind : std::uint8_t { tuple, list, set };

  void let_go() override { items.clear(); }

  Kind kind = Kind::tuple;
  Values items;
  /// The class of a named tuple, whose `_fields` name the items.
  Value type;
};

/// What a name of Triton code holds if it has no value on some paths. Its reason has no place yet: that is where it is
/// used.
struct Missing : Object {};

class Dict : public Object {
 public:
  using Entries = std::vector<std::pair<Value, Value>>;

  Value* find(const Value& key);
  void set(const Value& key, Value value);
  /// Gives whether the key was there.
  bool erase(const Value& key);
  void let_go() override { *this = {}; }
  const Entries& entries() const { return entries_; }

 private:
  void index(std::size_t place);

  Entries entries_;
  FirstPlaces places_;
  /// Whether no key is an object that might equal anything.
  bool is_hashed_ = true;
};

/// A set drops repeated items.
Value make_sequence(Sequence::Kind kind, Values items, Value type = {});
inline Value make_tuple(Values items) { return make_sequence(Sequence::Kind::tuple, std::move(items)); }
inline Value make_list(Values items) { return make_sequence(Sequence::Kind::list, std::move(items)); }
Value make_unknown(std::string why);
Value make_missing(std::string why);

/// Gives the value, unless it is unknown.
const Value& known(const Value& value);

// These raise TypeError for a value of another kind.
bool truth(const Value& value);
Int to_integer(const Value& value);
double to_real(const Value& value);
const std::string& to_text(const Value& value);
/// All that a `for` would visit.
Values items_of(const Value& value);

bool equal(const Value& a, const Value& b);
bool less(const Value& a, const Value& b);
/// Whether it is a run-time value, or a tuple with one in it.
bool holds_run_time(const Value& value);

}  // namespace tegula::python

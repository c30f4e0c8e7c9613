#include "dsl/ir/identity.h"

#include "dsl/ir/libdevice.h"
#include "dsl/support/digest.h"
#include "dsl/support/format.h"

namespace tegula::ir {
namespace {

/// Whether its results depend on its operands alone.
bool is_function(const Op& op) {
  return op.is_pure() ||
         (op.category() == Category::collective && op.opcode != Opcode::each && op.opcode != Opcode::assembly);
}

/// Plain loads change nothing, so they may come in any order between two effects.
bool is_effect(const Op& op) { return op.opcode == Opcode::load ? !op.access.order.empty() : !is_function(op); }

/// Names stand for the places in tables, which move as the tables grow.
std::string spell(const Op& op) {
  const Access& access = op.access;
  const std::string numbers =
      op.opcode == Opcode::libdevice ? std::string(libdevice_overloads()[op.numbers[0]].cuda) : joined(op.numbers);
  // A failed check's message holds a path. Only whether there is one counts.
  const auto spell_text = [&](const std::string& text) {
    return op.opcode == Opcode::stop ? sformat("{}", !text.empty()) : digest({text});
  };
  return sformat("{}.{}.{}.{}.{} [{}] <{}>", op.opcode, access.order, access.scope, access.cache, access.eviction,
                 numbers, joined(op.texts, spell_text));
}

class Hasher {
 public:
  explicit Hasher(const Function& function) : function_(function), values_(function.types.size()) {}

  /// `history` stands for all the effects so far, and for the operation that holds the region.
  std::string hash(const Region& region, std::string history) {
    define(region.arguments, history);
    history = digest({history, use(region.arguments)});
    for (const Op& op : region.ops) {
      std::string own = digest({spell(op), use(op.operands), is_function(op) ? "" : history});
      for (const Region& inner : op.regions) own = hash(inner, own);
      define(op.results, own);
      if (is_effect(op)) history = own;
    }
    return digest({history, use(region.yields)});
  }

 private:
  void define(ArrayRef<Value> values, const std::string& source) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      values_[values[i]] = sformat("{} {} {}", source, i, function_.type(values[i]));
    }
  }

  std::string use(ArrayRef<Value> values) const {
    return joined(values, [&](Value value) { return values_[value]; });
  }

  const Function& function_;
  std::vector<std::string> values_;
};

}  // namespace

std::string identity(const Function& function) { return Hasher(function).hash(function.body, function.name); }

}  // namespace tegula::ir

#include "dsl/language/variables.h"

namespace tegula {

Variables::Record Variables::made_here(Content content) const {
  return {content, static_cast<std::uint32_t>(scopes_.size() - 1), scopes_.back().serial};
}

Variable Variables::declare(Content content) {
  variables_.push_back(made_here(content));
  return static_cast<Variable>(variables_.size() - 1);
}

Variable Variables::adopt() {
  const Variable variable = declare({});
  variables_[variable].depth = 0;
  variables_[variable].serial = scopes_.front().serial;
  return variable;
}

bool Variables::has_escaped(const Record& record) const {
  return record.depth >= scopes_.size() || scopes_[record.depth].serial != record.serial;
}

bool Variables::is_outside(Variable variable, ScopeKind kind) const {
  const Record& record = variables_[variable];
  return !has_escaped(record) && llvm::any_of(llvm::drop_begin(scopes_, record.depth + 1),
                                              [&](const Scope& scope) { return scope.kind == kind; });
}

void Variables::touch(Variable variable) {
  Record& record = variables_[variable];
  for (Scope& scope : llvm::drop_begin(scopes_, record.depth + 1)) {
    if (scope.notes.count(variable)) continue;
    const Content before = record.content;
    if (scope.kind == ScopeKind::loop && before.has_value()) {
      record.content = Content::of(function_.new_value(function_.type(before.value)));
    }
    scope.notes[variable] = {before, record.content};
  }
}

Content Variables::read(Variable variable) {
  if (has_escaped(variables_[variable])) return {Content::State::escaped};
  touch(variable);
  return variables_[variable].content;
}

void Variables::write(Variable variable, Content content) {
  if (has_escaped(variables_[variable])) variables_[variable] = made_here({});
  touch(variable);
  variables_[variable].content = content;
}

void Variables::restart() {
  for (const auto& [variable, note] : notes()) variables_[variable].content = note.before;
  scopes_.back().serial = next_serial_++;
}

Variables::Notes Variables::close() {
  Notes closed = std::move(scopes_.back().notes);
  scopes_.pop_back();
  return closed;
}

}  // namespace tegula

#include "dsl/python/porting/comments.h"

#include <llvm/ADT/StringRef.h>

#include <algorithm>

#include "dsl/python/syntax/lexer.h"

namespace tegula::python::porting {

std::vector<Comment> find_comments(const Source& source) {
  const std::string_view text = source.text();
  std::vector<Comment> comments;
  std::uint32_t at = 0;
  for (const Token& token : tokenize(source)) {
    for (; at < token.begin; ++at) {
      if (text[at] != '#') continue;
      const std::string_view rest = text.substr(at + 1, text.find('\n', at) - at - 1);
      comments.push_back({at, comment_of(rest)});
      at += rest.size();
    }
    at = std::max(at, token.end());
  }
  return comments;
}

CommentReader::CommentReader(const Source& source, std::span<const Comment> comments, std::uint32_t from)
    : text_(source.text()), left_(std::ranges::lower_bound(comments, from, {}, &Comment::begin), comments.end()) {}

Lines CommentReader::before(std::uint32_t place) {
  Lines lines;
  for (; !left_.empty() && left_[0].begin < place; left_ = left_.subspan(1)) {
    if (follows_blank_line(left_[0].begin)) lines.emplace_back();
    lines.push_back({.comment = left_[0].text});
  }
  return lines;
}

std::string CommentReader::beside(std::uint32_t place) {
  if (left_.empty() || left_[0].begin != text_.find_first_not_of(" \t):,;", place)) return {};
  return std::exchange(left_, left_.subspan(1))[0].text;
}

Lines CommentReader::closing(const Node& block) {
  if (block.children.empty()) return {};
  const std::uint32_t next = next_token(block.children.back().end);
  const std::size_t indent = column_of(block[0].begin);
  const auto outside = std::ranges::find_if(
      left_, [&](const Comment& comment) { return comment.begin > next || column_of(comment.begin) < indent; });
  return before(outside == left_.end() ? next : std::min(next, outside->begin));
}

bool CommentReader::follows_blank_line(std::uint32_t place) const {
  const llvm::StringRef earlier = llvm::StringRef(text_).take_front(place);
  return earlier.substr(earlier.rtrim().size()).count('\n') > 1;
}

std::size_t CommentReader::column_of(std::uint32_t place) const {
  return place - (text_.substr(0, place).rfind('\n') + 1);
}

std::uint32_t CommentReader::next_token(std::uint32_t place) const {
  std::size_t at = text_.find_first_not_of(" \t\n\f;", place);
  while (at < text_.size() && text_[at] == '#') at = text_.find_first_not_of(" \t\n\f", text_.find('\n', at));
  return static_cast<std::uint32_t>(std::min(at, text_.size()));
}

Lines comments_above(const Source& source, std::span<const Comment> comments, std::uint32_t place) {
  const CommentReader reader(source, comments, 0);
  const auto end = std::ranges::lower_bound(comments, place, {}, &Comment::begin);
  const auto belongs = [&](const Comment& comment) {
    return reader.next_token(comment.begin) == place && reader.column_of(comment.begin) <= reader.column_of(place);
  };
  auto first = end;
  while (first != comments.begin() && belongs(first[-1])) --first;
  Lines lines = CommentReader(source, {first, end}, 0).before(place);
  if (!lines.empty() && lines[0].comment.empty()) lines.erase(lines.begin());
  if (!lines.empty() && reader.follows_blank_line(place)) lines.emplace_back();
  return lines;
}

const Node* docstring_of(const Node& block) {
  const bool has_one = block.kind == Syntax::block && !block.children.empty() && block[0].kind == Syntax::expression &&
                       block[0][0].kind == Syntax::string;
  return has_one ? &block[0][0] : nullptr;
}

}  // namespace tegula::python::porting

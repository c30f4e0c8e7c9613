#pragma once

namespace tegula::tools {

struct CommentaryOptions {
  /// Whether to show how each config fared in a tuning.
  bool trials = false;
};

/// From now on, tells of the library's warnings and keeps a progress line while it compiles or tunes.
void comment_on_events(CommentaryOptions options = {});

}  // namespace tegula::tools

// What the formats that hold JSON share.
#pragma once

#include <nlohmann/json.hpp>

#include "runtime/store/json_limits.h"
#include "tools/formats/input_file.h"

namespace tegula::tools {

using Json = nlohmann::json;

/// Gives what `read` makes of the text's JSON. The file is refused if that is too large or damaged, or if `read` finds
/// a value missing or of another type. `what` names the text, as in "safetensors header".
template <class Read>
auto read_json(const InputFile& file, std::string_view text, std::string_view what, const Read& read) {
  if (const auto excess = store::json_excess(text)) file.refuse("has a {} that {}", what, *excess);
  try {
    return read(Json::parse(text));
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();  // "[json.exception.name] cause"
    file.refuse("has a damaged {}: {}", what, shortened(cause.substr(cause.find(' ') + 1)));
  }
}

}  // namespace tegula::tools

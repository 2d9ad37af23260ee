// See renames.hpp.
#include "renames.hpp"

#include <tumult/unstable/letter_case.hpp>

namespace tumult::memes {
namespace {

std::string plain_name(std::string_view name) { return name_of_file(name_of_file(name, ".meme"), ".package"); }

}  // namespace

CurrentNames::CurrentNames(const Context& context, std::span<const Symbol> names, Value renamed) : context_(context) {
  for (const Symbol name : names) {
    settled_.emplace(name, name);
    by_lower_case_.emplace(lower_case(context.text(name)), name);
  }
  for (const Value rename : renamed) new_names_.emplace(plain_name(rename.key()), plain_name(rename.text()));
}

Symbol CurrentNames::search(const std::string& lowered) const {
  const auto through = [](const Names& renames, const std::string& name) {
    const auto found = renames.find(name);
    return found != renames.end() ? found->second : name;
  };
  std::vector<std::string> candidates{lowered, through(new_names_, lowered)};
  for (std::size_t dot = 0; (dot = lowered.find('.', dot + 1)) != std::string::npos;) {
    const std::string package = lowered.substr(0, dot);
    const std::string option = lowered.substr(dot + 1);
    candidates.push_back(join(through(new_names_, package), ".", through(new_names_, option)));
    candidates.push_back(join(through(new_names_, package), ".", option));
    candidates.push_back(join(package, ".", through(new_names_, option)));
  }
  for (const std::string& candidate : candidates) {
    if (const auto found = by_lower_case_.find(candidate); found != by_lower_case_.end()) return found->second;
  }
  return Symbol::none;
}

Symbol CurrentNames::of(Symbol saved) {
  const auto [entry, fresh] = settled_.emplace(saved, saved);
  const Symbol found = fresh ? search(lower_case(context_.text(saved))) : Symbol::none;
  if (found != Symbol::none) entry->second = found;
  return entry->second;
}

}  // namespace tumult::memes

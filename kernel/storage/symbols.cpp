#include "storage/symbols.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

namespace tumult::kernel {

Symbol Symbols::intern(std::string_view text, bool to_last) {
  const Symbol name = symbol(text);
  if (text.empty()) return name;
  const std::unique_lock lock(mutex_);
  const char* kept = to_last ? lasting_.obtain(name, [&] { return texts_.copy(text); }) : lasting_.find(name);
  if (kept == nullptr) {
    auto entry = loose_.find(name);
    if (entry == loose_.end()) entry = loose_.emplace(name, Loose{std::pmr::string(text, &loose_memory_)}).first;
    kept = entry->second.text.c_str();
  }
  if (kept != text) {
    throw Error(join("the names ", backquoted(text), " and ", backquoted(kept), " have the same hash; rename one"));
  }
  return name;
}

const char* Symbols::text(Symbol name) const {
  const std::shared_lock lock(mutex_);
  if (const char* kept = lasting_.find(name)) return kept;
  const auto loose = loose_.find(name);
  return loose != loose_.end() ? loose->second.text.c_str() : "";
}

std::optional<std::size_t> Symbols::first_unknown(std::string_view bytes) const {
  const std::shared_lock lock(mutex_);
  Symbol last = Symbol::none;
  for (std::size_t index = 0; index < bytes.size() / sizeof(Symbol); ++index) {
    Symbol name{};
    std::memcpy(&name, bytes.data() + index * sizeof(name), sizeof(name));
    if (name == Symbol::none || std::exchange(last, name) == name) continue;
    if (lasting_.find(name) == nullptr && !loose_.contains(name)) return index;
  }
  return {};
}

void Symbols::hold(std::string_view bytes, std::size_t step) {
  Symbol last = Symbol::none;
  for (std::size_t at = 0; at + sizeof(Symbol) <= bytes.size(); at += step) {
    Symbol name{};
    std::memcpy(&name, bytes.data() + at, sizeof(name));
    if (name == Symbol::none || std::exchange(last, name) == name) continue;
    if (const auto found = loose_.find(name); found != loose_.end()) found->second.held = true;
  }
}

void Symbols::drop_unheld(std::size_t bytes_looked_at) {
  for (auto entry = loose_.begin(); entry != loose_.end();) {
    const bool stays = std::exchange(entry->second.held, false) || entry->first == lent;
    entry = stays ? std::next(entry) : loose_.erase(entry);
  }
  // Each new text pays for a look at a few hundred bytes.
  tolerated_ = 2 * loose_.size() + std::max<std::size_t>(256, bytes_looked_at / 256);
}

std::string Symbols::all() const {
  const std::shared_lock lock(mutex_);
  std::string texts;
  lasting_.each([&](const char* text) { texts.append(text).push_back('\0'); });
  // A save is the same with any standard library, and after any history.
  std::vector<std::string_view> loose;
  loose.reserve(loose_.size());
  for (const auto& entry : loose_) loose.emplace_back(entry.second.text);
  std::ranges::sort(loose);
  for (const std::string_view text : loose) texts.append(text).push_back('\0');
  return texts;
}

}  // namespace tumult::kernel

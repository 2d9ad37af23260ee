#include "storage/symbols.hpp"

#include <mutex>
#include <utility>

namespace tumult::kernel {

Symbol Symbols::intern(std::string_view text) {
  const Symbol name = symbol(text);
  if (text.empty()) return name;
  const std::unique_lock lock(mutex_);
  Slot& slot = slots_[find(name)];
  if (slot.name != name) {
    slot = {name, texts_.copy(text)};
    if (++count_ * 4 > slots_.size() * 3) grow();
  } else if (slot.text != text) {
    throw Error(
        join("the names ", backquoted(text), " and ", backquoted(slot.text), " have the same hash; rename one"));
  }
  return name;
}

const char* Symbols::text(Symbol name) const {
  const std::shared_lock lock(mutex_);
  return slots_[find(name)].text;
}

std::string Symbols::all() const {
  const std::shared_lock lock(mutex_);
  std::string texts;
  for (const Slot& slot : slots_) {
    if (slot.name != Symbol::none) texts.append(slot.text).push_back('\0');
  }
  return texts;
}

std::size_t Symbols::find(Symbol name) const {
  // The slot depends on the table's size, so that texts taken in one table's order do not pile up in a smaller one.
  const std::size_t mask = slots_.size() - 1;
  std::size_t index = ((static_cast<tumult_symbol>(name) + mask) * (0x9e3779b97f4a7c15U + 2 * mask) >> 32U) & mask;
  while (slots_[index].name != name && slots_[index].name != Symbol::none) index = (index + 1) & mask;
  return index;
}

void Symbols::grow() {
  for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(slots_.size() * 2))) {
    if (slot.name != Symbol::none) slots_[find(slot.name)] = slot;
  }
}

}  // namespace tumult::kernel

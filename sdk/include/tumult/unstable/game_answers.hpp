// Asking the game within a tick, so that a recording keeps its answers and a replay needs no game.
#pragma once

#include <cstring>
#include <string>
#include <tumult/setup.hpp>

namespace tumult {

/// The id under which the kernel lists again those providers of an interface that are in the game's own plugins.
inline std::string offered_by_game(std::string_view id) { return join("game's ", id); }

/// Has `ask()` fill the bytes if there is a game, or else a recording. False if there is neither. For `question`, see
/// `ask_game` in plugin.h.
template <class Ask>
bool ask_game(const Call& call, void* bytes, std::size_t size, bool has_game, Ask ask, std::uint64_t question = 0) {
  const auto run = [](void* self, tumult_call* raw) { return guard(raw, *static_cast<Ask*>(self)); };
  const tumult_status status =
      call.kernel().ask_game(call.raw(), question, {has_game ? +run : nullptr, &ask}, bytes, size);
  if (status != TUMULT_REFUSED) require(status);
  return status == TUMULT_OK;
}

/// A replay needs the texts of the symbols that the game gave. Each ends in a zero byte. `live` is false in a replay.
inline void record_game_texts(const Call& call, std::string& texts, std::uint32_t length, bool live,
                              std::uint64_t question = 0) {
  constexpr std::uint32_t longest = 1U << 26U;
  if (length > longest) throw Error("the texts that the game gave are too long");
  texts.resize(length);
  if (!ask_game(
          call, texts.data(), length, live, [] {}, question) ||
      live)
    return;
  for (std::size_t at = 0; at < length; at += std::strlen(&texts[at]) + 1) call.intern(&texts[at]);
}

}  // namespace tumult

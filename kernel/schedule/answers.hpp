// What the game answers within a tick is an input like any command, so a recording keeps it and a replay needs no game.
//
// Chunks ask at once, in no set order. So each answer is filed by who asked and by what was asked
// or else by how many times that call had asked.
#pragma once

#include <deque>
#include <map>
#include <mutex>

#include "schedule/task.hpp"

namespace tumult::kernel {

class Answers {
 public:
  /// See `ask_game` in plugin.h.
  tumult_status ask(Task& task, std::uint64_t question, tumult_callback game, std::span<char> answer);

  /// Has the next tick, command or load be given these. Throws if they are damaged.
  void expect(std::string_view bytes);
  /// Ends a tick, a command or a load. Its answers, whether given or expected, become the `latest`.
  void close();
  /// As bytes for `expect`. They are empty unless there was a keeper, or they were expected.
  std::string_view latest() const { return latest_; }
  /// How many questions have had no answer.
  std::uint64_t unanswered() const { return unanswered_; }

  /// Those given while a world is built are always kept, as a recording may begin at any time.
  void finish_building();
  const std::string& from_building() const { return from_building_; }

  int keepers = 0;        ///< How many observers want the `latest`.
  bool asks_game = true;  ///< False in a world that shows the past, since a game answers for the present.

 private:
  struct Given {
    std::uint64_t question;
    std::size_t offset;
    std::size_t length;
    auto operator<=>(const Given&) const = default;
  };

  bool building_ = true;
  std::string from_building_;
  std::mutex mutex_;
  std::vector<Given> given_;
  std::string given_bytes_;
  std::string expected_bytes_;
  std::map<std::uint64_t, std::deque<std::string_view>> expected_;
  std::string latest_;
  std::uint64_t unanswered_ = 0;
};

}  // namespace tumult::kernel

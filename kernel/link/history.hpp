// The recent past of a world that listens. A run repeats exactly, so a save now and then, and what came from outside
// between them, are enough to bring a second world to any moment. That world is a replay: it has no game, is given the
// answers that the game gave, and is held to the hashes that the first world had.
#pragma once

#include <deque>
#include <optional>

#include "world.hpp"

namespace tumult::kernel {

class History final : public Observer {
 public:
  /// It forgets the oldest moments to stay within `budget` bytes.
  History(World& world, std::size_t budget);
  History(const History&) = delete;
  History& operator=(const History&) = delete;
  ~History() override;

  /// Counts the ticks, commands, commits and loads so far, and so names a moment more finely than a tick does.
  std::uint64_t changes() const { return changes_; }
  std::optional<Tick> first_tick() const;
  /// Whether the world has plugins of a game's own, or replays one that had.
  bool has_game() const { return has_game_; }
  /// Why the past, or a part of it, could not be kept. It is empty if there is nothing to tell.
  const std::string& problem() const { return problem_; }

  /// A world as this one was just before it ran `tick`, until the next call. Throws if that is not kept.
  World& at(Tick tick);
  /// Writes the `records` that led up to change number `before`, and the change that they start `from`. That is
  /// `before` itself when nothing earlier is kept.
  void write_records(std::uint64_t before, Json& out);

  void after_tick() override;
  void commanded(std::string_view method, Value params) override;
  void committed(const ColumnStore& column) override;
  void loaded() override;
  void verified(std::uint64_t hash) override;

 private:
  /// A command with its parameters as JSON, or else a column with its cells and the texts of their symbols.
  struct Input {
    std::uint64_t change;
    Tick tick;
    std::string method;
    const ColumnStore* column;
    std::string data;
    std::vector<std::string> texts{};
  };
  /// Where the game's answers during a change lie among those of its stretch.
  struct AnswerRange {
    std::uint64_t change;
    std::size_t offset;
    std::size_t length;
  };
  /// The state's hash after a change.
  struct Checkpoint {
    std::uint64_t change;
    std::uint64_t hash;
  };
  /// A save, and the inputs from there to the next.
  struct Stretch {
    std::uint64_t change;
    Tick tick;
    std::string save;
    std::vector<Input> inputs{};
    std::string answers{};
    std::vector<AnswerRange> answer_ranges{};
    std::vector<Checkpoint> checkpoints{};
    std::uint64_t checked = 0;  // The latest checkpoint at which the second world has agreed.
    std::size_t bytes = save.size();
  };

  void begin_stretch();
  void keep(Input input);
  void keep_answers();
  void keep_hash(std::uint64_t hash);
  void count_bytes(std::size_t bytes);
  void forget_all();
  void give_up(std::string problem);
  void stay_within_budget();
  /// With a game, shows that the second world repeats a stretch at least as far as a change.
  void check_as_far_as(Stretch& stretch, std::uint64_t change);
  /// Brings the second world to a change within a stretch. If that fails, the stretch and all before it are forgotten.
  World& replay(Stretch& stretch, std::uint64_t change);
  void run_to(Stretch& stretch, std::uint64_t change);
  void expect_answers(const Stretch& stretch, std::uint64_t change);
  void compare_hash(Stretch& stretch, std::uint64_t change);
  void apply(const Input& input);

  World& world_;
  std::size_t budget_;
  bool has_game_;
  std::string problem_;
  std::optional<Records::Listener> listener_;
  std::size_t bytes_ = 0;
  std::uint64_t changes_ = 0;
  std::uint64_t settled_at_ = 0;  // The change at which the last load will have lasted.
  Tick next_stretch_ = 0;
  std::deque<Stretch> stretches_;
  std::unique_ptr<World> past_;
  std::optional<std::uint64_t> past_change_;
};

}  // namespace tumult::kernel

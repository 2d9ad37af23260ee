// The recent past of a world that listens. A run repeats exactly, so a save now and then, and what came from outside
// between them, are enough to bring a second world to any moment. Keeping it encodes no record and hashes nothing.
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

  /// A world as this one was just before it ran `tick`, until the next call. Throws if that is not kept.
  World& at(Tick tick);
  /// Writes the `records` that led up to change number `before`, and the change that they start `from`. That is
  /// `before` itself when nothing earlier is kept.
  void write_records(std::uint64_t before, Json& out);

  void after_tick() override;
  void commanded(std::string_view method, Value params) override;
  void committed(const ColumnStore& column) override;
  void loaded() override;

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
  /// A save, and the inputs from there to the next.
  struct Stretch {
    std::uint64_t change;
    Tick tick;
    std::string save;
    std::vector<Input> inputs{};
    std::size_t bytes = save.size();
  };

  void begin_stretch();
  void keep(Input input);
  void forget_all();
  void stay_within_budget();
  /// Brings the second world to a change within a stretch.
  World& replay(const Stretch& stretch, std::uint64_t change);
  void apply(const Input& input);

  World& world_;
  std::size_t budget_;
  std::size_t bytes_ = 0;
  std::uint64_t changes_ = 0;
  std::uint64_t settled_at_ = 0;  // The change at which the last load will have lasted.
  Tick next_stretch_ = 0;
  std::deque<Stretch> stretches_;
  std::unique_ptr<World> past_;
  std::optional<std::uint64_t> past_change_;
};

}  // namespace tumult::kernel

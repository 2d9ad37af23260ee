// Those who perceive: their eyes, ears and reactions, and the ground that they care about.
#pragma once

#include <limits>
#include <optional>
#include <tumult/agents.hpp>
#include <tumult/plugin.hpp>
#include <tumult/services/expressions.hpp>
#include <tumult/services/navigation.hpp>
#include <tumult/unstable/prefetch.hpp>

#include "view_cone.hpp"

namespace tumult::senses {

/// The set of names that `watch_area` takes: the level's places, and the boxes under `areas`.
inline constexpr const char* watch_areas = "watch area";

class Observers : public Agents {
 public:
  /// It leaves `setup` able to read the columns.
  explicit Observers(const Setup& setup);
  void connect(const Setup& setup, const Navigation& navigation);

  [[gnu::always_inline]] ViewCone cone(Row row, float reach) const {
    return {axes,
            position[row],
            facing[row],
            usual_width_.half_of(field_of_view[row]),
            usual_height_.half_of(vertical_view_[row]),
            reach};
  }
  /// Whether a position is in the agent's field of view, however far.
  bool has_in_view(Row row, const Vec3& at) const {
    return cone(row, std::numeric_limits<float>::infinity()).holds(at);
  }
  /// Metres from a position to one of those areas, if it is one.
  std::optional<float> metres_to(Symbol area, const Vec3& at) const;
  /// Whether the agent minds what goes on at a position.
  bool cares(const Call& call, Row row, const Vec3& at) const {
    return watch_area[row] == Symbol::none || metres_outside(call, row, at) <= watch_margin[row];
  }
  /// Starts fetching the cells that decide whether and when agents hear something.
  void expect_to_listen(std::span<const Neighbours::Entry> listeners, bool with_areas) const {
    for (const Neighbours::Entry& listener : listeners.first(with_areas ? listeners.size() : 0))
      prefetch(&watch_area[listener.row]);
    [&](const auto*... cells) {
      for (const Neighbours::Entry& listener : listeners) (prefetch(cells + listener.row), ...);
    }(alive.all().data(), awake.all().data(), hearing.all().data(), reaction_time_.all().data(), table.ids().data());
  }
  /// The seconds that each of these agents now takes to react.
  void reactions(const Call& call, std::span<const Row> rows, std::vector<float>& seconds) const;

  /// A list of two or three numbers as a position. It throws at anything else.
  Vec3 position_from(Value list) const;

  Axes axes;
  float usual_range = 0;
  Read<float> sight_range;
  Read<float> field_of_view;
  Read<float> hearing;
  Read<Symbol> watch_area;
  Read<float> watch_margin;

 private:
  /// An angle of view that most agents share, so that its cosine is worked out once.
  struct UsualAngle {
    float degrees = 0;
    HalfAngle half = HalfAngle::of(degrees);

    [[gnu::always_inline]] HalfAngle half_of(float own) const { return own == degrees ? half : HalfAngle::of(own); }
  };

  float metres_outside(const Call& call, Row row, const Vec3& at) const;

  UsualAngle usual_width_;
  UsualAngle usual_height_;
  Read<float> vertical_view_;
  Place typed_at_;
  Read<float> reaction_time_;
  Value sleepiness_source_;
  Program sleepiness_;
  float sleepy_delay_ = 0;
  std::vector<std::pair<Symbol, Box>> boxes_;
  Navigation navigation_;
};

}  // namespace tumult::senses

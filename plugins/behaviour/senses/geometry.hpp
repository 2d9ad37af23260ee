// What lies between two positions, and how well lit they are: by the map, by nothing at all, or by asking the host.
#pragma once

#include <tumult/plugin.hpp>
#include <tumult/services/map.hpp>

namespace senses {

using namespace tumult;

/// The line from one position to many, and what each end of it gets.
struct Rays {
  std::vector<Vec3> from;
  std::vector<Vec3> to;
  std::vector<std::uint8_t> clear;
  std::vector<float> loss;  ///< Decibels.

  void reset() {
    from.clear();
    to.clear();
  }
  void add(const Vec3& observer, const Vec3& target) {
    from.push_back(observer);
    to.push_back(target);
  }
};

/// What is left of a sound's range after a loss. In the open a sound loses 6 dB each time the distance doubles.
inline float range_left(float decibels) {
  constexpr double per_decibel = -0.11512925464970229;  // ln(10) / 20
  return decibels > 0 ? static_cast<float>(math::exp(decibels * per_decibel)) : 1;
}

class Geometry {
 public:
  explicit Geometry(const Setup& setup);
  void connect(const Setup& setup);

  const Map& map() const { return map_; }
  /// If so, `look` and `listen` know nothing, and rays go to the host as queries.
  bool asks_host() const { return asks_host_; }

  void look(const Call& call, Rays& rays) const;
  /// Gives the loss along each ray that `look` has traced.
  void listen(const Call& call, Rays& rays) const;
  /// How much of its range sight keeps at each position.
  void lighting(const Call& call, std::span<const Vec3> positions, float* shares) const;

 private:
  float loss_through_openings(const Call& call, const Vec3& listener, const Vec3& source) const;

  Value choice_;
  float night_vision_;
  float round_corners_;
  Map map_;
  bool uses_map_ = false;
  bool asks_host_ = false;
};

}  // namespace senses

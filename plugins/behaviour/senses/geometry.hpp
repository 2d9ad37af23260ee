// What lies between two positions, and how well lit they are: by the level, by nothing at all, or by asking the host.
#pragma once

#include <tumult/plugin.hpp>
#include <tumult/services/navigation.hpp>

namespace tumult::senses {

/// The line from one position to many, and what each end of it gets.
struct RayBatch {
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

class SenseGeometry {
 public:
  explicit SenseGeometry(const Setup& setup);
  void connect();
  /// Inherit it to trace rays.
  tumult_scope* scope() const { return setup_.scope(); }

  const Navigation& navigation() const { return navigation_; }
  bool uses_level() const { return uses_level_; }
  /// If so, `look` and `listen` know nothing, and rays go to the host in `sense_queries`.
  bool asks_host() const { return asks_host_; }

  void look(const Call& call, RayBatch& rays) const;
  /// Gives the loss along each ray that `look` has traced.
  void listen(const Call& call, RayBatch& rays) const;
  /// How much of its range sight keeps at each position.
  void lighting(const Call& call, std::span<const Vec3> positions, float* shares) const;

 private:
  Setup setup_;
  Value choice_;
  float night_vision_;
  float round_corners_;
  Navigation navigation_;
  bool uses_level_ = false;
  bool asks_host_ = false;
};

}  // namespace tumult::senses

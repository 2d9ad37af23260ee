// Builds the station and brings its crew aboard.
#pragma once

#include "rules.hpp"

namespace tumult::station {

class StationLayout : Rules {
 public:
  explicit StationLayout(const Setup& setup);

  void build(const Call& call, const Station& station) const;

 private:
  void build_rooms(const Call& call, const Station& station) const;
  void hire_crew(const Call& call, const Station& station) const;

  Value room_names_;
  Value staff_;
  float sidearm_ = amount("sidearm", "10", "The weapon that officers start with");
};

}  // namespace tumult::station

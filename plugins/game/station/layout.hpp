// Builds the station and brings its crew aboard.
#pragma once

#include "rules.hpp"

namespace station {

class Layout : Rules {
 public:
  explicit Layout(const tumult::Setup& setup);

  void build(const tumult::Call& call, const Station& station) const;

 private:
  void build_rooms(const tumult::Call& call, const Station& station) const;
  void hire_crew(const tumult::Call& call, const Station& station) const;

  tumult::Value room_names_;
  tumult::Value staff_;
  float sidearm_ = amount("sidearm", "10", "The weapon that officers start with");
};

}  // namespace station

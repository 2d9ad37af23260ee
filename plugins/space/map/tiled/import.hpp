// Makes a Drawing of a Tiled map, as the scenario says.
#pragma once

#include "drawing.hpp"

namespace tumult::map::tiled {

struct ImportSettings {
  /// Declares them.
  explicit ImportSettings(const Setup& setup);

  Value walls;
  Value barriers;
  Value costs;
  Value door_type;
  Value rows;
};

/// Fills a drawing whose grid has its `metres` and `axes`. What a grid cannot hold gets a warning.
void import_map(const Setup& setup, const ImportSettings& settings, Value path, Drawing& drawing);

}  // namespace tumult::map::tiled

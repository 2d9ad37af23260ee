// Spawning archetypes from C++. List `tables` among the plugin's needs.
#pragma once

#include <tumult/unstable/recipes.h>

#include <tumult/setup.hpp>

namespace tumult {

class Archetypes {
 public:
  Archetypes() = default;
  /// Gives `setup` the access that spawning any archetype needs.
  explicit Archetypes(const Setup& setup) : service_(setup.service<tumult_recipes>(TUMULT_RECIPES)) {
    if (!service_) throw Error("this plugin must list `tables` among its needs");
  }

  /// False if there is no such archetype.
  Table table_of(Symbol archetype) const {
    return Table(service_.functions->table_of(service_.self, static_cast<tumult_symbol>(archetype)));
  }
  /// Returns the first new row.
  Row spawn(const Call& call, Symbol archetype, std::uint32_t count = 1) const {
    const Row first =
        service_.functions->spawn(service_.self, call.raw(), static_cast<tumult_symbol>(archetype), count);
    require(first == no_row ? TUMULT_FAILED : TUMULT_OK);
    return first;
  }

 private:
  Provider<tumult_recipes> service_;
};

}  // namespace tumult

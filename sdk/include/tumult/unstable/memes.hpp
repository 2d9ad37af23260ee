// Profiles from C++. List `memes` among the plugin's needs.
#pragma once

#include <tumult/unstable/memes.h>

#include <tumult/kinds/meme.hpp>
#include <tumult/unstable/letter_case.hpp>

namespace tumult {

/// The parameter by which a command names a profile.
inline Field profile_parameter() { return {"profile", "row of profiles", "The profile, from `memes.new_profile`"}; }

/// See tumult_memes.
class Memes {
 public:
  using Option = std::uint32_t;

  explicit Memes(const Setup& setup) : service_(setup.service<tumult_memes>(TUMULT_MEMES)) {
    if (!service_) throw Error("this plugin must list `memes` among its needs");
  }

  /// The names of the profiles. The service's access covers spawning them.
  Write<Symbol> profile_names() const { return Write<Symbol>(api().profile_names(service_.self)); }

  bool knows(std::string_view meme) const { return api().knows(service_.self, raw(symbol(lower_case(meme)))) != 0; }
  Option compile(const Setup& setup, Value thing, Value memes) const {
    return api().compile(service_.self, setup.scope(), thing.raw(), memes.raw());
  }
  void add_option_id(Symbol id) const { api().add_option_id(service_.self, raw(id)); }

  void score(const Call& call, Row profile, std::span<const Option> options, double* scores) const {
    require(api().score(service_.self, call.raw(), profile, options.data(), options.size(), scores));
  }
  Traits traits(const Call& call, Row profile, Option option) const {
    tumult_choices one{};
    require(api().traits(service_.self, call.raw(), profile, option, &one));
    return traits_of(one, 0);
  }
  tumult_tally tally(const Call& call, Row profile, Symbol name) const {
    tumult_tally found{};
    require(api().tally(service_.self, call.raw(), profile, raw(name), &found));
    return found;
  }

  void learn(const Call& call, Row profile, std::span<const Option> options, double weight, Symbol cause) const {
    require(api().learn(service_.self, call.raw(), profile, options.data(), options.size(), weight, raw(cause)));
  }
  void give(const Call& call, Row profile, Option option, Symbol cause) const {
    require(api().give(service_.self, call.raw(), profile, option, raw(cause)));
  }
  void count(const Call& call, Row profile, Symbol name) const {
    require(api().count(service_.self, call.raw(), profile, raw(name)));
  }

 private:
  static tumult_symbol raw(Symbol name) { return static_cast<tumult_symbol>(name); }
  const tumult_memes& api() const { return *service_.functions; }

  Provider<tumult_memes> service_;
};

}  // namespace tumult

// The header that a plugin includes. A metric, event, story, behaviour or meme adds its own from kinds/.
#pragma once

#include <tumult/random.hpp>
#include <tumult/setup.hpp>

/// Exports a plugin: each world gets one `Type(tumult::Setup&)`, hooked up as by `Setup::make`.
/// `needs` names the plugins to load first, separated by spaces.
#define TUMULT_PLUGIN(id, Type, help, needs)                                                \
  const tumult_plugin* tumult_plugin_entry() {                                              \
    static constexpr tumult_plugin descriptor{                                              \
        sizeof(tumult_plugin), TUMULT_ABI_VERSION, id, help, needs, [](tumult_call* call) { \
          return tumult::guard(call, [call] { tumult::Setup(call->scope).make<Type>(); });  \
        }};                                                                                 \
    return &descriptor;                                                                     \
  }

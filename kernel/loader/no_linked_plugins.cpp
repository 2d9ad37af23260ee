// A linker takes this from the static library only if the program has no list of plugins of its own.
struct tumult_plugin;

extern "C" const tumult_plugin* const* tumult_linked_plugins() {
  static const tumult_plugin* const none = nullptr;
  return &none;
}

#!/usr/bin/env bash
# Includes run one way: kernel -> SDK <- plugins, and the program -> the host's headers.
# Each target's include path holds only its own folder and the SDK, so only a relative path could break the rule.
set -euo pipefail
status=0

# forbid REASON PATTERN PATH...
forbid() {
  if git grep -nE "$2" -- "${@:3}"; then
    echo "^ $1" >&2
    status=1
  fi
}

forbid "Product code includes nothing from outside its own folder but the SDK." '#include ["<](\.\./|/)' kernel plugins sdk
forbid "The program is a host like any game." '#include <tumult/(plugin|setup|call|kinds/|services/|unstable/)' sdk/tools
forbid "What the tools share knows none of them." '#include "(cli|tuning|monitor)/' sdk/tools/common
forbid "Tuning stands on what the tools share, alone." '#include "(cli|monitor)/' sdk/tools/tuning
forbid "The monitor stands on what the tools share, alone." '#include "(cli|tuning)/' sdk/tools/monitor
forbid "The kernel knows no kind of plugin." '#include <tumult/kinds/' kernel
forbid "A plugin is no host." '#include <tumult/(host|testing|checks|link|recording)\.' plugins
forbid "A plugin links to nothing of ours." 'Tumult::tumult|tumult_kernel|_plugin\b' 'plugins/*/libraries.cmake'
forbid "The SDK needs only a compiler." '#include ("|<[a-zA-Z0-9_]+\.hpp>|<(boost|fmt|nlohmann|cereal|tao)/)' sdk/include
forbid "On Windows these mangle a path; use <tumult/paths.hpp>." '(path|\))\.(generic_)?string\(\)' kernel plugins sdk/include \
  sdk/tools ':!*_posix.cpp' ':!sdk/tools/common/workers.cpp'
exit $status

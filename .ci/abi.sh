#!/usr/bin/env bash
# Compares the C headers with each release's frozen copy. A struct that begins with its size may gain members at its end,
# and types and functions may be added. Any other change would break what users built. Members that came after release
# 1.0.0 stand below a line `/* Added later. */`; put those that come after 1.1.0 below `/* Added after 1.1.0. */`.
set -euo pipefail
present=${1:-sdk/include}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# describe INCLUDE_FOLDER NAME: builds a library whose debug information holds every type and function in the headers.
describe() {
  local include=$1 name=$2
  {
    (cd "$work/frozen" && find . -name '*.h' -printf '#include <%P>\n' | sort)
    grep -rhoP '^\} \Ktumult_\w+(?=;)' "$work/frozen" | sort -u | sed 's/.*/&* type_&;/'
    grep -rhoP '^TUMULT_(API|EXTERN) .*?\Ktumult_\w+(?=\()' "$work/frozen" | sort -u | sed 's/.*/__typeof__(&)* call_&;/'
    # Enumerators and version numbers have no type of their own, so each becomes the size of an array.
    grep -rhoP '(?:^  |enum \{ |, |^#define (?=\w+ \d))\KTUMULT_[A-Z0-9_]+' "$work/frozen" | sort -u |
      sed 's/.*/struct { char value[(& < 0 ? 1000000 - & : &) + 1]; } *constant_&;/'
  } >"$work/$name.c"
  cc -g -shared -fPIC -I"$include" "$work/$name.c" -o "$work/$name.so"
}

# compare MARKER: compares "$work/frozen" with the present headers, less the members below a comment that matches.
compare() {
  describe "$work/frozen" frozen
  cp -r "$present" "$work/include"
  find "$work/include" -name '*.h' -exec sed -i -E '
    /^typedef struct .*\{$/ { N; /\n  uint32_t size;/ { :member; N; /\n\}/! bmember; s#\n  /\* Added '"$1"'.*\n\}#\n}#; }; }' {} +
  describe "$work/include" present
  abidiff --no-default-suppression --harmless "$work/frozen.so" "$work/present.so"
  rm -r "$work/frozen" "$work/include"
}

cp -r tests/frozen/include "$work/frozen"
# These were seams between our own plugins, which the manual never named. CHANGELOG.md says where they went.
rm "$work"/frozen/tumult/services/{access,archetypes,calendar,director,effects,events,memes,removals}.h
compare '(later|after)'

cp -r tests/frozen/1.1.0/include "$work/frozen"
compare after

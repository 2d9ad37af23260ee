#!/usr/bin/env bash
# Lints each page's script. Its files share one scope, so they are linted joined, and each line is traced to its file.
set -euo pipefail
cd "$(dirname "$0")/.."
export NODE_PATH=/usr/share/nodejs
status=0
for page in */page/*.html; do
  mapfile -t files < <(grep -o '[a-z_]*\.js}}' "$page" | tr -d '}' | grep -v dygraph | xargs -n 1 find . -name)
  cat "${files[@]}" | eslint --no-eslintrc --config monitor/eslint.json --format unix --stdin |
    awk -F: 'NR == FNR { place[NR] = $1 ":" $2; next } $2 in place { $2 = place[$2]; $1 = ""; print }' \
      <(grep -Hn '' "${files[@]}") - || status=1
done
exit $status

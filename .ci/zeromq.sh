#!/usr/bin/env bash
# zeromq.sh FOLDER builds ZeroMQ there from Debian's source, under ThreadSanitizer. In a plain build of it the sanitizer
# cannot see how its threads hand messages over, and takes each one for a race.
set -euo pipefail
folder=$1 sources=$PWD/build/libraries/sources recipe=sdk/cmake/platforms/libraries
[[ -f $sources/fetched ]] || "$recipe/fetch.sh" "$sources"
cmake -S "$recipe" -B "$folder" -G Ninja -Wno-dev -Wno-deprecated --log-level=ERROR -DSOURCES="$sources" \
  --install-prefix "$PWD/$folder/unused" -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=Sanitize \
  -DCMAKE_{C,CXX}_FLAGS="-O1 -gline-tables-only -fsanitize=thread" >/dev/null
cmake --build "$folder" --target zeromq
clang++ -shared -fsanitize=thread -Wl,--whole-archive "$folder/zeromq/lib/libzmq.a" -Wl,--no-whole-archive \
  -Wl,-soname,libzmq.so.5 -o "$folder/libzmq.so.5"

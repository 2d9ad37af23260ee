#!/usr/bin/env bash
# Packs the .NET library into build/dotnet, and then uses that package outside the checkout, with no package feed: the tutorial,
# the tests and the examples. With the argument `time`, it also times the tutorial's loop beside C++.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
builds=${TUMULT_BUILDS:-$root/build}
release=$builds/release
cache=${XDG_CACHE_HOME:-$HOME/.cache}/tumult
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# fetch FOLDER PACKAGE
fetch() { command -v micromamba >/dev/null && micromamba create -q -y -p "$cache/$1" --override-channels -c conda-forge "$2"; }

dotnet_folder() { dirname "$(realpath "$(command -v dotnet)")"; }

# Later SDKs fetch the reference pack for netstandard2.1 from a feed.
has_sdk() { command -v dotnet >/dev/null && [[ -d $(dotnet_folder)/packs/NETStandard.Library.Ref ]]; }

find_sdk() {
  has_sdk && return
  export DOTNET_ROOT=$cache/dotnet/lib/dotnet DOTNET_LTTNG=0 PATH=$cache/dotnet/lib/dotnet:$PATH
  has_sdk || fetch dotnet dotnet-sdk=8 || { echo "This needs version 8 of the .NET SDK, or micromamba to install it." >&2 && exit 1; }
}

step() { echo "-- $1 (at $SECONDS s)"; }
build() { dotnet build "$@" --configuration Release --disable-build-servers --verbosity quiet -consoleLoggerParameters:NoSummary; }

"$root/dev" install binutils patchelf
find_sdk
mkdir "$work/feed" "$work/tutorial"
# MSBuild takes these as properties.
export RestoreSources=$work/feed NUGET_PACKAGES=$work/restored NuGetAudit=false TreatWarningsAsErrors=true UseSharedCompilation=false
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 MSBUILDDISABLENODEREUSE=1
export DOTNET_GENERATE_ASPNET_CERTIFICATE=0 DOTNET_CLI_HOME=$work/home DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1

step "packing"
rm -rf "$builds/dotnet"
"$root/sdk/clients/csharp/pack.py" --builds "$builds" --out "$builds/dotnet"
cp "$builds"/dotnet/*.nupkg "$work/feed"
tar -xf "$builds"/dotnet/*.tgz -C "$work"
cp -r "$root/tests/sdk/clients/csharp/package" "$work/tests"
cp -r "$root/sdk/examples" "$work/examples"

step "the tutorial"
cd "$work/tutorial"
cp -r ../feed packages
/usr/bin/python3 -B "$root/tests/support/tutorial.py" "$root/docs/tutorials/enemies-in-csharp.md"

step "the tests"
build ../tests
tests=(dotnet ../tests/bin/Release/net[0-9]*/Tests.dll)
"${tests[@]}"
"${tests[@]}" layout | c++ -std=c++20 -fsyntax-only -I"$root/sdk/include" -I../tests -x c++ -

# Unity compiles a package's sources with Roslyn, against netstandard2.1, and its editor runs them under Mono.
# Debian's Mono cannot run them, as its ReadOnlySpan differs from that standard's.
step "the tests again, from the Unity package"
mapfile -t sources < <(find ../package/Runtime ../tests . -name '*.cs' -not -path '*/obj/*' -not -path ./Program.cs)
dotnet "$(dotnet_folder)/sdk/$(dotnet --version)/Roslyn/bincore/csc.dll" -nologo -out:../unity.dll -warnaserror -optimize -unsafe \
  -langversion:9 -define:UNITY_2021_2_OR_NEWER @../package/Runtime/csc.rsp \
  "-reference:$(echo "$(dotnet_folder)"/packs/NETStandard.Library.Ref/*/ref/*/netstandard.dll)" "${sources[@]}"
if [[ -x $cache/mono/bin/mono ]] || fetch mono mono; then
  LD_LIBRARY_PATH=$work/package/Plugins/linux-x64 timeout 300 "$cache/mono/bin/mono" ../unity.dll
else
  echo "They compile, but are not run: that needs micromamba, to install Mono."
fi

step "the same games in C++"
in_csharp=$("${tests[@]}" horde 0 1200)
in_cpp=$("$release/bin/horde" 0 1200)
diff <(echo "${in_csharp%% *}") <(echo "${in_cpp%% *}")
build ../examples/csharp-coop --runtime linux-x64 --no-self-contained --output ../coop
dotnet ../coop/Coop.dll ../examples/coop.yaml >../in-csharp
"$release/bin/cpp_coop" ../examples/coop.yaml | diff - ../in-csharp
tail -n 12 ../in-csharp

step "the benchmarks' timer"
build "$root/tests/bench/csharp" --artifacts-path "$work/timer"
rm -r "$work/timer"

step "the format"
cp -r "$root/tests/bench/csharp" ../timer
cp -r "$root/sdk/clients/csharp" ../library
rm -r ../restored ../package ../*/obj ../examples/*/obj
dotnet format whitespace .. --folder --verify-no-changes

if [[ ${1:-} == time ]]; then
  for _ in 1 2 3; do
    echo "C#  $("${tests[@]}" horde 20000 20000)"
    echo "C++ $("$release/bin/horde" 20000 20000)"
  done
fi
step "passed"

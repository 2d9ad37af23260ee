#!/usr/bin/env bash
# fetch.sh FOLDER unpacks Debian's sources of Tumult's libraries there, as its packages name them. It uses
# a private copy of this machine's list of package sources, and so changes nothing outside FOLDER.
set -euo pipefail
mkdir -p "$1"/apt/{parts,lists/partial,cache}
cd "$1/apt"

for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
  [[ -f $list ]] || continue
  grep -qi debian "$list" || continue
  sed -E 's/^Types:.*/Types: deb-src/; /^deb-src /d; s/^deb /deb-src /' "$list" >"parts/${list##*/}"
done
apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$PWD/parts"
  -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/cache" -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update

source_of() { dpkg-query -W -f='${source:Package}' "$1"; }

for package in libzmq3-dev libyaml-dev libpugixml-dev libfmt-dev libxxhash-dev libzstd-dev libcpp-httplib-dev \
  libcsv-dev librecast-dev zlib1g-dev libgtest-dev librapidcheck-dev; do
  name=$(source_of "$package")
  "${apt[@]}" source --download-only --only-source "$name" >/dev/null
  rm -rf "../${name:?}"
  dpkg-source -q --no-check -x "$name"_*.dsc "../$name" >/dev/null
done

# Of Boost's 700 MB, only two small libraries are compiled.
boost=$(source_of "$(dpkg-query -S /usr/include/boost/version.hpp | cut -d: -f1)")
"${apt[@]}" source --download-only --only-source "$boost" >/dev/null
mkdir -p ../boost
tar -xf "$boost"_*.orig.tar.* -C ../boost --strip-components=1 --wildcards '*/libs/filesystem/src' \
  '*/libs/program_options/src'

cd ..
rm -rf apt ./*.orig*.tar.*
touch fetched

#!/bin/sh
# Builds build/web/index.html and build/ballref-npm.tgz, in build/wasm. `./quickstart web` installs
# the tools first. A second run repeats only what has changed.
set -eu
cd "$(dirname "$0")/../.."

work=$PWD/build/wasm
libraries="gsl jansson libcsv gnuplot"
version=$(sed -n 's/^AC_INIT(\[ballref\], \[\([^]]*\)\].*/\1/p' configure.ac)

# apt, with the machine's own sources repeated as deb-src in a list of ours. It needs no root.
source_apt() {
    apt-get -qq -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$work/apt/parts" \
        -o Dir::State::Lists="$work/apt/lists" -o Dir::Cache="$work/apt" \
        -o APT::Sandbox::User="$(id -un)" "$@"
}

# Only the makers' own tarballs are unpacked, without the distribution's patches.
fetch_sources() (
    echo "Fetching the sources of $libraries"
    rm -rf "$work/apt" "$work/sources"
    mkdir -p "$work/apt/parts" "$work/apt/lists/partial"
    cd "$work/apt"
    for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.list \
        /etc/apt/sources.list.d/*.sources; do
        [ ! -f "$list" ] ||
            sed 's/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$list" >"parts/${list##*/}"
    done
    # A repository without sources fails the update, though the others serve.
    source_apt update 2>update.log || true
    # shellcheck disable=SC2086 # One word a package.
    source_apt source --download-only $libraries || { cat update.log >&2 && exit 1; }
    for library in $libraries; do
        mkdir -p "$work/sources/$library"
        tar -xf "$library"_*.orig.tar.?z -C "$work/sources/$library" --strip-components=1
    done
    printf '%s\n' ./*.orig.tar.?z | cut -c3- >"$work/sources/tarballs"
)

install_tools() {
    echo "Installing the tools of src/web/package.json"
    cp src/web/package.json src/web/package-lock.json "$work"
    (cd "$work" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error)
    cp src/web/package-lock.json "$work/installed"
}

mkdir -p "$work"
[ -f "$work/sources/tarballs" ] || fetch_sources
cmp -s src/web/package-lock.json "$work/installed" || install_tools

echo "Compiling to WebAssembly"
make -s -j"$(nproc)" -f src/web/wasm/modules.mk WORK=build/wasm VERSION="$version"

echo "Making the package and the page"
PATH=$work/node_modules/.bin:$PATH
esbuild src/web/bundle/main.ts --bundle --platform=node --packages=external --log-level=warning \
    --tsconfig-raw="{}" --outfile="$work/bundle.cjs"
node "$work/bundle.cjs" "$version"
(cd "$work/package" && npm pack --loglevel=error --pack-destination .. >/dev/null)
mv "$work/ballref-$version.tgz" build/ballref-npm.tgz

#!/bin/sh
# Puts MapLibre GL JS, with its licence, where the programs of a build folder look for it. It draws labels with the
# browser's own fonts, so the page then needs no network.
#
# usage: fetch_maplibre.sh BUILD_FOLDER
set -eu

version=5.24.2
shared=$1/share/esker
if grep -qs "/v$version/" "$shared/maplibre-gl.js"; then
    exit 0
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
(cd "$work" && npm pack --loglevel=error "maplibre-gl@$version" >/dev/null && tar -xzf ./*.tgz)
mkdir -p "$shared"
cp "$work/package/LICENSE.txt" "$shared/maplibre-gl.LICENSE.txt"
cp "$work/package/dist/maplibre-gl.css" "$work/package/dist/maplibre-gl.js" "$shared"

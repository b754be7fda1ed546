#!/bin/bash
# Writes the file fuzzer's starting points: a small export in each format, and what other programs write.
#
# usage: file_seeds.sh ESKER CORPUS_FOLDER
set -euo pipefail
esker=$1 corpus=$2
made=$(mktemp -d)
trap 'rm -r "$made"' EXIT

# seed NAME.EXTENSION [FILE_BESIDE], for each recipe that the fuzzer has.
seed() {
    for choice in 0 1 2 3 4 5 6 7; do
        { printf '%s\n%s' "${1##*.}" "$choice" && cat "$made/$1"; } >"$corpus/$1.$choice"
    done
    [ $# = 1 ] || { cat "$corpus/$1.0" && printf '@beside@' && cat "$made/$2"; } >"$corpus/$1.beside"
}

for extension in npy r16 raw f32 png exr tif asc; do
    "$esker" bake -e 'x * x + 9 * y' --size 6x4 --crs EPSG:32633 -o "$made/own.$extension" 2>/dev/null
    if [ -e "$made/own.$extension.json" ]; then seed "own.$extension" "own.$extension.json"; else seed "own.$extension"; fi
done
"$esker" bake -e 'x * x + 9 * y' --size 6x4 --encoding terrarium -o "$made/web.png" 2>/dev/null
seed web.png web.png.json
cp "$made/own.png" "$made/placed.png"
printf '2,5\r\n0\r\n0.0\r\n-2.5e0\r\n500000\r\n4100000\r\n' >"$made/placed.wld"
seed placed.png placed.wld

printf 'NCOLS 3\r\nnrows 2\r\nxllcenter -71,5\r\nyllcenter 44\r\ndx 1e-3\r\ndy .002\r\nNODATA_value -9999\r\n1,5 nan 3\r\n-9999 5 6' \
    >"$made/other.asc"
echo 'PROJCS["a",GEOGCS["b",SPHEROID["c",6378137,298.25]],UNIT["Foot",0.3048]],VERTCS["d",UNIT["Meter",1]]' >"$made/other.prj"
seed other.asc other.prj

cat >"$made/drawn.geojson" <<'END'
{"type":"FeatureCollection","crs":{"properties":{"name":"EPSG:3857"}},"features":[
{"id":"0x0123456789abcdef","properties":{"kind":"road","width":"2,5","a":true},
 "geometry":{"type":"MultiLineString","coordinates":[[[0,0,1],[50,30.5]]]}},
{"geometry":{"type":"GeometryCollection","geometries":[{"type":"Point","coordinates":[1,2]},
 {"type":"Polygon","coordinates":[[[0,0],[9,0],[9,9],[0,0]],[[5,1],[8,1],[8,4]]]}]}},{"geometry":null}]}
END
seed drawn.geojson

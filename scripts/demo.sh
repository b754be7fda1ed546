#!/bin/sh
# Bakes the island preset into out/, and says what to try next.
#
# usage: demo.sh PATH_OF_ESKER
set -eu

esker=$1

show_and_run() {
    echo "\$ $*"
    "$@"
}

mkdir -p out
echo
show_and_run "$esker" bake island --size 2049 -o out/island-height.png
show_and_run "$esker" map island --size 2049 -o out/island-map.png

cat <<END

Wrote
  out/island-height.png   the island's heights, as a 16-bit PNG
  out/island-map.png      a coloured, shaded map of it

Try next
  $esker map island --seed 2 -o out/another.png
  $esker new island > out/mine.esk     # then edit the recipe, and:
  $esker map out/mine.esk -o out/mine.png
  $esker ops                           # all that a recipe can say
END

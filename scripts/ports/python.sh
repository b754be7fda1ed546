#!/bin/bash
# The Python package as its users get it: installed by pip from a checkout, from a git URL and from a source
# distribution, and used once those are gone. Then in MuJoCo, under the oldest Python that it serves and a new one.
#
# usage: python.sh BUILD_FOLDER
set -euo pipefail
mkdir -p "$1"
build=$(cd "$1" && pwd)
cd "$(dirname "$0")/../.."
source scripts/stages.sh
root=$PWD

scripts/packages.sh build python
ESKER_TARGETS="esker-cli esker-python" scripts/build.sh "$build" -DESKER_PYTHON_PACKAGE=ON
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export ESKER=$build/bin/esker ESKER_BUILD=$build PIP_DISABLE_PIP_VERSION_CHECK=1 PYTHONDONTWRITEBYTECODE=1
unset PYTHONPATH

mkdir "$work/checkout"
project_files . | tar --create --files-from - | tar --extract --directory "$work/checkout"
cd "$work/checkout"
git init --quiet && git add --all && git -c user.name=test -c user.email=test@localhost commit --quiet --message copy
sdist=$(PYTHONPATH=bindings/python /usr/bin/python3 -c 'import esker_backend; print(esker_backend.build_sdist("."))')
cd "$work"

# install NAME PIP_ARGUMENT...
install() {
    /usr/bin/python3 -m venv --system-site-packages --without-pip "$1"
    "$1/bin/python" -m pip install --quiet --no-index --no-cache-dir "${@:2}"
}
install folder --no-build-isolation ./checkout
install url --no-build-isolation "git+file://$work/checkout"
install sdist "checkout/$sdist"
mv checkout moved

mkdir theirs
(cd theirs && "$ESKER" bake island --size 257 --quiet -o height.png -o rivers=rivers.geojson)
for name in folder url sdist; do
    mkdir "$name/ours"
    (cd "$name/ours" && ../bin/python -c '
import sys, esker
assert esker.__file__.startswith(sys.prefix), esker.__file__
esker.World.open("island").window(257).bake("height.png", esker.Output("rivers.geojson", "rivers"))')
    diff --recursive theirs "$name/ours"
    echo "$name: baked the island to the bytes of the command line"
done

# Debian has no MuJoCo for Python.
if ! command -v micromamba >/dev/null; then
    echo 'Not tried in MuJoCo or under other versions of Python, which need micromamba.' >&2
    exit 0
fi
mkdir package && cp -r folder/lib/*/site-packages/esker package

# test_in NAME CONDA_PACKAGE...
test_in() {
    local prefix=$build/ports/$1
    [[ -x $prefix/bin/python ]] ||
        micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge pillow "${@:2}"
    PYTHONPATH=$work/package "$prefix/bin/python" -m unittest discover --buffer --start-directory "$root/tests/python"
}
test_in python-oldest python=3.9 numpy
test_in python-mujoco python=3.12 mujoco-python

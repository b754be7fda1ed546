#!/bin/sh
# Installs the Debian packages that this machine lacks for some kinds of work. Without apt, or with ESKER_NO_INSTALL=1,
# it lists them instead and lets the build find out whether they matter.
#
# usage: packages.sh WORK...
set -eu

# The work that needs it, the package, a command that will do in its place (or -), and why.
packages='
build  gcc               cc            the C compiler
build  libc6-dev         -             the C library
build  cmake             cmake         the build system
build  ninja-build       ninja         runs the build
build  pkgconf           pkg-config    finds libraries
build  libdeflate-dev    -             compresses PNG files
build  zlib1g-dev        -             joins their compressed strips
build  libpng-dev        -             reads PNG files
build  libtiff-dev       -             GeoTIFF files
build  libopenexr-dev    -             OpenEXR files
build  libfreetype-dev   -             draws the words on maps
build  fonts-dejavu-core -             a font for them
build  fonts-ebgaramond  -             the lettering of an atlas
build  libjansson-dev    -             JSON
build  libsqlite3-dev    -             MBTiles files
build  libmicrohttpd-dev -             the tile server
page   npm               npm           fetches MapLibre
view   g++               g++           Dear ImGui has a C++ interface
view   libsdl2-dev       -             the window and its input
view   libepoxy-dev      -             finds the functions of OpenGL
view   libgl1            -             OpenGL itself
view   libgl1-mesa-dri   -             its drivers, and drawing without a graphics card
view   libimgui-dev      -             the panels
view   libcurl4-openssl-dev curl-config fetches a served world
view   fonts-inter       -             their typeface
view   fonts-jetbrains-mono -          the typeface of recipes
mpi    libopenmpi-dev    -             shares tiles out among machines
mpi    openmpi-bin       mpirun        starts them
screen xvfb              Xvfb          a display for the tests and benchmarks of the viewer
screen xauth             xauth         which xvfb-run needs
test   libcmocka-dev     -             the unit tests
test   python3           -             runs the tests of the command line
test   python3-numpy     -             an outside reader of .npy files
test   python3-pil       -             an outside reader of PNG files
bench  g++               g++           libnoise has a C++ interface
bench  libnoise-dev      -             a peer in the benchmarks
bench  libode-dev        -             a peer for collision
bench  libfcl-dev        -             another
bench  libbullet-dev     -             another, and an outside judge of distances
bench  libembree-dev     -             a peer for rays
peers  nginx-light       nginx         a peer for serving tiles
peers  wrk               wrk           asks both for them
peers  python3-skimage   -             a peer for isosurfaces
lint   git               git           lists the source files
lint   clang             clang         a second opinion on warnings
lint   clang-format      clang-format  checks the layout of C
lint   clang-tidy        clang-tidy    lints C
lint   shellcheck        shellcheck    lints shell scripts
lint   flake8            flake8        lints Python
lint   eslint            eslint        lints JavaScript
lint   node-typescript   tsc           checks the types in JavaScript
lint   mypy              mypy          checks the types in Python
check  git               git           lists the source files
check  clang             clang         the second compiler
check  libclang-rt-dev   -             the sanitizers and libFuzzer
check  libsimde-dev      -             runs the AVX-512 kernels on any processor
check  python3-scipy     -             for an outside judge of realism
check  gdal-bin          ogr2ogr       an outside reader of rasters, GeoJSON and CSV
check  python3-gdal      -             the same reader, for the tests
check  openexr           exrmaketiled  an outside reader of OpenEXR files
check  pngcheck          pngcheck      an outside judge of PNG files
check  tiled             tmxrasterizer an outside reader of tile maps
check  libmujoco-dev     -             casts rays at exported ground
check  assimp-utils      assimp        an outside reader of meshes
check  npm               npm           fetches the validator of glTF, and brings Node.js to run it
check  chromium          chromium      shows the page of the server
check  xdotool           xdotool       a mouse and a keyboard for the tests of the viewer
ports  clang             clang         the second compiler
ports  g++               g++           uses the installed headers from C++
ports  git               git           makes clean copies of the source
arm64  gcc-aarch64-linux-gnu aarch64-linux-gnu-gcc compiles for Arm64
arm64  libc6-dev-arm64-cross -         its C library
arm64  qemu-user         qemu-aarch64  runs the result
amalgamation python3     python3       joins the sources
package dpkg-dev         dpkg-shlibdeps finds what the .deb depends on
package file             file          which CPack needs for that
editors vim              vim           tries its highlighting
editors npm              npm           fetches the tokeniser of VS Code
web    cmake             cmake         the build system
web    ninja-build       ninja         runs the build
web    clang             clang         compiles to WebAssembly
web    lld               wasm-ld       links it
web    llvm              llvm-ar       archives it
web    wasi-libc         -             its C library
web    libclang-rt-dev-wasm32 -        its arithmetic of long numbers
web    npm               npm           packs the package, and brings Node.js to run it
webtest node-typescript  tsc           compiles the example of the package
webtest chromium         chromium      shows the playground
webtest python3          -             drives it
webtest python3-pil      -             reads its pictures
python python3-pip       -             installs the Python package
python python3-venv      -             into a place of its own
python python3-numpy     -             which the package needs
python git               git           pip fetches it from a repository
windows gcc-mingw-w64-x86-64-win32 -  the C compiler for Windows
windows wine             -             runs what it builds
windows wine64           -             as 64-bit programs
windows cmake            cmake         the build system
windows ninja-build      ninja         runs the build
windows-io g++-mingw-w64-x86-64-win32 - the build of libtiff asks for it, and a test calls the DLL from C++
windows-io libz-mingw-w64-dev -        zlib for Windows
windows-io dpkg-dev      dpkg-source   unpacks the source packages of the other libraries
windows-io make          make          puts the source of SQLite together
windows-io tcl           tclsh         with which it does that
windows-io clang         clang         reads the headers as MSVC would
blender blender          blender       imports exported meshes and heights
qgis   python3-qgis      -             opens the project that is written for it
qgis   qgis-providers    -             reads the files in that project
'

is_present() {
    command -v "$2" >/dev/null || [ "$(dpkg-query --show --showformat '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

can_install() {
    [ "${ESKER_NO_INSTALL:-0}" = 0 ] && { [ "$(id -u)" = 0 ] || command -v sudo >/dev/null; }
}

missing=$(echo "$packages" | while read -r work package command why; do
    case " $* " in
    *" $work "*) is_present "$package" "${command#-}" || printf '  %-20s %s\n' "$package" "$why" ;;
    esac
done)
[ -n "$missing" ] || exit 0

exec >&2
if ! command -v apt-get >/dev/null; then
    printf 'This needs the following, given by their Debian names. Install any that are missing:\n%s\n' "$missing"
elif ! can_install; then
    printf 'These packages are missing; install them with apt-get:\n%s\n' "$missing"
else
    printf 'Installing with apt-get (ESKER_NO_INSTALL=1 only lists them):\n%s\n' "$missing"
    as_root apt-get update -qq || echo 'Not every package list could be updated; trying with those at hand.'
    # shellcheck disable=SC2046 # One word for each package.
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
        $(echo "$missing" | awk '{ print $1 }')
fi

"""Builds the package for pip (PEP 517). CMake does the work, so this needs nothing but Python itself.

The variable ESKER_BUILD may name a build folder of the same sources, whose compiled code is then used.
"""

from __future__ import annotations

import base64
import hashlib
import io
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VERSION = re.findall(r'define ESK_VERSION "(.*)"', (ROOT / "include/esker/base.h").read_text(encoding="utf-8"))[0]
RELEASE = f"esker-{VERSION}"

METADATA = f"""Metadata-Version: 2.1
Name: esker
Version: {VERSION}
Summary: A procedural world engine: terrain, rivers, forests and towns as NumPy arrays, meshes and colliders
License: MIT
Classifier: Typing :: Typed
Requires-Python: >=3.9
Requires-Dist: numpy>=1.21
Description-Content-Type: text/markdown

"""

# What a source distribution holds.
SOURCES = "pyproject.toml CMakeLists.txt LICENSE apps bindings/python cmake docs/python.md examples include src worlds"

NEEDS = """esker is compiled as it is installed, and something that it needs is missing. On Debian or Ubuntu:

    apt-get install gcc libc6-dev make cmake pkgconf libdeflate-dev zlib1g-dev libpng-dev libtiff-dev \\
        libopenexr-dev libfreetype-dev libjansson-dev libsqlite3-dev
"""


def metadata() -> bytes:
    return METADATA.encode() + (ROOT / "docs/python.md").read_bytes()


def compile_package(scratch: str) -> dict[str, bytes]:
    """Returns the package's files, by their names."""
    given = os.environ.get("ESKER_BUILD")
    if given and not Path(given, "CMakeCache.txt").is_file():
        raise SystemExit(f"ESKER_BUILD must be the full path of a build folder, and '{given}' is not")
    fresh = ["-S", str(ROOT), "-B", scratch, "-DESKER_SERVER=OFF", "-DESKER_INSTALL=OFF", "-DESKER_WERROR=OFF",
             f"-DESKER_PYTHON={sys.executable}"]
    if not shutil.which("cmake") or \
            subprocess.call(["cmake", "-DESKER_PYTHON_PACKAGE=ON", *([given] if given else fresh)]) != 0:
        raise SystemExit(NEEDS)
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count() or 1)
    if subprocess.call(["cmake", "--build", given or scratch, "--target", "esker-python", "--parallel", jobs]) != 0:
        raise SystemExit("esker did not compile")
    made = Path(given or scratch, "python/esker")
    paths = [*sorted(ROOT.glob("bindings/python/esker/*")), made / "_c.py", made / "libesker-python.so"]
    return {f"esker/{path.name}": path.read_bytes() for path in paths if path.is_file()}


def record_line(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(data)}\n"


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: object = None) -> str:
    """Lets pip settle the dependencies before anything is compiled."""
    folder = Path(metadata_directory, f"{RELEASE}.dist-info")
    folder.mkdir()
    (folder / "METADATA").write_bytes(metadata())
    return folder.name


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    """The library does not use Python's C API, so one wheel serves every version of Python."""
    with tempfile.TemporaryDirectory() as scratch:
        files = compile_package(scratch)
    tag, info = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform()), f"{RELEASE}.dist-info"
    files[f"{info}/METADATA"] = metadata()
    files[f"{info}/LICENSE"] = (ROOT / "LICENSE").read_bytes()
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: esker\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    files[f"{info}/RECORD"] = ("".join(record_line(*file) for file in files.items()) + f"{info}/RECORD,,\n").encode()
    wheel = Path(wheel_directory, f"{RELEASE}-{tag}.whl")
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)  # With no date, so that equal files give equal wheels.
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return wheel.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    path = Path(sdist_directory, f"{RELEASE}.tar.gz")
    with tarfile.open(path, "w:gz", format=tarfile.PAX_FORMAT) as archive:
        for name in SOURCES.split():
            archive.add(ROOT / name, f"{RELEASE}/{name}",
                        filter=lambda entry: None if entry.name.endswith("__pycache__") else entry)
        entry = tarfile.TarInfo(f"{RELEASE}/PKG-INFO")
        entry.size = len(metadata())
        archive.addfile(entry, io.BytesIO(metadata()))
    return path.name

"""Files that are cut short, mislabelled or absurdly large are refused, and the message says which."""

import gzip
import os
import struct
import unittest

import numpy

from importing import Importing, asc_text, png_bytes, terrain, tiff_bytes

LAND = terrain().round()
HUGE = 1000000


class BadFiles(Importing):
    def refuse(self, name, cause):
        world = ["-e", f'height = 0; a = shapes("{name}")'] if name.endswith("json") else [name]
        with self.subTest(name=name, cause=cause):
            self.assert_refused(cause, "bake", *world, "-o", "out.npy")

    def export(self, name):
        self.esker("bake", "-e", "perlin(wavelength: 20)", "--size", "300x200", "--step", "1", "-o", name)
        return (self.folder / name).read_bytes()

    def hollow(self, name, size):
        """A file of zeros that takes no room on the disk."""
        os.truncate(self.folder / self.save(name, b""), size)
        return name

    def test_a_file_that_is_cut_short_is_told_so(self):
        for name in "a.png", "a.tif", "a.exr", "a.npy", "a.r16", "a.f32", "a.asc":
            whole = self.export(name)
            self.refuse(self.save(name, whole[:len(whole) * 2 // 3]), "cut short")
            self.refuse(self.save(name, b""), "it is empty")
        self.refuse(self.hollow("N44W072.hgt", 2000000), "cut short")
        self.refuse(self.save("b.r16", terrain(65, 65).astype("<u2").tobytes()[:5000 + 2]), "cut short")
        self.refuse(self.save("a.geojson", '{"type": "Point", "coordinates": [1, '), "cut short")

    def test_a_mislabelled_file_is_told_what_it_is(self):
        png, tiff = self.export("real.png"), tiff_bytes(LAND)
        for name in "a.tif", "a.exr", "a.npy", "a.r16", "a.raw", "a.asc", "N44W072.hgt", "a.geojson":
            self.refuse(self.save(name, png), "it is a PNG")
            self.refuse(self.save(name, gzip.compress(tiff)), "a gzip archive")
            self.refuse(self.save(name, "<!DOCTYPE html><title>Not found</title>"), "a web page")
        self.refuse(self.save("a.png", tiff), "rename it to end in .tif")
        prose = "Dear reader, here is no elevation at all.\n"
        for name, cause in [("a.png", "not a sound PNG"), ("a.tif", "not a sound TIFF"), ("a.exr", "sound OpenEXR"),
                            ("a.npy", "not a NumPy array"), ("a.asc", "no key of"), ("a.geojson", "is not JSON")]:
            self.refuse(self.save(name, prose), cause)
        self.refuse(self.save("a.geojson", '{"name": "a"}'), "not GeoJSON")

    def test_what_is_no_raster_is_refused(self):
        (self.folder / "folder.tif").mkdir()
        os.mkfifo(self.folder / "pipe.asc")
        self.refuse("folder.tif", "it is a folder")
        self.refuse("pipe.asc", "a pipe")
        self.refuse("absent.tif", "No such file")
        self.refuse(self.save("a.npy", numpy.zeros((4, 5, 6))), "3 axes")
        self.refuse(self.save("a.npy", numpy.zeros((4, 5), complex)), "not plain floats")
        self.refuse(self.save("a.npy", numpy.full((4, 5), numpy.nan)), "all of its samples are voids")
        self.refuse(self.save("a.asc", asc_text(LAND) + "7"), "after the last")

    def test_a_header_that_claims_too_much_is_refused(self):
        self.save("a.npy", LAND)
        npy, exr = (self.folder / "a.npy").read_bytes(), self.export("real.exr")
        box = struct.pack("<4i", 0, 0, 299, 199)
        for side, cause in (HUGE, "past the limit"), (15000, "cut short"):
            self.refuse(self.save("a.png", png_bytes(side, side, 16, 0, [bytes(9)])), cause)
            self.refuse(self.save("a.tif", tiff_bytes(LAND, {256: [side], 257: [side], 278: [1]})), cause)
            self.refuse(self.save("a.asc", f"ncols {side}\nnrows {side}\ncellsize 1\n1 2 3"), cause)
            shape = f"({side}, {side})}}".ljust(21).encode()
            self.refuse(self.save("a.npy", npy.replace(b"(37, 53), }".ljust(21), shape)), cause)
            self.refuse(self.save("a.exr", exr.replace(box, struct.pack("<4i", 0, 0, side - 1, side - 1))), cause)

    def test_a_file_that_is_too_large_is_refused(self):
        for name in "a.r16", "a.raw", "a.f32", "a.geojson":
            self.refuse(self.hollow(name, 1 << 36), "past the limit")
        for name, cause in ("a.asc", "not text"), ("a.png", "not a sound PNG"), ("N44W072.hgt", "no SRTM tile"):
            self.refuse(self.hollow(name, 1 << 36), cause)
        self.refuse(self.hollow("b.r16", 2 * 40000 ** 2), "give the 'range'")
        self.export("b.png")
        self.hollow("b.png.json", 1 << 36)
        self.refuse("b.png", "past the limit")
        self.refuse(self.save("a.png", png_bytes(34000, 34000, 1, 0, [bytes(4250)] * 34000)), "past the limit")
        self.refuse(self.save("a.geojson", "[" * HUGE), "depth")


if __name__ == "__main__":
    unittest.main()

"""esker sample, and the points that it reads."""

import subprocess
import unittest

import numpy

from harness import ESKER, LOPSIDED, PAINTED, Case

SAMPLE = ["sample", "-e", LOPSIDED]


class Values(Case):
    def test_points_work_as_typed(self):
        self.assertEqual(self.esker(*SAMPLE, "-1,-2", "1km,50cm,7", "-.5,0", "3, 4").out, "-2001\n1500\n-0.5\n4003\n")

    def test_a_value_has_the_fewest_digits_that_restore_the_baked_float(self):
        recipe = "perlin(wavelength: 7.7) * pow(10, x / 9)"
        baked = self.floats("-e", recipe, *"--size 600x1 --step 1 --origin -350,3".split())[0]
        lines = self.esker("sample", "-e", recipe, *(f"{x},3" for x in range(-350, 250))).out.split()
        self.assertEqual(numpy.array(lines, "f4").tobytes(), baked.tobytes())
        self.assertEqual([float(line) for line in lines], [float(str(value)) for value in baked])

    def test_classes_are_names_and_colours_are_hexadecimal(self):
        self.assertEqual(self.esker("sample", "-e", PAINTED, "--layer=color", "1,0", "-1,0").out, "#ff8001\n#0000c0\n")
        recipe = "biome = classify(west: x < 0, else: east)"
        self.assertEqual(self.json("sample", "-e", recipe, "--layer=biome", "1,0", "-1,0")["values"], ["east", "west"])

    def test_several_layers_are_columns(self):
        words = ("sample", "-e", 'a = x + y\nup = z\nside = classify(west: x < 0, else: east)\npaint = "#ff8001"')
        for layers in (["--layer=side, a,paint"], ["--layer=side", "--layer=a,paint"]):
            self.assertEqual(self.esker(*words, *layers, "1,2", "-1,5").out, "east,3,#ff8001\nwest,4,#ff8001\n")
        report = self.json(*words, "--layer=a,up", feed=b"z,x,y\n7,2,3\n8,0,1")
        self.assertEqual((report["layers"], report["values"]), (["a", "up"], [[5, 7], [1, 8]]))
        self.assert_refused("no layer called 'b'", *words, "--layer=a,b", "0,0")
        self.assert_refused("limit of 64", *words, "--layer=" + "a," * 65, "0,0")

    def test_values_that_are_not_finite_are_announced(self):
        done = self.esker("sample", "-e", "x * 1e38", "9,0", "-9,0")
        self.assertEqual(done.out, "inf\n-inf\n")
        self.assertIn("2 values are NaN or infinite", done.err)
        self.assertEqual(self.json("sample", "-e", "x * 1e38", "9,0", "1,0")["values"], [None, 1e38])

    def test_a_bad_point_is_named(self):
        for point, cause in (("1", "found 1 value"), ("1,2,3,4", "found 4"), ("1,b", "'b' is not a number"),
                             ("2e9,0", "limit of 1e9"), ("3deg,0", "deg"), ("1,,2", "missing"), ("nan,0", "nan")):
            self.assert_refused(cause, *SAMPLE, "0,0", point)
            self.assert_refused(f"the point '{point}'", *SAMPLE, point)


class Input(Case):
    def test_points_read_the_same_however_they_were_saved(self):
        plain = "-1.5,2\n300,4\n"
        texts = [
            plain, plain.strip(), "\ufeff" + plain, plain.replace("\n", "\r\n"), plain.replace("\n", "\r"),
            "\n# points\n-1.5, 2  # the first\n\n,,\n300 , 4,\n\x1a", "-1.5 2\n  300   4\t\n", "-1.5\t2\n300\t4\t\n",
            "-1.5;2\n300;4\n", "-1,5;2\n300;4\n", '"-1,5","2"\n"300","4"\n', "(-1.5, 2)\n[300, 4, 9]\n",
            "\u22121.5,\u00a02\n3e2,+4\n", "-150cm 2 m\n0.3 km 4\n", "x,y\n" + plain, "sep=;\nX;Y\n-1,5;2\n300;4",
            '"name","Y (m)","x_km"\n"a, b",2,-0.0015\nc,4,0.3\n',
            "Survey 7\n\nid\teasting\tnorthing\n\t-1.5\t2\n2\t300\t4",
            "# y x\n2 -1.5\n4 300\n", "x,y\n-1.5,2\nx,y\n300,4\n", "-1.5,\t2\n\t300,4\n",
            "# first y then x is wrong\n-1.5,2 #one\n# y,x\n300,4",
        ]
        feeds = [text.encode() for text in texts]
        feeds += [(mark + "x,y,é😀\r\n" + plain).encode(code) for code in ("utf-16-le", "utf-16-be")
                  for mark in ("", "\ufeff")]
        for feed in feeds:
            self.assertEqual(self.esker(*SAMPLE, feed=feed).out, "1998.5\n4300\n", feed)

    def test_what_could_be_misread_is_refused_by_line(self):
        for text, line, cause in (
            ("1,5,2,5", 1, "decimals with a point"), ("1,5 2,5", 1, "5 2"), ("1,5, 2", 1, "decimal comma"),
            ("1,2\n1,5,2", 2, "decimal comma"), ("x,y\n1,5,2", 2, "header has 2"), ("0;0\r\n1,500;2", 2, "thousands"),
            ("1,5;2\n1.500;2", 2, "thousands"), ('"1,234.5",2', 1, "thousands"), ("1,2\n\n#\noops", 4, "found 1"),
            ("lat,lon\n45,7", 1, "header"), ("x_ft,y_ft\n1,2", 1, "header"), ("oops", 1, "found 1"),
            ("x,y\n1", 2, "missing"), ("1,2\n0,1e10", 2, "1e9"), ("1,2\n3,\0", 2, "zero byte"),
            ("1" * 70000, 1, "limit"), ("1," * 300, 1, "limit"), ("1,2\n#DIV/0!,4", 2, "not a number"),
            ("1,2\n#N/A,4", 2, "not a number"),
        ):
            done = self.esker(*SAMPLE, feed=text.encode(), status=2)
            self.assertIn(f"line {line}", done.err)
            self.assertIn(cause, done.err)

    def test_points_before_a_bad_line_are_answered(self):
        self.assertEqual(self.esker(*SAMPLE, feed=b"1,2\nx\n3,4\n", status=2).out, "2001\n")

    def test_z_is_read_for_a_volume(self):
        self.assertEqual(self.esker("sample", "-e", "z", feed=b"1,2\n1,2,3\n").out, "0\n3\n")
        self.assertEqual(self.esker("sample", "-e", "z", feed=b"z,x,y\n7,2,3\n").out, "7\n")

    def test_no_points_give_no_values(self):
        self.assertEqual(self.esker(*SAMPLE).out, "")
        self.assertEqual(self.json(*SAMPLE)["values"], [])

    def test_a_long_stream_keeps_its_order(self):
        feed = "".join(f"{n},0\r\n" for n in range(30000)).encode("utf-16")
        self.assertEqual(self.esker(*SAMPLE, feed=feed).out.split(), [str(n) for n in range(30000)])

    def test_each_point_is_answered_before_the_next_is_sent(self):
        with subprocess.Popen([ESKER, *SAMPLE], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as run:
            for n in range(3):
                run.stdin.write(b"%d,1\n" % n)
                self.assertEqual(run.stdout.readline(), b"%d\n" % (1000 + n))
        self.assertEqual(run.returncode, 0)


if __name__ == "__main__":
    unittest.main()

// The npm package, as installed from its tarball. ISLAND_PIN and VERSION come from the source, by scripts/ports/web.sh.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import test from "node:test";

import { EskerError, load } from "esker";

const esker = await load();
const SLOPE = "extent = 1km\nrise = 10%\nheight = rise * x + 0.01 * y";
const centred = (side, step, more) => ({ i0: -(side >> 1), j0: -(side >> 1), nx: side, ny: side, step, ...more });

function refuses(call, status, cause) {
    assert.throws(call, (error) => {
        assert.ok(error instanceof EskerError, error);
        assert.match(error.message, cause);
        assert.equal(error.status, status);
        return true;
    });
}

const near = (actual, expected, slack = 1e-4) => assert.ok(Math.abs(actual - expected) <= slack, `${actual}`);

/** The hash of tests/pins. */
class Pin {
    constructor() {
        this.hash = 0n;
    }

    word(word) {
        let mixed = BigInt.asUintN(64, BigInt(word) + this.hash + 0x9e3779b97f4a7c15n);
        mixed = BigInt.asUintN(64, (mixed ^ (mixed >> 30n)) * 0xbf58476d1ce4e5b9n);
        mixed = BigInt.asUintN(64, (mixed ^ (mixed >> 27n)) * 0x94d049bb133111ebn);
        this.hash = mixed ^ (mixed >> 31n);
    }

    number(number) {
        this.word(number === null ? -1n : new DataView(Float64Array.of(number).buffer).getBigUint64(0, true));
    }

    text(text = "") {
        const bytes = Buffer.from(text);
        [bytes.length, ...bytes].forEach((word) => this.word(word));
    }

    feature({ id, properties, geometry }, attributeNames) {
        this.word(id);
        this.text(properties.name);
        geometry.coordinates.flat(2).forEach((number) => this.number(number));
        let end = 0;
        for (const ring of geometry.type === "Polygon" ? geometry.coordinates : [])
            this.word((end += ring.length));
        attributeNames.forEach((name) => this.number(properties[name]));
    }

    layer(world, { name, kind, classes, attributeNames }, grid) {
        [name, ...classes.map((each) => each.name), ...attributeNames].forEach((text) => this.text(text));
        if (kind !== "features")
            return new Uint32Array(world.sampleGrid(name, grid).buffer).forEach((bits) => this.word(bits));
        const ends = [grid.i0 * grid.step, (grid.i0 + grid.nx) * grid.step];
        for (const feature of world.findFeatures(name, { x: ends, y: ends, detail: grid.detail }).features)
            this.feature(feature, attributeNames);
    }
}

test("every layer and feature of the island has the bits that are pinned for C", () => {
    const world = esker.preset("island"), pin = new Pin(), step = world.extent[1] / 48;
    pin.text(world.fingerprint);
    for (const grid of [centred(48, step, { detail: step }), centred(129, 7.7)])
        world.layers.forEach((layer) => pin.layer(world, layer, grid));
    assert.equal(pin.hash, BigInt(process.env.ISLAND_PIN));
    assert.equal(world.simd, "simd128");
    world.destroy();
});

test("the package and the library have the header's version, and no dependencies", async () => {
    const require = createRequire(import.meta.url), manifest = require("esker/package.json");
    assert.deepEqual([esker.version, manifest.version], [process.env.VERSION, process.env.VERSION]);
    assert.equal(manifest.dependencies, undefined);
    const other = await load(readFileSync(require.resolve("esker/esker.wasm")));
    assert.equal(other.world("2 + x").sample("height", 3, 0), 5);
});

test("a world describes itself, and takes overrides and all 64 bits of a seed", () => {
    const world = esker.world(SLOPE, { seed: 2n ** 64n - 1n, overrides: { rise: "25%", extent: [800, 400] } });
    assert.deepEqual([world.seed, world.extent, world.heightRange], [2n ** 64n - 1n, [800, 400], null]);
    assert.deepEqual(world.parameters, [{ name: "rise", value: 0.25, unit: "none" }]);
    assert.equal(world.layers.find(({ name }) => name === "height").kind, "field");
    const at = (seed) => esker.world("perlin(wavelength: 9)", { seed }).sample("height", 1, 2);
    assert.notEqual(at(2n ** 63n), at(2n ** 63n + 1n));
    assert.equal(at(5), at(5n));
    assert.ok(esker.ops.find(({ name }) => name === "perlin").parameters.some(({ name }) => name === "octaves"));
});

test("a derived world keeps its parent's choices, and outlives it", () => {
    const parent = esker.world(SLOPE, { seed: 3, overrides: { rise: 2 } });
    const reseeded = parent.derive({ seed: 4 }), rewritten = parent.derive({ text: "y" });
    parent.destroy();
    assert.deepEqual([reseeded.seed, reseeded.sample("height", 5, 0), rewritten.sample("height", 5, 6)], [4n, 10, 6]);
});

test("grids run from the south-west, and agree with points, other layers and the scalar kernels", () => {
    const text = "height = x + 10 * y + 100 * z\nnoise = simplex(wavelength: 3, octaves: 3)";
    const world = esker.world(text), grid = { i0: 1, j0: 2, k0: 3, nx: 2, ny: 2, nz: 2, xOffset: 0.5 };
    const store = new Float32Array(10), values = store.subarray(1, 9);
    assert.equal(world.sampleGrid("height", grid, values), values);
    assert.deepEqual([...store], [0, 321.5, 322.5, 331.5, 332.5, 421.5, 422.5, 431.5, 432.5, 0]);
    const { height, noise } = world.sampleGridLayers(["noise", "height"], grid);
    assert.deepEqual(height, new Float32Array(values));
    assert.deepEqual(noise, esker.world(text, { simd: "scalar" }).sampleGrid("noise", grid));
    assert.deepEqual(world.samplePoints("noise", { x: [1.5, 2.5], y: Int8Array.of(2, 3) }),
                     Float32Array.of(noise[0], noise[3]));
    assert.deepEqual([...world.samplePointsLayers(["height"], { x: [1], y: [1], z: [1] }).height], [111]);
    assert.equal(world.samplePoints("height", { x: [], y: [] }).length, 0);
    assert.equal(esker.world("x").sampleGrid("height", { i0: 2 ** 33, nx: 1, ny: 1, step: 1 / 16 })[0], 2 ** 29);
});

test("results outlast the growth of the module's memory", () => {
    const world = esker.world("x"), early = world.sampleGrid("height", { nx: 3, ny: 1 });
    assert.equal(world.sampleGrid("height", { nx: 6000, ny: 6000 }).at(-1), 5999);
    assert.deepEqual([...early], [0, 1, 2]);
});

test("a window covers the extent, and its statistics are those of a plane", () => {
    const world = esker.world(SLOPE), window = world.planWindow({ size: 101 });
    assert.deepEqual([window.i0, window.nx, window.step], [-50, 101, 10]);
    assert.equal(world.planWindow({ size: [4, 2], step: 5, origin: [-20, 35] }).j0, 7);
    const { heights, slopes } = world.measure("height", window);
    near(heights.min, -55), near(heights.max, 55);
    near(slopes.mean, Math.atan(Math.hypot(0.1, 0.01)) * 180 / Math.PI);
    assert.equal(heights.histogram.reduce((sum, count) => sum + count), 101 * 101);
});

test("meshes lie on their surfaces", () => {
    const world = esker.world(`${SLOPE}\nball = 100 - x * x - y * y - z * z`), grid = centred(33, 4);
    const { origin, positions, normals, indices } = world.meshLayer("height", grid, { method: "greedy" });
    assert.deepEqual([origin, indices.length, normals.length], [[-64, -64, 0], 6, 12]);
    for (let n = 0; n < positions.length; n += 3)
        near(positions[n + 2], 0.1 * (positions[n] - 64) + 0.01 * (positions[n + 1] - 64));
    assert.equal(world.meshLayer("height", grid, { maxError: 0 }).indices.length, 6 * 32 * 32);
    const budget = { method: "greedy", maxError: 0, maxTriangles: 20 };
    assert.ok(world.meshLayer("height", grid, { ...budget, matchesEdges: false }).indices.length <= 3 * 20);
    refuses(() => world.meshLayer("height", grid, budget), "argument", /matches_edges/);
    const water = world.meshWater(grid).positions;
    assert.ok(water.length > 0 && water.every((value, n) => n % 3 !== 2 || value === 0));
    const ball = world.meshVolume("ball", centred(25, 1, { k0: -12, nz: 25 }), { faces: "closed" });
    near(Math.hypot(...ball.origin.map((start, axis) => start + ball.positions[axis])), 10, 0.05);
});

test("a map is RGBA with the north row first, and its tiles join", () => {
    const painted = esker.world('color = select(y > 0, "#ff8001", "#0000c0")');
    const { data } = painted.drawMap({ nx: 1, ny: 2 }, { layer: "color" });
    assert.deepEqual([...data], [0xff, 0x80, 0x01, 255, 0, 0, 0xc0, 255]);
    const world = esker.world("80 * perlin(wavelength: 200)"), grid = centred(40, 10), style = world.fitMapStyle(grid);
    const whole = world.drawMap(grid), south = world.drawMap({ ...grid, ny: 15 }, style);
    assert.deepEqual([south.width, south.height, south.data], [40, 15, whole.data.slice(4 * 40 * 25)]);
});

test("rays hit the ground and trees", () => {
    const world = esker.world("height = 0.5 * x\ntrees = scatter(on: height, spacing: 30m)");
    const [tree] = world.findNearest("trees", { x: 0, y: 0 }).features, [x, y, z] = tree.geometry.coordinates;
    const all = world.scenery(), bare = world.scenery({ groups: ["ground"] });
    world.destroy();
    const hit = bare.ray([0, 5, 100], [400, 0, 0]);
    near(hit.share, 0.5), near(hit.point[0], 200), near(hit.normal[0], -1 / Math.sqrt(5));
    assert.deepEqual([hit.group, hit.id, bare.ray([0, 5, 100], [100, 0, 0])], ["ground", null, null]);
    const trunk = all.ray([x, y - 5, z + 0.5], [0, 10, 0]);
    assert.deepEqual([trunk.group, trunk.id], ["trees", tree.id]);
    all.destroy(), bare.destroy();
});

test("recipes read the host's text, rasters and pictures", () => {
    const files = {
        "lib/ramp.esk": Buffer.from("\ufeffgain = 1\r\nheight = gain * x", "utf16le"),
        "maps/dem.tif": { width: 2, height: 2, cell: 10, values: [1, 2, 3, 4] },
        "maps/mask.png": { width: 1, height: 1, data: Uint8ClampedArray.of(255, 51, 0, 255) },
    };
    const text = `ramp = use("../lib/ramp.esk", gain: 3)\nheight = heightmap("dem.tif")
                  green = image("./mask.png", size: 10m, channel: green)`;
    const world = esker.world(text, { name: "maps/world.esk", files });
    assert.deepEqual([world.sample("ramp.height", 2, 0), world.sample("green", 0, 0)], [6, Math.fround(0.2)]);
    assert.deepEqual([...world.sampleGrid("height", world.planWindow())], [3, 4, 1, 2]);
    assert.equal(world.derive({ seed: 1 }).sample("height", 5, 5), 2);
    const changed = { ...files["maps/dem.tif"], values: [1, 9, 3, 4] };
    assert.equal(world.derive({ files: { ...files, "maps/dem.tif": changed } }).sample("height", 5, 5), 9);

    const reading = (call, file) => () => esker.world(call, { files: { a: file } });
    refuses(reading('heightmap("constructor")', {}), "read", /cannot read 'constructor': it is not among/);
    refuses(reading('heightmap("a")', new Uint8Array(8)), "read", /must be given decoded/);
    refuses(reading('heightmap("a")', { width: 2, height: 2, values: [1] }), "read", /'values.length' is 1/);
    refuses(reading('heightmap("a", nodata: 0)', files["maps/dem.tif"]), "read", /takes no .*'nodata'/);
});

test("recipes read the host's GeoJSON", () => {
    const feature = (type, coordinates, properties) =>
        ({ type: "Feature", geometry: { type, coordinates }, properties });
    const features = [feature("Polygon", [[[0, 0], [9, 0], [0, 9]]], { kind: "field", use: "Park" }),
                      feature("MultiLineString", [[[0, 0], [5, 5, 2]]], { kind: "road", Width: 4, name: "Größe" }),
                      feature("Point", [1, 2], {})];
    const world = esker.world('all = shapes("a")\nroads = shapes("a", where: "kind=road")\nfields = all.polygons',
                              { files: { a: { type: "FeatureCollection", features } } });
    const found = (layer) => world.findFeatures(layer, { x: [-99, 99], y: [-99, 99] }).features;
    assert.deepEqual(found("roads").map(({ geometry, properties }) => [geometry.coordinates, properties]),
                     [[[[0, 0, 0], [5, 5, 2]], { width: 4, name: "Größe" }]]);
    assert.deepEqual(found("fields").map(({ geometry, properties }) => [geometry.coordinates[0].length, properties]),
                     [[4, { use: 3, width: null }]]);
    refuses(() => esker.world('shapes("a")', { files: { a: feature("LineString", [[1, 2]]) } }),
            "read", /two positions/);
});

test("a line is rewritten in place", () => {
    assert.equal(esker.setLine("# ⛰\npeak = 1km # high\n", "peak", "2km"), "# ⛰\npeak = 2km # high\n");
    assert.deepEqual(esker.lines("a = -2km\nb = a"),
                     [{ name: "a", value: -2000, unit: "km" }, { name: "b", value: null, unit: "" }]);
});

test("mistakes and limits are exceptions that name the cause", () => {
    assert.throws(() => esker.world("a = 1\nheight = perlim()", { name: "w.esk" }),
                  { name: "EskerError", status: "recipe", line: 2, column: 10, message: /^w\.esk:2:10: .*perlin/s });
    const world = esker.world(SLOPE);
    refuses(() => world.sample("heigth", 0, 0), "argument", /height/);
    refuses(() => world.sample("height", 2e9, 0), "argument", /limit/);
    refuses(() => esker.preset("iland"), "argument", /there are alps/);
    refuses(() => esker.world("#".repeat(2 ** 21)), "limit", /limit/);
    refuses(() => esker.preset("alps", { memoryLimit: 2 ** 20 }).sample("height", 0, 0), "memory", /limit/);
    refuses(() => esker.preset("alps").sampleGrid("height", { nx: 1, ny: 1, cachedOnly: true }), "not_ready", /./);
});

test("sizes that would wrap in 32 bits are refused", () => {
    const world = esker.world("x"), huge = { nx: 65536, ny: 65536 };
    refuses(() => world.sampleGrid("height", huge), "memory", /17179869184 bytes/);
    refuses(() => world.drawMap(huge, { range: [0, 1] }), "memory", /no room/);
    refuses(() => world.meshLayer("height", huge), "limit", /limit/);
    refuses(() => world.meshLayer("height", { nx: 32768, ny: 16384 }), "memory", /out of memory/);
    refuses(() => world.measure("height", huge), "limit", /limit/);
    assert.equal(world.sample("height", 1, 0), 1);
});

test("the deepest recipes fit the stack", () => {
    assert.equal(esker.world(`${"abs(".repeat(98)}x${")".repeat(98)}`).sample("height", -2, 0), 2);
    refuses(() => esker.world("(".repeat(100000)), "limit", /limit/);
    const chain = (count, step) => Array.from({ length: count }, (_, n) => `a${n} = ${step(`a${n + 1}`)}\n`).join("");
    assert.equal(esker.world(`${chain(5000, (next) => `${next} + 1`)}a5000 = x`).sample("a0", 1, 0), 5001);
    const blurred = esker.world(`${chain(12, (next) => `blur(${next}, 1m, cell: 1m)`)}a12 = 3 + 0 * x`);
    near(blurred.sample("a0", 100, 100), 3);
});

test("an argument of the wrong type, or a misspelt option, is a TypeError", () => {
    const world = esker.world("x");
    for (const [call, message] of [
        [() => esker.world(7), /'text' is 7/],
        [() => esker.world("x", { seed: 2 ** 53 }), /'seed'/],
        [() => esker.world("x", { seed: -1n }), /'seed'/],
        [() => esker.world("x", { overrides: new Map() }), /plain object/],
        [() => world.sampleGrid("height", { nx: 2.5, ny: 1 }), /'nx' is 2.5/],
        [() => world.sampleGrid("height", { nx: 2, ny: 2, stpe: 3 }), /takes no 'stpe'/],
        [() => world.sampleGrid("height", { nx: 2 }), /needs 'ny'/],
        [() => world.sampleGrid("height", { nx: 2, ny: 2 }, new Float32Array(3)), /must be 4/],
        [() => world.samplePoints("height", { x: [1, 2], y: [1] }), /'y.length'/],
        [() => world.sample("height\0s", 0, 0), /NUL/],
    ])
        assert.throws(call, { name: "TypeError", message });
});

test("progress can cancel or throw, and cannot call back in", () => {
    const world = esker.world("perlin(wavelength: 50)"), shares = [];
    const sample = (progress) => () => world.sampleGrid("height", { nx: 300, ny: 300, progress });
    const expected = sample((done) => void shares.push(done))();
    assert.ok(shares.length > 1 && shares.every((done, n) => done <= 1 && done >= (shares[n - 1] ?? 0)));
    refuses(sample(() => false), "cancelled", /cancel/);
    assert.throws(sample(() => assert.fail("mine")), /mine/);
    assert.throws(sample(() => world.destroy()), /from within/);
    assert.deepEqual(sample()(), expected);
});

test("a destroyed world says so", () => {
    const world = esker.world("x");
    world[Symbol.dispose ?? "destroy"]();
    world.destroy();
    assert.throws(() => world.sample("height", 0, 0), /has been destroyed/);
});

test("calls and destroyed worlds leave no memory behind", async (context) => {
    const instantiate = context.mock.method(WebAssembly, "instantiate"), fresh = await load();
    const { memory } = (await instantiate.mock.calls[0].result).exports;
    const sizeAfter = (rounds) => {
        for (let n = 0; n < rounds; n++) {
            const world = fresh.world('height = heightmap("a")\ntrees = scatter(on: height, spacing: 9m)',
                                      { files: { a: { width: 99, height: 99, values: new Float32Array(99 * 99) } } });
            const grid = centred(65, 2), scenery = world.scenery();
            world.sampleGrid("height", grid), world.meshLayer("height", grid, { maxError: 0 }), world.drawMap(grid);
            world.findFeatures("trees", { x: [0, 99], y: [0, 99] }), scenery.ray([0, 0, 9], [0, 0, -99]);
            assert.throws(() => world.sampleGrid("absent", grid));
            scenery.destroy(), world.destroy();
        }
        return memory.buffer.byteLength;
    };
    assert.equal(sizeAfter(5), sizeAfter(60));
});

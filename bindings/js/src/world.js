// Worlds. types/esker.d.ts says what each method does.

import * as check from "./checks.js";
import { Files } from "./files.js";
import { Handle } from "./handle.js";
import { createScenery } from "./scenery.js";

/** @typedef {import("./engine.js").Engine} Engine */
/** @typedef {import("./engine.js").Request} Request */
/** @typedef {import("esker").World} World */

const { number, flag, text, count, side, index, tuple } = check;

const CHOICES = { name: text, seed: check.seed, overrides: check.record, files: check.record };
const OPTIONS = { ...CHOICES, simd: check.keyword("best", "simd128", "scalar"), memoryLimit: count, cacheLimit: count };
const REQUEST = { detail: number, progress: check.callback, cachedOnly: flag };
const GRID = {
    i0: index, j0: index, k0: index, nx: side, ny: side, nz: side, step: number,
    xOffset: number, yOffset: number, zOffset: number, ...REQUEST,
};
const POINTS = { x: check.doubles, y: check.doubles, z: check.doubles, ...REQUEST };
const AREA = { x: tuple(2), y: tuple(2), ...REQUEST };
const NEAR = { x: number, y: number, radius: number, count, ...REQUEST };
const MESH = { method: check.choice("fast", "greedy"), maxError: number, maxTriangles: count, matchesEdges: flag };
const VOLUME = { faces: check.choice("open", "closed", "cut") };
const STYLE = {
    layer: text, range: tuple(2), exaggeration: number, hasContours: flag, contourInterval: number, isBare: flag,
};
const WINDOW = { size: sides, step: number, origin: tuple(2, 3), layer: text };

/** As the command line has it: it keeps what is smaller than a pixel from speckling a map. */
const MAP_DETAIL_STEPS = 2;

/** @type {check.Check} */
function sides(size, name) {
    const [nx, ny, nz] = typeof size === "number" ? [size, size] : tuple(2, 3)(size, name);
    return { nx: side(nx, name), ny: side(ny, name), nz: nz === undefined ? 0 : side(nz, name) };
}

/** @param {unknown} grid */
const checkGrid = (grid) => check.options(grid, "grid", GRID, ["nx", "ny"]);

/** @param {unknown} window @returns {any} */
function checkMapWindow(window) {
    const grid = checkGrid(window);
    return { detail: MAP_DETAIL_STEPS * (grid.step ?? 1), ...grid };
}

/** @param {unknown} given */
function checkPoints(given) {
    const points = check.options(given, "points", POINTS, ["x", "y"]);
    for (const axis of ["y", "z"])
        if (axis in points)
            check.demand(points[axis].length === points.x.length, points[axis].length, `${axis}.length`, "that of 'x'");
    return points;
}

/** @param {Float32Array | undefined} values @param {number} length */
function checkRoom(values, length) {
    if (values !== undefined) {
        check.demand(values instanceof Float32Array, values, "values", "a Float32Array");
        check.demand(values.length === length, values.length, "values.length", `${length}`);
    }
    return { into: values };
}

/** @typedef {(name: string, request: Request, extras?: import("./engine.js").Extras) => any} Call */

/** @param {Call} call @returns {Pick<World, Extract<keyof World, `sample${string}`>>} */
function samplingMethods(call) {
    /** @param {string} name @param {readonly string[]} layers @param {Request} request @returns {any} */
    function sampleLayers(name, layers, request) {
        const { layers: values } = call(name, { ...request, layers: check.listOf(text)(layers, "layers") });
        return Object.fromEntries(layers.map((layer, n) => [layer, values[n]]));
    }
    return {
        sample(layer, x, y, z = 0) {
            const [xs, ys, zs] = [number(x, "x"), number(y, "y"), number(z, "z")].map((at) => Float64Array.of(at));
            return call("sample_points", { x: xs, y: ys, z: zs, layers: [text(layer, "layer")] }).layers[0][0];
        },
        sampleGrid(layer, given, values) {
            const grid = checkGrid(given), room = checkRoom(values, grid.nx * grid.ny * (grid.nz ?? 1));
            return call("sample_grid", { ...grid, layers: [text(layer, "layer")] }, room).layers[0];
        },
        samplePoints(layer, given, values) {
            const points = checkPoints(given), room = checkRoom(values, points.x.length);
            return call("sample_points", { ...points, layers: [text(layer, "layer")] }, room).layers[0];
        },
        sampleGridLayers: (layers, grid) => sampleLayers("sample_grid", layers, checkGrid(grid)),
        samplePointsLayers: (layers, points) => sampleLayers("sample_points", layers, checkPoints(points)),
    };
}

/** @param {Call} call @returns {Pick<World, "fitMapStyle" | "drawMap">} */
function mapMethods(call) {
    /** @type {World["fitMapStyle"]} */
    function fitMapStyle(window, style = {}) {
        const fitted = call("fit_map_style", { ...checkMapWindow(window), ...check.options(style, "style", STYLE) });
        const { range = fitted.range, exaggeration = fitted.exaggeration } = style;
        return { ...style, range, exaggeration, contourInterval: fitted.contourInterval };
    }
    return {
        fitMapStyle,
        drawMap(window, style = {}) {
            const grid = checkMapWindow(window), given = check.options(style, "style", STYLE);
            // The fit reports no progress of its own, so that the share done never goes back.
            const progress = grid.progress && (() => grid.progress(0));
            const whole = given.range ? style : fitMapStyle({ ...grid, progress }, style);
            return call("draw_map", { ...grid, ...check.options(whole, "style", STYLE) });
        },
    };
}

/** @param {Engine} engine @param {Record<string, any>} choices Checked. @param {Files} files @returns {World} */
function makeWorld(engine, { overrides = {}, ...choices }, files) {
    const given = Object.entries(overrides).filter(([, value]) => value !== undefined);
    const made = engine.call("make_world", {
        ...choices,
        overrideNames: given.map(([name]) => text(name, "overrides")),
        overrideValues: given.map(([name, value]) => check.expression(value, name)),
        filesSerial: files.serial,
    }, { files });
    const handle = new Handle(engine, "world", made.handle);

    /** @type {Call} */
    const call = (name, request, extras) => engine.call(name, { ...request, world: handle.address }, extras);
    /** @param {string} name @param {string} layer @param {Request[]} parts */
    const callOn = (name, layer, ...parts) => call(name, Object.assign({ layer: text(layer, "layer") }, ...parts));

    /** @type {import("esker").WorldDescription} */
    const description = made.description;
    /** @type {World} */
    const world = {
        ...description,
        ...samplingMethods(call),
        ...mapMethods(call),
        derive(changes = {}) {
            const { files: others, ...checked } = check.options(changes, "choices", { text: check.recipe, ...CHOICES });
            return makeWorld(engine, { ...checked, world: handle.address }, others ? new Files(others) : files);
        },
        planWindow(request = {}) {
            const { size, ...checked } = check.options(request, "request", WINDOW);
            return call("plan_window", { ...checked, ...size });
        },
        findFeatures: (layer, query) => callOn("find_features", layer, check.options(query, "query", AREA, ["x", "y"])),
        findNearest: (layer, query) => callOn("find_nearest", layer, check.options(query, "query", NEAR, ["x", "y"])),
        meshLayer: (layer, grid, options = {}) =>
            callOn("mesh_layer", layer, checkGrid(grid), check.options(options, "options", MESH)),
        meshWater: (grid, options = {}) =>
            call("mesh_water", { ...checkGrid(grid), ...check.options(options, "options", MESH) }),
        meshVolume: (layer, grid, options = {}) =>
            callOn("mesh_volume", layer, checkGrid(grid), check.options(options, "options", VOLUME)),
        measure: (layer, window) => callOn("measure", layer, checkGrid(window)),
        scenery: (options = {}) => createScenery(engine, handle, options),
        ...handle.methods,
    };
    return Object.freeze(world);
}

/** @param {Engine} engine @param {string | Uint8Array} recipe @param {import("esker").WorldOptions} options */
export function createWorld(engine, recipe, options) {
    const { files = {}, simd, ...checked } = check.options(options, "options", OPTIONS);
    const choices = { ...checked, text: check.recipe(recipe, "text"), isScalar: simd === "scalar" };
    return makeWorld(engine, choices, new Files(files));
}

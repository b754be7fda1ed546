// Compiles recipes and draws their maps, away from the page. Each job carries its recipe, so a worker may be ended at
// any time, and another will do.

import { confine } from "./camera.js";
import { EskerError, load } from "./esker/src/browser.js";

/** @typedef {import("esker").World} World */
/** @typedef {import("./camera.js").View} View */

/**
 * Pixels: `nx` by `ny` squares of `step` metres, whose south-west corner is at (i0, j0) * step.
 * @typedef {{i0: number, j0: number, nx: number, ny: number, step: number}} Frame
 */

const MEMORY_LIMIT = 640 * 2 ** 20;
const MOST_LAYERS = 200;

/** Pixels along the longer side of the first picture, and samples along that of the window that sets the style. */
const PREVIEW_SIDE = 160, FITTING_SIDE = 129;

/** A world fills the screen if that hides at most the first share of it. Otherwise the second is left around it. */
const MOST_HIDDEN = 0.13, HOME_MARGIN = 0.07;

/** @type {Promise<import("esker").Esker>} */
let library;
/** @type {{text: string, world: World} | undefined} */
let latest;

/**
 * Each world is derived from the last, so that an edit recomputes only what it touches.
 * @param {string} text
 */
async function worldOf(text) {
    const esker = await library;
    if (latest?.text !== text) {
        const world = latest ? latest.world.derive({ text }) : esker.world(text, { memoryLimit: MEMORY_LIMIT });
        latest?.world.destroy();
        latest = { text, world };
    }
    return latest.world;
}

/** @param {World} world @param {import("esker").MapStyle} style @param {Frame} frame */
async function paint(world, style, frame) {
    const map = world.drawMap({ ...frame, xOffset: frame.step / 2, yOffset: frame.step / 2 }, style);
    return { frame, bitmap: await createImageBitmap(new ImageData(map.data, map.width)) };
}

/** @param {World} world @param {string | undefined} wanted */
function chooseLayer(world, wanted) {
    const usual = [wanted, "height", "color"].map((name) => world.layers.find((each) => each.name === name));
    const others = world.layers.filter((each) => each.kind !== "constant").reverse();
    const layer = [...usual, ...others, ...world.layers].find((each) => each && each.kind !== "features");
    if (!layer)
        throw new EskerError("argument", "this recipe has nothing to draw; give it a 'height'");
    return layer;
}

/** @param {World} world @param {string} layer @param {number} aspect The screen's width over its height. */
function survey(world, layer, aspect) {
    const usual = world.planWindow({ layer }), side = (usual.nx - 1) * usual.step;
    const [width, height] = world.extent ?? [side, side];
    const spans = [width / Math.max(aspect, 1), height * Math.min(aspect, 1)];
    const filling = Math.min(...spans), whole = Math.max(...spans);
    const fills = !world.extent || filling >= (1 - MOST_HIDDEN) * whole;
    const window = world.planWindow({ layer, size: FITTING_SIDE, step: Math.max(width, height) / (FITTING_SIDE - 1) });
    const [nx, ny] = [width, height].map((length) => 2 * Math.ceil(length / window.step / 2 - 1e-9) + 1);
    return {
        home: { x: 0, y: 0, span: fills ? filling : whole * (1 + HOME_MARGIN) },
        style: world.fitMapStyle({ i0: (1 - nx) / 2, j0: (1 - ny) / 2, nx, ny, step: window.step }, { layer }),
    };
}

/** @param {World} world @param {View} view @param {number} aspect @returns {Frame} */
function previewFrame(world, view, aspect) {
    const sides = [view.span * Math.max(aspect, 1), view.span / Math.min(aspect, 1)];
    const step = Math.max(...sides) / PREVIEW_SIDE;
    const [[i0, nx], [j0, ny]] = [view.x, view.y].map((centre, axis) => {
        const edge = (world.extent?.[axis] ?? Infinity) / 2;
        const first = Math.floor(Math.max(centre - sides[axis] / 2, -edge) / step);
        return [first, Math.max(Math.ceil(Math.min(centre + sides[axis] / 2, edge) / step) - first, 1)];
    });
    return { i0, j0, nx, ny, step };
}

const jobs = {
    /**
     * Compiles a recipe and draws a first, rough picture: of `view`, unless the extent is no longer `viewedExtent`.
     * @param {{text: string, layer?: string, view?: View, viewedExtent?: string, aspect: number}} job
     */
    async open({ text, layer: wanted, view: given, viewedExtent, aspect }) {
        const world = await worldOf(text), layer = chooseLayer(world, wanted);
        const { home, style } = survey(world, layer.name, aspect);
        const isHome = !given || (viewedExtent !== undefined && viewedExtent !== String(world.extent));
        const view = isHome ? home : confine(given, home, world.extent);
        const drawable = world.layers.filter((each) => each.kind !== "features" && each.kind !== "constant");
        return {
            text, layer, home, style, isHome, view,
            extent: world.extent,
            seed: world.seed,
            layerNames: [...new Set([...drawable.slice(0, MOST_LAYERS), layer].map((each) => each.name))],
            preview: await paint(world, style, previewFrame(world, view, aspect)),
        };
    },

    /** @param {{text: string, style: import("esker").MapStyle, frame: Frame}} job */
    tile: async ({ text, style, frame }) => paint(await worldOf(text), style, frame),

    /** @param {{text: string, layer: string, x: number, y: number, detail: number}} job */
    probe: async ({ text, layer, x, y, detail }) =>
        (await worldOf(text)).samplePoints(layer, { x: [x], y: [y], detail })[0],
};

/** @typedef {typeof jobs} Jobs */

/** @param {MessageEvent<{module: WebAssembly.Module} | {kind: keyof Jobs, job: any}>} message */
self.onmessage = async ({ data }) => {
    if ("module" in data) {
        library = load(data.module);
        return;
    }
    try {
        self.postMessage({ result: await jobs[data.kind](data.job) });
    } catch (error) {
        const { message, line = 0, column = 0 } = /** @type {import("esker").EskerError} */ (error);
        self.postMessage({ trouble: { message, line, column }, hasCrashed: !(error instanceof EskerError) });
    }
};

// The map: it keeps the worker busy with what the screen needs most, and shows what has come.

import { Camera } from "./camera.js";
import { Errands } from "./errands.js";
import { Sheet } from "./sheet.js";

/** @typedef {import("./camera.js").View} View */
/** @typedef {import("./errands.js").Trouble} Trouble */

/**
 * @typedef {object} Listener
 * @property {(opened: Sheet["opened"]) => void} opened The latest recipe is on show.
 * @property {(trouble: Trouble) => void} failed
 * @property {() => void} retried The view has left one that failed.
 * @property {(done: number | null) => void} progressed Null when there is nothing left to do.
 * @property {() => void} moved
 * @property {(place: number[], value: number) => void} probed
 */

/** A larger or finer screen is drawn at less than its full resolution. */
const MOST_PIXELS = 2.6e6, MOST_PIXEL_RATIO = 2;

export class WorldMap {
    /** @type {Sheet | null} The last recipe that worked. */
    #sheet = null;
    /** @type {{text: string, layer?: string, view?: View | "home"} | null} */
    #wanted = null;
    /** @type {number[] | null} */
    #probe = null;
    #isWorking = false;
    #isStuck = false;
    #frameRequest = 0;
    #canvas;
    #errands;
    #listener;

    /** @param {HTMLCanvasElement} canvas @param {WebAssembly.Module} module @param {Listener} listener */
    constructor(canvas, module, listener) {
        this.#canvas = canvas;
        this.#errands = new Errands(module);
        this.#listener = listener;
        this.camera = new Camera(canvas, () => this.#move());
        new ResizeObserver(() => this.#move()).observe(canvas);
    }

    /**
     * Without `view`, it stays where it is.
     * @param {string} text @param {string} [layer] @param {View | "home"} [view]
     */
    show(text, layer, view) {
        this.#wanted = { text, layer, view: view ?? this.#wanted?.view };
        this.#errands.hurry();
        this.#work();
    }

    /**
     * Asks for the value at a place on the screen, or no longer does.
     * @param {number[] | null} pixel
     */
    probe(pixel) {
        this.#probe = pixel && this.camera.placeAt(pixel);
        this.#work();
    }

    /** @returns {import("./sheet.js").Sight & {width: number, height: number}} */
    #sight() {
        const size = this.camera.size;
        const ratio = Math.min(devicePixelRatio, MOST_PIXEL_RATIO, Math.sqrt(MOST_PIXELS / size[0] / size[1]));
        const [west, north] = this.camera.placeAt([0, 0]), [east, south] = this.camera.placeAt(size);
        const [width, height] = size.map((side) => Math.round(side * ratio));
        return { west, east, south, north, width, height, step: this.camera.metresPerPixel / ratio };
    }

    #move() {
        if (!this.#sheet)
            return;
        if (this.#isStuck)
            this.#listener.retried();
        this.#isStuck = false;
        this.#listener.moved();
        this.#redraw();
        this.#work();
    }

    #redraw() {
        cancelAnimationFrame(this.#frameRequest);
        this.#frameRequest = requestAnimationFrame(() => {
            const sight = this.#sight(), pen = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
            if (this.#canvas.width !== sight.width || this.#canvas.height !== sight.height)
                Object.assign(this.#canvas, { width: sight.width, height: sight.height });
            pen.clearRect(0, 0, sight.width, sight.height);
            this.#sheet?.draw(pen, sight);
        });
    }

    async #work() {
        if (this.#isWorking)
            return;
        this.#isWorking = true;
        while (await this.#open() || await this.#fetchTile() || await this.#fetchValue() || this.#wanted)
            continue;
        this.#isWorking = false;
        this.#listener.progressed(null);
    }

    // Each of these does one job if there is one, and returns whether there was.

    async #open() {
        const wanted = this.#wanted, [width, height] = this.camera.size;
        if (!wanted)
            return false;
        this.#listener.progressed(0);
        const stays = !wanted.view && this.#sheet;
        const { result, trouble } = await this.#errands.run("open", {
            ...wanted,
            view: stays ? this.camera.view : wanted.view === "home" ? undefined : wanted.view,
            viewedExtent: stays ? String(stays.opened.extent) : undefined,
            aspect: width / height,
        });
        // A picture that is only a little stale is still shown, so that the map follows a slider.
        const isLatest = this.#wanted === wanted;
        if (isLatest)
            this.#wanted = null;
        if (result)
            this.#adopt(result, stays && !result.isHome ? this.camera.view : result.view);
        if (result && isLatest)
            this.#listener.opened(result);
        if (trouble && isLatest)
            this.#listener.failed(trouble);
        return true;
    }

    /** @param {Sheet["opened"]} opened @param {View} view */
    #adopt(opened, view) {
        this.#sheet?.close();
        this.camera.bounds = opened;
        this.camera.view = view;
        this.#sheet = new Sheet(opened, this.#sight().step);
        this.camera.look(view);
    }

    async #fetchTile() {
        const sheet = this.#sheet, need = !this.#isStuck && sheet?.nextNeed(this.#sight());
        if (!sheet || !need)
            return false;
        this.#listener.progressed(need.done);
        const { text, style } = sheet.opened;
        const { result, trouble } = await this.#errands.run("tile", { text, style, frame: need.frame });
        if (result) {
            sheet.keep(need.key, result);
            this.#redraw();
        } else if (trouble && !this.#wanted) {
            this.#isStuck = true;
            this.#listener.failed(trouble);
        }
        return true;
    }

    async #fetchValue() {
        const sheet = this.#sheet, place = this.#probe;
        if (!sheet || !place || this.#isStuck)
            return false;
        const { text, layer } = sheet.opened, detail = 2 * sheet.stepFor(this.#sight());
        const [x, y] = place;
        const { result } = await this.#errands.run("probe", { text, layer: layer.name, x, y, detail });
        if (result !== undefined && this.#probe)
            this.#listener.probed(place, result);
        if (this.#probe === place)
            this.#probe = null;
        return true;
    }
}

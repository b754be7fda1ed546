// Where the map is looking, and the pointers and keys that move it.

/**
 * The centre, and the metres along the screen's shorter side.
 * @typedef {{x: number, y: number, span: number}} View
 */

/** How far one can zoom from the whole view: in; and out, of a bounded world and of an endless one. */
const MOST_IN = 4096, MOST_OUT_BOUNDED = 2, MOST_OUT_ENDLESS = 64;

/** Well within the library's limit of 1e9 m, for the margins of the view. */
const FURTHEST = 9e8;

/** Pixels of the wheel that double the scale; a pinch on a touchpad, which comes with Ctrl, takes fewer. */
const WHEEL_DOUBLING = 400, PINCH_DOUBLING = 80, WHEEL_LINE = 30;

const KEY_PIXELS = 80;

/** @type {Record<string, [number, number, number]>} Steps east and south, and the magnification. */
const KEYS = {
    ArrowLeft: [-1, 0, 1], ArrowRight: [1, 0, 1], ArrowUp: [0, -1, 1], ArrowDown: [0, 1, 1],
    "+": [0, 0, 2], "=": [0, 0, 2], "-": [0, 0, 0.5],
};

/** @param {number} value @param {number} low @param {number} high */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @param {View} view @param {View} home @param {import("esker").Pair | null} extent @returns {View} */
export function confine(view, home, extent) {
    const [east, north] = extent ? extent.map((side) => side / 2) : [FURTHEST, FURTHEST];
    const span = clamp(view.span, home.span / MOST_IN, home.span * (extent ? MOST_OUT_BOUNDED : MOST_OUT_ENDLESS));
    return { x: clamp(view.x, -east, east), y: clamp(view.y, -north, north), span };
}

/** Lengths on the screen are in CSS pixels, from the element's top left. */
export class Camera {
    /** @type {View} */
    view = { x: 0, y: 0, span: 1 };
    /** @type {{home: View, extent: import("esker").Pair | null}} */
    bounds = { home: this.view, extent: null };
    /** @type {Map<number, number[]>} The pointers that are down. */
    #pointers = new Map();
    #element;
    #onMove;

    /** @param {HTMLElement} element @param {() => void} onMove */
    constructor(element, onMove) {
        this.#element = element;
        this.#onMove = onMove;
        element.addEventListener("pointerdown", (event) => {
            element.setPointerCapture(event.pointerId);
            this.#pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
        });
        element.addEventListener("lostpointercapture", (event) => this.#pointers.delete(event.pointerId));
        element.addEventListener("pointermove", (event) => this.#drag(event));
        element.addEventListener("wheel", (event) => this.#roll(event), { passive: false });
        element.addEventListener("dblclick", (event) => this.zoom(2, [event.offsetX, event.offsetY]));
        element.addEventListener("keydown", (event) => this.#press(event));
    }

    get size() {
        return [Math.max(this.#element.clientWidth, 1), Math.max(this.#element.clientHeight, 1)];
    }

    get metresPerPixel() {
        return this.view.span / Math.min(...this.size);
    }

    /**
     * The world's x and y at a place on the screen.
     * @param {number[]} pixel
     */
    placeAt([across, down]) {
        const [width, height] = this.size, scale = this.metresPerPixel;
        return [this.view.x + (across - width / 2) * scale, this.view.y - (down - height / 2) * scale];
    }

    /** @param {View} view */
    look(view) {
        this.view = confine(view, this.bounds.home, this.bounds.extent);
        this.#onMove();
    }

    /**
     * Magnifies, and brings what is at `from` to `to`.
     * @param {number} factor @param {number[]} from @param {number[]} to
     */
    zoom(factor, from = this.size.map((side) => side / 2), to = from) {
        const [x, y] = this.placeAt(from);
        this.view = confine({ ...this.view, span: this.view.span / factor }, this.bounds.home, this.bounds.extent);
        const [nowX, nowY] = this.placeAt(to);
        this.look({ x: this.view.x + x - nowX, y: this.view.y + y - nowY, span: this.view.span });
    }

    /** The middle of the first two pointers, and their distance apart. */
    #grip() {
        const [a, b = a] = this.#pointers.values();
        return { middle: [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], spread: Math.hypot(a[0] - b[0], a[1] - b[1]) || 1 };
    }

    /** @param {PointerEvent} event */
    #drag(event) {
        if (!this.#pointers.has(event.pointerId))
            return;
        const before = this.#grip();
        this.#pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
        const after = this.#grip();
        this.zoom(after.spread / before.spread, before.middle, after.middle);
    }

    /** @param {WheelEvent} event */
    #roll(event) {
        event.preventDefault();
        const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE);
        this.zoom(2 ** (-pixels / (event.ctrlKey ? PINCH_DOUBLING : WHEEL_DOUBLING)), [event.offsetX, event.offsetY]);
    }

    /** @param {KeyboardEvent} event */
    #press(event) {
        if (!Object.hasOwn(KEYS, event.key) || event.ctrlKey || event.metaKey || event.altKey)
            return;
        event.preventDefault();
        const [east, south, factor] = KEYS[event.key], [across, down] = this.size.map((side) => side / 2);
        this.zoom(factor, [across + east * KEY_PIXELS, down + south * KEY_PIXELS], [across, down]);
    }
}

// The pictures that there are of one layer of one recipe: which to ask for next, and drawing them.

/** @typedef {import("./worker.js").Frame} Frame */
/** @typedef {import("./worker.js").Jobs} Jobs */
/** @typedef {Awaited<ReturnType<Jobs["tile"]>>} Patch */

/**
 * What a canvas shows, in metres. `step` is the side of one of its pixels.
 * @typedef {{west: number, east: number, south: number, north: number, step: number}} Sight
 */

/** Each tile comes twice: first with few pixels along a side, and then with all. */
const ROUGH_SIDE = 64, TILE_SIDE = 256;

const MOST_TILES = 320, MOST_ALONG_SIDE = 32;

/**
 * Counted, since far out at a tiny scale an index is too large to step by one.
 * @param {number} low @param {number} high
 */
const indicesBetween = (low, high) =>
    Array.from({ length: Math.min(Math.ceil(high) - Math.floor(low), MOST_ALONG_SIDE) }, (_, n) => Math.floor(low) + n);

export class Sheet {
    /** @type {Map<string, Patch>} The least lately wanted is first. */
    #tiles = new Map();
    #baseStep;

    /**
     * @param {Awaited<ReturnType<Jobs["open"]>>} opened
     * @param {number} baseStep The tiles' pixels are this times a power of two.
     */
    constructor(opened, baseStep) {
        this.opened = opened;
        this.#baseStep = baseStep;
    }

    /**
     * The side of a whole tile's pixels.
     * @param {Sight} sight
     */
    stepFor(sight) {
        return this.#baseStep * 2 ** Math.round(Math.log2(sight.step / this.#baseStep));
    }

    /**
     * The tiles in sight, the middle first.
     * @param {Sight} sight
     */
    #tilesIn(sight) {
        const side = TILE_SIDE * this.stepFor(sight);
        const [east, north] = (this.opened.extent ?? [Infinity, Infinity]).map((length) => length / 2);
        const columns = indicesBetween(Math.max(sight.west, -east) / side, Math.min(sight.east, east) / side);
        const rows = indicesBetween(Math.max(sight.south, -north) / side, Math.min(sight.north, north) / side);
        const middle = [(sight.west + sight.east) / 2 / side - 0.5, (sight.south + sight.north) / 2 / side - 0.5];
        const tiles = rows.flatMap((j) => columns.map((i) =>
            ({ key: `${side} ${i} ${j}`, i, j, side, away: Math.hypot(i - middle[0], j - middle[1]) })));
        return tiles.sort((a, b) => a.away - b.away);
    }

    /**
     * The next picture that a sight needs, if any, and the share that it has.
     * @param {Sight} sight
     */
    nextNeed(sight) {
        const tiles = this.#tilesIn(sight).map((tile) => ({ ...tile, has: this.#touch(tile.key)?.frame.nx ?? 0 }));
        const tile = tiles.find(({ has }) => has === 0) ?? tiles.find(({ has }) => has < TILE_SIDE);
        if (!tile)
            return null;
        const n = tile.has === 0 ? ROUGH_SIDE : TILE_SIDE;
        const done = tiles.reduce((sum, { has }) => sum + has, 0) / (tiles.length * TILE_SIDE);
        return { key: tile.key, done, frame: { i0: tile.i * n, j0: tile.j * n, nx: n, ny: n, step: tile.side / n } };
    }

    /** @param {string} key */
    #touch(key) {
        const patch = this.#tiles.get(key);
        if (patch && this.#tiles.delete(key))
            this.#tiles.set(key, patch);
        return patch;
    }

    /** @param {string} key @param {Patch} patch */
    keep(key, patch) {
        this.#drop(key);
        this.#tiles.set(key, patch);
        if (this.#tiles.size > MOST_TILES)
            this.#drop(this.#tiles.keys().next().value);
    }

    /** @param {string} key */
    #drop(key) {
        this.#tiles.get(key)?.bitmap.close();
        this.#tiles.delete(key);
    }

    close() {
        [...this.#tiles.keys()].forEach((key) => this.#drop(key));
        this.opened.preview.bitmap.close();
    }

    /**
     * Pictures nearer to the sight's own scale go over the others.
     * @param {CanvasRenderingContext2D} pen @param {Sight} sight
     */
    draw(pen, sight) {
        /** @param {number} west @param {number} south @param {number} east @param {number} north */
        const box = (west, south, east, north) => {
            const [left, right] = [west, east].map((x) => Math.round((x - sight.west) / sight.step));
            const [top, bottom] = [north, south].map((y) => Math.round((sight.north - y) / sight.step));
            return /** @type {const} */ ([left, top, right - left, bottom - top]);
        };
        const unfitness = (/** @type {Patch} */ { frame }) => Math.abs(Math.log(frame.step / sight.step));
        const { extent, preview } = this.opened;
        pen.save();
        if (extent) {
            pen.beginPath();
            pen.rect(...box(-extent[0] / 2, -extent[1] / 2, extent[0] / 2, extent[1] / 2));
            pen.clip();
        }
        const patches = [preview, ...this.#tiles.values()].sort((a, b) => unfitness(b) - unfitness(a));
        for (const { frame, bitmap } of patches) {
            const { i0, j0, nx, ny, step } = frame;
            pen.drawImage(bitmap, ...box(i0 * step, j0 * step, (i0 + nx) * step, (j0 + ny) * step));
        }
        pen.restore();
    }
}

// The files that the host supplies for a recipe. wasm/loader.c is the other side. What is thrown here is shown to the
// user after "cannot read 'PATH': ".

import * as check from "./checks.js";
import { flattenShapes } from "./shapes.js";

/** @typedef {import("./engine.js").Request} Request */

// By esk_channel.
const HEIGHT = 0, GREY = 1, RED = 2;

let serials = 0;

/**
 * A path without its "." and "..", since the recipe's are joined as they were written.
 * @param {string} path
 */
function plainPath(path) {
    /** @type {string[]} */
    const parts = [];
    for (const part of path.split("/")) {
        if (part === ".." && parts.length > 0 && parts[parts.length - 1] !== "..")
            parts.pop();
        else if (part !== ".")
            parts.push(part);
    }
    return parts.join("/");
}

/**
 * Grey is as the command line has it: by the weights of ITU-R BT.709, over black.
 * @param {Uint8ClampedArray} data @param {number} channel
 */
function channelOf(data, channel) {
    const values = new Float32Array(data.length / 4);
    for (let n = 0; n < values.length; n++) {
        const red = data[4 * n], green = data[4 * n + 1], blue = data[4 * n + 2], alpha = data[4 * n + 3];
        const grey = (green + 0.2126 * (red - green) + 0.0722 * (blue - green)) * (alpha / 255);
        values[n] = (channel === GREY ? grey : data[4 * n + channel - RED]) / 255;
    }
    return values;
}

export class Files {
    #byPath;

    /** @param {Record<string, unknown>} given */
    constructor(given) {
        this.#byPath = new Map(Object.entries(given).map(([path, file]) => [plainPath(path), file]));
        /** Tells C whether a derived world may keep its parent's rasters. */
        this.serial = ++serials;
    }

    /** @param {string} path @returns {any} */
    #find(path) {
        const file = this.#byPath.get(plainPath(path));
        if (file === undefined || file === null)
            throw new Error("it is not among the world's 'files'");
        return file;
    }

    /** @param {string} path @returns {Request} */
    text(path) {
        return { bytes: check.recipe(this.#find(path), path) };
    }

    /** @param {string} path @param {number} channel @returns {Request} */
    raster(path, channel) {
        const file = this.#find(path), isPicture = file.data !== undefined;
        if (!isPicture && (file.values === undefined || !("width" in file)))
            throw new Error("it must be given decoded, as {width, height, values} or as ImageData");
        if (isPicture && channel === HEIGHT)
            throw new Error("a picture has no heights; use 'image', or give 'values'");
        if (!isPicture && channel > GREY)
            throw new Error("it has 'values', and so no colours");
        const width = check.side(file.width, "width"), height = check.side(file.height, "height");
        const [name, length] = isPicture ? ["data", 4 * width * height] : ["values", width * height];
        check.demand(file[name].length === length, file[name].length, `${name}.length`, `${length}`);
        const cell = file.cell ?? 0;
        check.demand(file.cell === undefined || (Number.isFinite(cell) && cell > 0), cell, "cell", "a length");
        if (isPicture)
            return { width, height, cell, values: channelOf(file.data, channel) };
        const values = file.values instanceof Float32Array ? file.values : check.doubles(file.values, "values");
        return { width, height, cell, values: new Float32Array(values) };
    }

    /** @param {string} path @param {string | null} where @returns {Request} */
    shapes(path, where) {
        const file = this.#find(path);
        if (typeof file.type !== "string")
            throw new Error("it must be given as a GeoJSON object, which JSON.parse makes");
        return flattenShapes(file, where);
    }
}

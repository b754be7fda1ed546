// Checking arguments, since WebAssembly would quietly turn a wrong one into a number. Each check returns what C wants.

/** @typedef {(value: any, name: string) => any} Check */

/** @param {unknown} value */
function shown(value) {
    if (typeof value === "string")
        return JSON.stringify(value.slice(0, 40));
    if (Array.isArray(value))
        return `a list of ${value.length}`;
    if (typeof value === "function" || (typeof value === "object" && value))
        return `of type ${value.constructor?.name ?? "Object"}`;
    return String(value);
}

/** @param {boolean} holds @param {unknown} value @param {string} name @param {string} wanted */
export function demand(holds, value, name, wanted) {
    if (!holds)
        throw new TypeError(`'${name}' is ${shown(value)}, and must be ${wanted}`);
    return value;
}

/** @type {Check} */
export const number = (value, name) => demand(typeof value === "number", value, name, "a number");

/** @type {Check} */
export const flag = (value, name) => demand(typeof value === "boolean", value, name, "true or false");

/** @type {Check} */
export const callback = (value, name) => demand(typeof value === "function", value, name, "a function");

/** @type {Check} */
export const text = (value, name) =>
    demand(typeof value === "string" && !value.includes("\0"), value, name, "a string with no NUL in it");

/** @type {Check} */
export const record = (value, name) =>
    demand(Object.prototype.toString.call(value) === "[object Object]", value, name, "a plain object");

/** @param {number} low @param {number} high @returns {Check} */
export const whole = (low, high) => (value, name) => {
    const holds = Number.isInteger(value) && value >= low && value <= high;
    return holds ? value : demand(holds, value, name, `a whole number from ${low} to ${high}`);
};

export const count = whole(0, 2 ** 31 - 1);
export const side = whole(1, 2 ** 31 - 1);
export const index = whole(Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);

/** @param {string[]} words @returns {Check} */
export const keyword = (...words) => (value, name) =>
    demand(words.includes(value), value, name, `one of ${words.join(", ")}`);

/**
 * A keyword as its place, which is its number in C.
 * @param {string[]} words @returns {Check}
 */
export const choice = (...words) => (value, name) => words.indexOf(keyword(...words)(value, name));

/** @param {Check} check @returns {Check} */
export const listOf = (check) => (value, name) => {
    demand(Array.isArray(value), value, name, "a list");
    return Array.from(value, (item, n) => check(item, `${name}[${n}]`));
};

/** @type {Check} */
export const doubles = (value, name) => {
    if (value instanceof Float64Array)
        return value;
    return Float64Array.from(ArrayBuffer.isView(value) && "length" in value ? value : listOf(number)(value, name));
};

/** @param {number[]} lengths @returns {Check} */
export const tuple = (...lengths) => (value, name) =>
    doubles(demand(lengths.includes(value?.length), value, name, `a list of ${lengths.join(" or ")} numbers`), name);

/** @type {Check} */
export const seed = (value, name) => {
    const isExact = typeof value === "bigint" || Number.isSafeInteger(value);
    demand(isExact && value >= 0 && value < 2n ** 64n, value, name, "a bigint or a safe integer, from 0 to 2**64 - 1");
    return BigInt(value);
};

/** @type {Check} */
export const recipe = (value, name) =>
    demand(typeof value === "string" || value instanceof Uint8Array, value, name, "a string or a Uint8Array");

/**
 * As a recipe would write it.
 * @type {Check}
 */
export const expression = (value, name) => {
    if (Array.isArray(value))
        return `[${listOf(expression)(value, name).join(", ")}]`;
    const isNumber = typeof value === "bigint" || Number.isFinite(value);
    demand(isNumber || typeof value === "string", value, name, "a string, a finite number or a list");
    return text(String(value), name);
};

/**
 * Checks an object of options. One that is misspelt is an error, and one that is undefined is left out.
 * @param {any} given @param {string} name @param {Record<string, Check>} checks @param {string[]} required
 * @returns {Record<string, any>}
 */
export function options(given, name, checks, required = []) {
    /** @type {Record<string, any>} */
    const checked = {};
    for (const [key, value] of Object.entries(record(given, name))) {
        if (!Object.hasOwn(checks, key))
            throw new TypeError(`'${name}' takes no '${key}'; it takes ${Object.keys(checks).join(", ")}`);
        if (value !== undefined)
            checked[key] = checks[key](value, key);
    }
    const missing = required.find((key) => !(key in checked));
    if (missing)
        throw new TypeError(`'${name}' needs '${missing}'`);
    return checked;
}

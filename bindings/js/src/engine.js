// One instance of the WebAssembly module, and the calls into it. wasm/bridge.h is the other side.

import { EskerError } from "./error.js";

/** @typedef {Uint8Array | Uint32Array | Float32Array | Float64Array} Numbers */
/** @typedef {Record<string, unknown>} Request Numbers, flags, bigints, texts, lists of texts, and Numbers. */

/**
 * What a call uses beside its request.
 * @typedef {object} Extras
 * @property {Float32Array} [into] Takes the floats of the reply.
 * @property {import("./files.js").Files} [files]
 */

/**
 * @typedef {object} Call
 * @property {Request} request
 * @property {Extras} extras
 * @property {Map<string, {address: number, count: number}>} placed What of the request is in the module's memory.
 * @property {number[]} blocks To free at the end.
 * @property {Map<number, string>} keys
 * @property {any[]} nested The reply, and what is open within it.
 * @property {unknown[]} thrown
 */

/** @type {import("esker").Status[]} By esk_status, from 1. */
const STATUSES = ["argument", "recipe", "limit", "memory", "cancelled", "read", "write", "not_ready"];

const encoder = new TextEncoder(), decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** The C library links these for its streams, which nothing here uses. They answer "not supported". */
const NO_SYSTEM = Object.fromEntries(["fd_close", "fd_seek", "fd_write"].map((name) => [name, () => 58]));

export class Engine {
    /** @type {any} */
    #exports;
    /** @type {Call | null} */
    #call = null;
    #bytes = new Uint8Array();
    #error = 0;
    #hasCrashed = false;

    /** @param {WebAssembly.Module} module */
    static async start(module) {
        const engine = new Engine();
        const instance = await WebAssembly.instantiate(module, {
            host: { ...engine.#requestImports(), ...engine.#replyImports() },
            wasi_snapshot_preview1: NO_SYSTEM,
        });
        engine.#exports = instance.exports;
        engine.#exports._initialize();
        engine.#error = engine.#exports.new_error();
        return engine;
    }

    /**
     * Runs an exported function, and returns its reply.
     * @param {string} name @param {Request} request @param {Extras} extras @returns {any}
     */
    call(name, request = {}, extras = {}) {
        if (this.#hasCrashed)
            throw new Error("this copy of esker has crashed; load() another");
        if (this.#call)
            throw new Error("esker cannot be called from within one of its own calls");
        const reply = {}, placed = new Map(), keys = new Map();
        /** @type {Call} */
        const call = { request: {}, extras, placed, blocks: [], keys, nested: [reply], thrown: [] };
        this.#call = call;
        try {
            this.#add(request);
            const status = this.#run(name);
            if (call.thrown.length > 0)
                throw call.thrown[0];
            if (status !== 0)
                throw this.#refusal(status);
            return reply;
        } finally {
            this.#call = null;
            if (!this.#hasCrashed)
                call.blocks.forEach((block) => this.#exports.free(block));
        }
    }

    get hasCrashed() {
        return this.#hasCrashed;
    }

    get #current() {
        return /** @type {Call} */ (this.#call);
    }

    /** Growing the memory empties every view of it. */
    get #memory() {
        if (this.#bytes.length === 0)
            this.#bytes = new Uint8Array(this.#exports.memory.buffer);
        return this.#bytes;
    }

    /**
     * Only a trap throws here, and it leaves C halfway through its work.
     * @param {string} name @returns {number}
     */
    #run(name) {
        try {
            return this.#exports[name](this.#error);
        } catch (trap) {
            this.#hasCrashed = true;
            throw trap;
        }
    }

    /** @param {number} status */
    #refusal(status) {
        const reply = { message: "", line: 0, column: 0 };
        this.#current.nested = [reply];
        this.#current.keys.clear();
        this.#run("describe_error");
        return new EskerError(STATUSES[status - 1], reply.message, reply.line, reply.column);
    }

    /**
     * Copies numbers into the module's memory, with a zero byte after them.
     * @param {Numbers} numbers
     */
    #place(numbers) {
        const size = numbers.byteLength, address = size < 2 ** 31 - 1 ? this.#exports.malloc(size + 1) : 0;
        if (!address)
            throw new EskerError("memory", `out of memory: there is no room for ${size} bytes`);
        this.#current.blocks.push(address);
        this.#memory.set(new Uint8Array(numbers.buffer, numbers.byteOffset, size), address);
        this.#memory[address + size] = 0;
        return { address, count: numbers.length };
    }

    /** @param {Request} request */
    #add(request) {
        const { request: whole, placed } = this.#current;
        const placeText = (/** @type {string} */ text) => this.#place(encoder.encode(text));
        for (const [key, value] of Object.entries(request)) {
            whole[key] = value;
            if (typeof value === "string")
                placed.set(key, placeText(value));
            else if (Array.isArray(value))
                placed.set(key, this.#place(Uint32Array.from(value, (text) => placeText(text).address)));
            else if (ArrayBuffer.isView(value))
                placed.set(key, this.#place(/** @type {Numbers} */ (value)));
        }
    }

    /** @param {number} address */
    #text(address) {
        const memory = this.#memory;
        return decoder.decode(memory.subarray(address, memory.indexOf(0, address)));
    }

    /** @param {number} address */
    #key(address) {
        const { keys } = this.#current;
        let key = keys.get(address);
        if (key === undefined)
            keys.set(address, (key = this.#text(address)));
        return key;
    }

    /**
     * An exception must not unwind through C, so it waits until the call returns.
     * @param {() => unknown} work
     */
    #guard(work) {
        try {
            return work();
        } catch (error) {
            this.#current.thrown.push(error);
            return false;
        }
    }

    /** @param {(files: import("./files.js").Files) => Request} read */
    #findFile(read) {
        const { request, extras } = this.#current;
        try {
            this.#add(read(/** @type {import("./files.js").Files} */ (extras.files)));
        } catch (error) {
            request.refusal = true;
            this.#guard(() => this.#add({ refusal: error instanceof Error ? error.message : "it threw" }));
        }
    }

    /** @returns {Record<string, (...numbers: number[]) => unknown>} */
    #requestImports() {
        const asked = (/** @type {number} */ key) => this.#current.request[this.#key(key)];
        const placed = (/** @type {number} */ key) => this.#current.placed.get(this.#key(key));
        return {
            ask_number: (key, fallback) => asked(key) ?? fallback,
            ask_bigint: (key) => asked(key) ?? 0n,
            ask_address: (key) => placed(key)?.address ?? (typeof asked(key) === "number" ? asked(key) : 0),
            ask_count: (key) => placed(key)?.count ?? 0,
            is_asked: (key) => asked(key) !== undefined,
            tell_progress: (done) => {
                const report = /** @type {(done: number) => unknown} */ (this.#current.request.progress);
                return this.#guard(() => report(done)) !== false;
            },
            find_text: (path) => this.#findFile((files) => files.text(this.#text(path))),
            find_raster: (path, channel) => this.#findFile((files) => files.raster(this.#text(path), channel)),
            find_shapes: (path, where) =>
                this.#findFile((files) => files.shapes(this.#text(path), where ? this.#text(where) : null)),
        };
    }

    /** @param {number} key @param {unknown} value */
    #put(key, value) {
        const { nested } = this.#current, open = nested[nested.length - 1];
        if (key)
            open[this.#key(key)] = value;
        else
            open.push(value);
        return value;
    }

    /** @param {Float32Array} floats */
    #keepFloats(floats) {
        const { into } = this.#current.extras;
        into?.set(floats);
        return into ?? floats.slice();
    }

    /** @returns {Record<string, (...values: any[]) => unknown>} */
    #replyImports() {
        const buffer = () => this.#memory.buffer;
        /** @param {(address: number, count: number) => unknown} copy @returns {(...numbers: number[]) => unknown} */
        const copying = (copy) => (key, address, count) => this.#guard(() => this.#put(key, copy(address, count)));
        return {
            begin_object: (key) => this.#current.nested.push(this.#put(key, {})),
            begin_list: (key) => this.#current.nested.push(this.#put(key, [])),
            end_nested: () => this.#current.nested.pop(),
            reply_number: (key, value) => this.#put(key, value),
            reply_handle: (key, value) => this.#put(key, value),
            reply_bigint: (key, value) => this.#put(key, BigInt.asUintN(64, value)),
            reply_flag: (key, value) => this.#put(key, value !== 0),
            reply_text: (key, address) => this.#put(key, address ? this.#text(address) : null),
            reply_floats: copying((address, count) => this.#keepFloats(new Float32Array(buffer(), address, count))),
            reply_words: copying((address, count) => new Uint32Array(buffer(), address, count).slice()),
            reply_bytes: copying((address, count) => new Uint8ClampedArray(buffer(), address, count).slice()),
        };
    }
}

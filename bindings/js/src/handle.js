// Things in the module's memory that JavaScript must free.

/** @typedef {import("./engine.js").Engine} Engine */

/** @type {FinalizationRegistry<() => void>} For those that are forgotten. */
const forgotten = new FinalizationRegistry((free) => free());

export class Handle {
    #address;
    #noun;
    #free;

    /** @param {Engine} engine @param {"world" | "scenery"} noun @param {number} address */
    constructor(engine, noun, address) {
        this.#address = address;
        this.#noun = noun;
        this.#free = freeing(engine, noun, address);
        forgotten.register(this, this.#free, this);
    }

    get address() {
        if (!this.#address)
            throw new Error(`this ${this.#noun} has been destroyed`);
        return this.#address;
    }

    /**
     * For the object that owns this. Where there is no `using`, the second is under a key that does no harm.
     * @returns {import("esker").Destroyable}
     */
    get methods() {
        const destroy = () => this.#destroy();
        return /** @type {any} */ ({ destroy, [Symbol.dispose ?? Symbol.for("Symbol.dispose")]: destroy });
    }

    #destroy() {
        if (!this.#address)
            return;
        this.#free();
        this.#address = 0;
        forgotten.unregister(this);
    }
}

/**
 * Made apart from the handle, which it must not keep alive.
 * @param {Engine} engine @param {string} noun @param {number} handle
 */
function freeing(engine, noun, handle) {
    return () => {
        if (!engine.hasCrashed)
            engine.call(`destroy_${noun}`, { handle });
    };
}

// Sends the worker one job at a time. WebAssembly cannot be interrupted without shared memory, which a static host
// does not allow, so a job is abandoned by ending its worker and starting another.

/** @typedef {import("./worker.js").Jobs} Jobs */
/** @typedef {{message: string, line: number, column: number}} Trouble */

/** A job that is no longer wanted has this long to finish, since ending it loses the cache. */
const GRACE_MS = 500;

const PATIENCE_SECONDS = 30;

export class Errands {
    #module;
    /** @type {Worker | null} */
    #worker = null;
    /** @type {((outcome: object) => void) | null} */
    #settle = null;
    /** @type {number[]} */
    #timers = [];

    /** @param {WebAssembly.Module} module */
    constructor(module) {
        this.#module = module;
    }

    /**
     * Gives neither a result nor trouble if the job is abandoned.
     * @template {keyof Jobs} Kind
     * @param {Kind} kind @param {Parameters<Jobs[Kind]>[0]} job
     * @returns {Promise<{result?: Awaited<ReturnType<Jobs[Kind]>>, trouble?: Trouble}>}
     */
    run(kind, job) {
        (this.#worker ?? this.#start()).postMessage({ kind, job });
        const message = `this took more than ${PATIENCE_SECONDS} seconds, so it was stopped`;
        this.#timers.push(setTimeout(() => this.#stop(message), 1000 * PATIENCE_SECONDS));
        return new Promise((resolve) => (this.#settle = resolve));
    }

    /** Abandons the job that is running, unless it ends soon. */
    hurry() {
        if (this.#settle)
            this.#timers.push(setTimeout(() => this.#stop(), GRACE_MS));
    }

    #start() {
        const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
        worker.postMessage({ module: this.#module });
        worker.onmessage = ({ data }) => (data.hasCrashed ? this.#stop(data.trouble.message) : this.#finish(data));
        worker.onerror = () => this.#stop("the worker that draws maps did not start");
        return (this.#worker = worker);
    }

    /** @param {string} [message] */
    #stop(message) {
        if (this.#worker) {
            this.#worker.onmessage = this.#worker.onerror = null;
            this.#worker.terminate();
        }
        this.#worker = null;
        this.#finish(message ? { trouble: { message, line: 0, column: 0 } } : {});
    }

    /** @param {object} outcome */
    #finish(outcome) {
        this.#timers.splice(0).forEach((timer) => clearTimeout(timer));
        this.#settle?.(outcome);
        this.#settle = null;
    }
}

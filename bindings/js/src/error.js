/** @typedef {import("esker").Status} Status */

/** What the library refuses. */
export class EskerError extends Error {
    /** @param {Status} status @param {string} message */
    constructor(status, message, line = 0, column = 0) {
        super(message);
        this.name = "EskerError";
        this.status = status;
        this.line = line;
        this.column = column;
    }
}

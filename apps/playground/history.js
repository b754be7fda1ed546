// Undo and redo. A text area forgets its own whenever a script changes the text, as the sliders and the seed do.

/** @typedef {{text: string, caret: number}} Draft */

const MOST_STEPS = 200;

/** Changes with one cause are one step, until they pause for this long. */
const PAUSE_MS = 1000;

export class History {
    /** @type {Draft[]} */
    #drafts;
    #now = 0;
    #last = { cause: "", time: 0 };

    /** @param {string} text */
    constructor(text) {
        this.#drafts = [{ text, caret: 0 }];
    }

    /** @param {Draft} draft @param {string} cause */
    record(draft, cause) {
        if (draft.text === this.#drafts[this.#now].text)
            return;
        const time = performance.now(), goesOn = cause === this.#last.cause && time - this.#last.time < PAUSE_MS;
        this.#drafts = [...this.#drafts.slice(0, goesOn ? this.#now : this.#now + 1), draft].slice(-MOST_STEPS - 1);
        this.#now = this.#drafts.length - 1;
        this.#last = { cause, time };
    }

    /**
     * Goes back or forward a step, if there is one. The caret goes to where that step was made.
     * @param {-1 | 1} way @returns {Draft | undefined}
     */
    go(way) {
        const from = this.#drafts[this.#now], to = this.#drafts[this.#now + way];
        if (!to)
            return undefined;
        this.#now += way;
        this.#last.cause = "";
        return way > 0 ? to : { text: to.text, caret: Math.max(from.caret + to.text.length - from.text.length, 0) };
    }
}

// The recipe's text: a plain text area, over a copy that has colours, line numbers and the mark of a mistake.

import { make } from "./elements.js";
import { History } from "./history.js";

/** It takes every character, and never backs up further than one word. */
const TOKEN = new RegExp([
    "(?<comment>#.*)",
    `(?<string>"[^"]*"?|'[^']*'?)`,
    "(?<number>\\d[\\w.]*%?)",
    "(?<op>\\w+(?=\\())",
    "(?<argument>\\w+:)",
    "(?<defined>^\\w+(?= {0,40}=[^=]))",
    "\\w+|\\s+|[^]",
].join("|"), "gu");

/** A longer text is not coloured, and has only its first lines numbered, so that showing it stays quick. */
const MOST_COLORED = 16384, MOST_LINES = 2000;

/** @param {string} line @param {number} culprit Where in the line a mistake is; or -1. @param {boolean} isColored */
function paintLine(line, culprit, isColored) {
    const painted = make("div", { className: culprit < 0 ? "" : "wrong" });
    if (!isColored)
        painted.append(line);
    for (const { 0: token, index = 0, groups = {} } of isColored ? line.matchAll(TOKEN) : []) {
        const kind = Object.keys(groups).find((name) => groups[name]) ?? "";
        const className = index <= culprit && culprit < index + token.length ? `${kind} culprit` : kind;
        painted.append(className ? make("span", { className }, token) : token);
    }
    return painted;
}

/**
 * -1 for the keys that undo, 1 for those that redo, and otherwise 0. With another alphabet, a key goes by its place.
 * @param {KeyboardEvent} event
 */
function wayOf({ key = "", code, ctrlKey, metaKey, altKey, shiftKey }) {
    const letter = /^[ -~]$/.test(key) ? `Key${key.toUpperCase()}` : code;
    if (altKey || !(ctrlKey || metaKey))
        return 0;
    if (letter === "KeyZ")
        return shiftKey ? 1 : -1;
    return letter === "KeyY" && ctrlKey ? 1 : 0;
}

export class Editor {
    #area;
    #painted;
    #onEdit;
    #history = new History("");
    /** @type {{line: number, column: number} | null} */
    #mistake = null;

    /** @param {HTMLTextAreaElement} area @param {HTMLElement} painted @param {() => void} onEdit */
    constructor(area, painted, onEdit) {
        this.#area = area;
        this.#painted = painted;
        this.#onEdit = onEdit;
        area.addEventListener("input", (event) => {
            this.#record(event instanceof InputEvent ? event.inputType : "input");
            onEdit();
        });
        area.addEventListener("beforeinput", (event) => {
            if (event.inputType.startsWith("history"))
                this.#travel(event, event.inputType === "historyUndo" ? -1 : 1);
        });
        document.addEventListener("keydown", (event) => {
            const way = wayOf(event);
            if (way)
                this.#travel(event, way);
        });
        area.addEventListener("scroll", () => area.scrollTo(0, 0));
    }

    get text() {
        return this.#area.value;
    }

    /**
     * Starts afresh, with nothing to undo.
     * @param {string} text
     */
    open(text) {
        this.#area.value = text;
        this.#history = new History(this.text);
        this.mark(null);
    }

    /**
     * Changes the text in a way that can be undone.
     * @param {string} text @param {string} cause
     */
    rewrite(text, cause) {
        this.#area.value = text;
        this.#record(cause);
    }

    /** @param {string} cause */
    #record(cause) {
        this.#history.record({ text: this.text, caret: this.#area.selectionEnd }, cause);
        this.mark(null);
    }

    /** @param {Event} event @param {-1 | 1} way */
    #travel(event, way) {
        event.preventDefault();
        const draft = this.#history.go(way);
        if (!draft)
            return;
        this.#area.value = draft.text;
        this.#area.setSelectionRange(draft.caret, draft.caret);
        this.mark(null);
        this.#onEdit();
    }

    /** The word that the caret is in or beside. */
    get word() {
        const { value, selectionStart: at } = this.#area, reach = 64;
        const before = value.slice(Math.max(at - reach, 0), at), after = value.slice(at, at + reach);
        return `${/\w*$/.exec(before)}${/^\w*/.exec(after)}`;
    }

    /**
     * Marks a mistake, whose line and column count from 1; or none.
     * @param {{line: number, column: number} | null} mistake
     */
    mark(mistake) {
        this.#mistake = mistake?.line ? mistake : null;
        const lines = this.text.split("\n"), isColored = this.text.length <= MOST_COLORED;
        if (lines.length > MOST_LINES)
            lines.push(`${lines.splice(MOST_LINES).join("\n")}\n`);
        this.#painted.replaceChildren(...lines.map((line, n) => paintLine(line, this.#culpritIn(line, n), isColored)));
    }

    /**
     * Columns count whole characters, and strings count halves of some.
     * @param {string} line @param {number} index
     */
    #culpritIn(line, index) {
        const mistake = this.#mistake;
        return mistake?.line === index + 1 ? [...line].slice(0, mistake.column - 1).join("").length : -1;
    }

    goToMistake() {
        if (!this.#mistake)
            return;
        const lines = this.text.split("\n", this.#mistake.line), last = lines.length - 1;
        const at = lines.join("\n").length - lines[last].length + this.#culpritIn(lines[last], last);
        this.#area.focus({ preventScroll: true });
        this.#area.setSelectionRange(at, at);
        this.#painted.querySelector(".wrong")?.scrollIntoView({ block: "center" });
    }
}

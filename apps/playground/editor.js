// The recipe's text: a plain text area, over a copy that has colours, line numbers and the mark of a mistake.

import { make } from "./elements.js";

/** It takes every character, and never backs up further than one word. */
const TOKEN = new RegExp([
    "(?<comment>#.*)",
    '(?<string>"[^"]*"?)',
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

export class Editor {
    #area;
    #painted;
    /** @type {{line: number, column: number} | null} */
    #mistake = null;

    /** @param {HTMLTextAreaElement} area @param {HTMLElement} painted @param {() => void} onEdit */
    constructor(area, painted, onEdit) {
        this.#area = area;
        this.#painted = painted;
        area.addEventListener("input", () => {
            this.mark(null);
            onEdit();
        });
        area.addEventListener("scroll", () => area.scrollTo(0, 0));
    }

    get text() {
        return this.#area.value;
    }

    set text(text) {
        this.#area.value = text;
        this.mark(null);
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

// The playground. The recipe's text is the whole state: presets, the seed and the sliders all rewrite it.

import { Editor } from "./editor.js";
import { byId, make } from "./elements.js";
import { EskerError, load } from "./esker/src/browser.js";
import { LONGEST_RECIPE, readLink, writeLink } from "./link.js";
import { WorldMap } from "./map.js";
import { showLayers, showPlace, showScale } from "./marginalia.js";
import { makeSliders } from "./sliders.js";

const FIRST_PRESET = "island";

/** How long the typing, and any other change, must pause before the map and the address follow. */
const TYPING_PAUSE_MS = 180, ADDRESS_PAUSE_MS = 400;

const COPIED_MS = 1600, SHUFFLED_SEEDS = 100000;

const canvas = byId("map", HTMLCanvasElement), area = byId("recipe", HTMLTextAreaElement);
const presetMenu = byId("preset", HTMLSelectElement), layerMenu = byId("layer", HTMLSelectElement);
const seedBox = byId("seed", HTMLInputElement), troubleLine = byId("trouble", HTMLElement);

/** @param {string} id @param {string} event @param {() => void} act */
const on = (id, event, act) => byId(id, HTMLElement).addEventListener(event, act);

class Playground {
    /** @type {import("./sheet.js").Sheet["opened"] | null} */
    #opened = null;
    /** @type {string | undefined} The layer that the user chose, which an edit may hide for a while. */
    #layer;
    /** What was wrong with the link. It stays, and so does the link, until the user does something. */
    #linkTrouble = "";
    /** Whether the last change came from the seed's box, which must then be left as the user has it. */
    #isSeedTyped = false;
    #typingTimer = 0;
    #addressTimer = 0;
    #esker;
    #editor;
    /** @type {WorldMap} */
    #map;

    /** @param {WebAssembly.Module} module @param {import("esker").Esker} esker Only for reading and rewriting text. */
    constructor(module, esker) {
        this.#esker = esker;
        this.#editor = new Editor(area, byId("painted", HTMLElement), () => this.#type());
        this.#map = new WorldMap(canvas, module, {
            opened: (opened) => this.#describe(opened),
            failed: (trouble) => this.#complain(trouble),
            retried: () => troubleLine.replaceChildren(),
            progressed: showProgress,
            moved: () => this.#followCamera(),
            probed: (place, value) =>
                this.#opened && showPlace(place, this.#map.camera.metresPerPixel, this.#opened.layer, value),
        });
        presetMenu.append(make("option", { value: "", hidden: true }, "edited"),
                          ...esker.presets.map(({ name, summary }) => make("option", { title: summary }, name)));
        this.#listen();
    }

    #listen() {
        const { camera } = this.#map;
        on("preset", "change", () => this.#choosePreset());
        on("layer", "change", () => this.#chooseLayer());
        on("seed", "input", () => this.#typeSeed());
        on("shuffle", "click", () => this.#setLine("seed", `${Math.floor(Math.random() * SHUFFLED_SEEDS)}`));
        on("share", "click", () => this.#share());
        on("trouble", "click", () => this.#editor.goToMistake());
        on("closer", "click", () => camera.zoom(2));
        on("further", "click", () => camera.zoom(0.5));
        on("home", "click", () => camera.look(camera.bounds.home));
        on("recipe", "keyup", () => this.#explainWord());
        on("recipe", "click", () => this.#explainWord());
        on("map", "pointerleave", () => {
            this.#map.probe(null);
            byId("place", HTMLElement).replaceChildren();
        });
        canvas.addEventListener("pointermove", (event) => this.#map.probe([event.offsetX, event.offsetY]));
        addEventListener("hashchange", () => this.followLink());
    }

    async followLink() {
        clearTimeout(this.#addressTimer);
        const { presets } = this.#esker, fragment = location.hash.slice(1);
        const first = `v=1&preset=${FIRST_PRESET}`;
        let trouble = "";
        const link = await readLink(fragment || first, presets).catch((error) => {
            trouble = error.message;
            return readLink(first, presets);
        });
        if (fragment !== location.hash.slice(1))
            return;
        this.#layer = link.layer;
        this.#editor.open(link.text);
        this.#showSliders();
        this.#show(link.view ?? "home");
        troubleLine.textContent = this.#linkTrouble = trouble;
    }

    /** The address is brought up to date first, so that going back finds the recipe that was being edited. */
    async #choosePreset() {
        const name = presetMenu.value;
        await this.#writeAddress();
        history.pushState(null, "", `#v=1&preset=${name}`);
        await this.followLink();
    }

    #chooseLayer() {
        this.#layer = layerMenu.value;
        this.#show();
    }

    #type() {
        this.#isSeedTyped = false;
        clearTimeout(this.#typingTimer);
        this.#typingTimer = setTimeout(() => {
            this.#showSliders();
            this.#show();
        }, TYPING_PAUSE_MS);
    }

    #typeSeed() {
        this.#isSeedTyped = true;
        const digits = seedBox.value.trim(), isSeed = /^\d+$/.test(digits) && BigInt(digits) < 2n ** 64n;
        seedBox.setCustomValidity(isSeed ? "" : "A seed is a whole number from 0 to 18446744073709551615.");
        seedBox.title = seedBox.validationMessage;
        if (isSeed)
            this.#setLine("seed", `${BigInt(digits)}`);
    }

    /** @param {string} name @param {string} value */
    #setLine(name, value) {
        const text = this.#ifParsed((recipe) => this.#esker.setLine(recipe, name, value));
        if (text !== undefined)
            this.#editor.rewrite(text, `set ${name}`);
        this.#show();
    }

    /**
     * A mistake gives undefined; the worker will report it.
     * @template Result @param {(text: string) => Result} read
     */
    #ifParsed(read) {
        const { text } = this.#editor;
        try {
            return text.length > LONGEST_RECIPE || text.includes("\0") ? undefined : read(text);
        } catch (error) {
            if (error instanceof EskerError)
                return undefined;
            throw error;
        }
    }

    /** While the text has a mistake they stay, so that the editor does not jump about. */
    #showSliders() {
        const lines = this.#ifParsed((text) => this.#esker.lines(text));
        if (lines)
            byId("sliders", HTMLElement).replaceChildren(...makeSliders(lines, (name, to) => this.#setLine(name, to)));
    }

    /** @param {import("./camera.js").View | "home"} [view] */
    #show(view) {
        const { text } = this.#editor;
        clearTimeout(this.#typingTimer);
        this.#linkTrouble = "";
        presetMenu.value = this.#esker.presets.find((preset) => preset.text === text)?.name ?? "";
        if (text.length > LONGEST_RECIPE) {
            troubleLine.textContent = `This recipe is past the playground's limit of ${LONGEST_RECIPE} characters.`;
            return;
        }
        this.#map.show(text, this.#layer, view);
        if (!view)
            this.#writeAddressSoon();
    }

    /** @param {import("./sheet.js").Sheet["opened"]} opened */
    #describe(opened) {
        this.#opened = opened;
        troubleLine.textContent = this.#linkTrouble;
        showLayers(opened.layerNames, opened.layer);
        if (document.activeElement !== seedBox || !this.#isSeedTyped) {
            seedBox.value = `${opened.seed}`;
            seedBox.setCustomValidity("");
        }
    }

    /**
     * The editor shows the line, so the message need not.
     * @param {import("./errands.js").Trouble} trouble
     */
    #complain(trouble) {
        const cause = trouble.message.split("\n").filter((line) => !line.startsWith("    ")).join("; ");
        const [place, rest] = /^recipe:\d+:\d+: (.*)/.exec(cause) ?? [];
        troubleLine.textContent = place ? `Line ${trouble.line}: ${rest}` : cause;
        this.#editor.mark(place ? trouble : null);
    }

    #explainWord() {
        const op = this.#esker.ops.find(({ name }) => name === this.#editor.word);
        const call = op && make("b", {}, `${op.name}(${op.parameters.map(({ name }) => name).join(", ")})`);
        byId("help", HTMLElement).replaceChildren(...(call ? [op.summary, make("br", {}), call] : []));
    }

    #followCamera() {
        showScale(this.#map.camera.metresPerPixel);
        this.#writeAddressSoon();
    }

    #writeAddressSoon() {
        clearTimeout(this.#addressTimer);
        this.#addressTimer = setTimeout(() => this.#linkTrouble || this.#writeAddress(), ADDRESS_PAUSE_MS);
    }

    /** Returns whether the recipe fits in a link. */
    async #writeAddress() {
        const { text } = this.#editor, { view, bounds } = this.#map.camera, before = location.hash;
        if (text.length > LONGEST_RECIPE)
            return false;
        const isHome = view.x === 0 && view.y === 0 && view.span === bounds.home.span;
        const link = { text, layer: this.#layer, view: isHome ? undefined : view };
        const fragment = await writeLink(link, this.#esker.presets);
        if (location.hash === before)
            history.replaceState(null, "", `#${fragment}`);
        return true;
    }

    async #share() {
        const button = byId("share", HTMLElement);
        try {
            const fits = await this.#writeAddress();
            if (fits)
                await navigator.clipboard.writeText(location.href);
            button.textContent = fits ? "Copied" : "Too long";
        } catch {
            button.textContent = "Copy the address bar"; // There is no clipboard without HTTPS, or without leave.
        }
        setTimeout(() => (button.textContent = "Copy link"), COPIED_MS);
    }
}

/** @param {number | null} done */
function showProgress(done) {
    const bar = byId("progress", HTMLElement);
    bar.parentElement?.setAttribute("aria-busy", `${done !== null}`);
    bar.style.setProperty("--done", `${100 * (done ?? 1)}%`);
}

async function start() {
    showProgress(0);
    const response = await fetch(new URL("esker/esker.wasm", import.meta.url));
    if (!response.ok)
        throw new Error(`esker.wasm could not be fetched (${response.status})`);
    const module = await WebAssembly.compile(await response.arrayBuffer());
    await new Playground(module, await load(module)).followLink();
}

start().catch((error) => {
    showProgress(null);
    troubleLine.textContent = `The playground, which needs WebAssembly SIMD, could not start: ${error.message}`;
});

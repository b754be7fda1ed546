// A slider for each of a recipe's parameters. Moving one rewrites the number in the text, in its own unit.

import { make } from "./elements.js";

/** @typedef {(name: string, text: string) => void} OnSlide */

const MOST_SLIDERS = 16;
const SETTINGS = ["seed", "extent", "edition"];

/** @type {Record<string, number>} What the library makes of 1 in each unit that it scales. */
const UNIT_VALUES = { mm: 0.001, cm: 0.01, km: 1000, "%": 0.01 };

/** @type {Record<string, number>} The top of the scale, for units that have a natural one. */
const UNIT_TOPS = { "%": 100, deg: 360 };

/**
 * Without the dust of binary arithmetic.
 * @param {number} value
 */
const tidy = (value) => Number(value.toPrecision(12));

/**
 * From 0 to about twice the number. One that looks like a count stays whole.
 * @param {number} written @param {string} unit
 */
function scaleFor(written, unit) {
    const size = Math.abs(written), top = size <= UNIT_TOPS[unit] ? UNIT_TOPS[unit] : 2 * size || 1;
    const isCount = unit === "" && Number.isInteger(written) && size > 1;
    const step = Math.max(10 ** Math.floor(Math.log10(top / 50)), isCount ? 1 : 0);
    return { min: `${written < 0 ? -top : 0}`, max: `${written < 0 ? 0 : top}`, step: `${tidy(step)}` };
}

/** @param {import("esker").Line} line @param {OnSlide} onSlide */
function makeSlider({ name, value, unit }, onSlide) {
    const written = tidy(Number(value) / (UNIT_VALUES[unit] ?? 1)), id = `slider-${name}`;
    const input = make("input", { id, type: "range", ...scaleFor(written, unit), value: `${written}` });
    const output = make("output", {}, `${written}${unit}`);
    function fill() {
        const share = (input.valueAsNumber - Number(input.min)) / (Number(input.max) - Number(input.min));
        input.style.setProperty("--share", `${100 * share}%`);
    }
    input.addEventListener("input", () => {
        output.value = `${tidy(input.valueAsNumber)}${unit}`;
        fill();
        onSlide(name, output.value);
    });
    fill();
    return make("div", { className: "control" }, make("label", { htmlFor: id, title: name }, name), input, output);
}

/** @param {import("esker").Line[]} lines @param {OnSlide} onSlide */
export function makeSliders(lines, onSlide) {
    const parameters = lines.filter(({ name, value }) => value !== null && !SETTINGS.includes(name));
    return parameters.slice(0, MOST_SLIDERS).map((line) => makeSlider(line, onSlide));
}

// What is written over the map: its layers and legend, its scale, and the value under the pointer.

import { byId, make } from "./elements.js";

const LONGEST_SCALE_PIXELS = 110;

/** @param {number} color */
const hexOf = (color) => `#${color.toString(16).padStart(6, "0")}`;

/** @param {number} metres @param {number} least The smallest difference that is worth showing. */
function lengthText(metres, least) {
    const [unit, size] = least >= 10 ? ["km", 1000] : ["m", 1];
    const decimals = Math.min(Math.max(Math.ceil(-Math.log10(least / size) - 1e-9), 0), 20);
    return `${metres < 0 ? "−" : ""}${Math.abs(metres / size).toFixed(decimals)} ${unit}`;
}

/** @param {string[]} names @param {import("esker").Layer} shown */
export function showLayers(names, shown) {
    const options = names.map((name) => make("option", { value: name, selected: name === shown.name }, name));
    byId("layer", HTMLElement).replaceChildren(...options);
    byId("legend", HTMLElement).replaceChildren(...shown.classes.map(({ name, color }) => {
        const swatch = make("span", {});
        swatch.style.background = hexOf(color);
        return make("li", {}, swatch, name);
    }));
}

/** @param {number} metresPerPixel */
export function showScale(metresPerPixel) {
    const most = LONGEST_SCALE_PIXELS * metresPerPixel, power = 10 ** Math.floor(Math.log10(most));
    const metres = Number((power * ([5, 2].find((times) => times * power <= most) ?? 1)).toPrecision(1));
    const scale = byId("scale", HTMLElement);
    scale.textContent = metres >= 1000 ? `${metres / 1000} km` : `${metres} m`;
    scale.style.setProperty("--length", `${metres / metresPerPixel}px`);
}

/** @param {import("esker").Layer} layer @param {number} value */
function valueText(layer, value) {
    if (layer.kind === "category")
        return layer.classes[value]?.name ?? "";
    if (layer.kind === "color")
        return hexOf(value);
    return `${Number(value.toPrecision(4))}${["height", "water"].includes(layer.name) ? " m" : ""}`.replace(/^-/, "−");
}

/** @param {number[]} place @param {number} metresPerPixel @param {import("esker").Layer} layer @param {number} value */
export function showPlace(place, metresPerPixel, layer, value) {
    const [x, y] = place.map((metres) => lengthText(metres, metresPerPixel));
    byId("place", HTMLElement).textContent = `${valueText(layer, value)}   at ${x}, ${y}`;
}

// The served world in MapLibre. The rest of the page is in apps/cli/page.
/* eslint-env browser */
/* global maplibregl */
import {PITCH, createMap, element, fetchJson, lengthText, showName} from "./common.js";

const POLL_MILLISECONDS = 1000;
const PATIENTLY = "patiently://";

// The link. MapLibre keeps the camera in its member `view`, and the switches are beside that.

const choices = () => new URLSearchParams(location.hash.slice(1));
const isOn = (name) => choices().get(name) !== "off";

function keepChoice(name, value) {
    const kept = choices();
    if (value)
        kept.set(name, value);
    else
        kept.delete(name);
    history.replaceState(null, "", "#" + kept.toString().replaceAll("%2F", "/"));
}

async function copyLink() {
    if (!navigator.clipboard) {
        prompt("The link to this view:", location.href);
        return;
    }
    await navigator.clipboard.writeText(location.href);
    element("link").textContent = "Copied";
    setTimeout(() => element("link").textContent = "Copy link", 1500);
}

// The panel.

const pictures = (world) => world.layers.filter((layer) => layer.kind !== "features" && layer.kind !== "constant");
const hasLand = (world) => world.layers.some(({name, kind}) => name === "height" && ["field", "constant"].includes(kind));

/** The layer that is shown in place of the map, if any is. */
function chosenLayer(world) {
    const chosen = pictures(world).find((layer) => layer.name === choices().get("layer"));
    return chosen || (hasLand(world) ? undefined : pictures(world).pop());
}

function legendRow({name, color}) {
    const row = document.createElement("li"), swatch = document.createElement("span");
    swatch.style.background = color;
    row.append(swatch, name);
    return row;
}

function showPanel(world) {
    const chosen = chosenLayer(world);
    showName(world.name, `seed ${world.seed} · ${world.extent ? world.extent.map(lengthText).join(" × ") : "endless"}`);
    const names = pictures(world).map((layer) => layer.name).filter((name) => name !== "height");
    element("layer").replaceChildren(...(hasLand(world) ? [new Option("Map", "")] : []),
                                     ...names.map((name) => new Option(name, name)));
    element("layer").value = chosen && chosen.name !== "height" ? chosen.name : "";
    element("legend").replaceChildren(...(chosen ? chosen.classes.map(legendRow) : []));
    element("relief").checked = isOn("relief");
    element("features").checked = isOn("features");
}

function troubleWith(world) {
    if (!world.mistake)
        return "";
    const where = world.mistake.line ? ` at line ${world.mistake.line}` : "";
    return `The recipe has a mistake${where}, which the server's messages name. This is the last world that was good.`;
}

// The map.

/** The server's style, as the switches leave it. The fingerprint makes MapLibre load a changed world's sources afresh. */
async function styleFor(world) {
    const style = await fetchJson("style.json"), chosen = chosenLayer(world);
    if (chosen) {
        const url = new URL(`layers/${chosen.name}.json`, location.href).href;
        style.sources.map = {type: "raster", tileSize: 256, url};
        if (!hasLand(world))
            style.layers.splice(1, 0, {id: "map", type: "raster", source: "map"});
    }
    for (const source of Object.values(style.sources))
        source.url += `?v=${world.fingerprint}`;
    style.layers = style.layers.filter((layer) => layer.source !== "features" || isOn("features"));
    if (!isOn("relief"))
        delete style.terrain;
    return style;
}

/** Without MapLibre, the middle sixteen tiles. */
async function showFlatMap(world) {
    const chosen = chosenLayer(world), set = await fetchJson(chosen ? `layers/${chosen.name}.json` : "map.json");
    const zoom = world.extent ? Math.min(set.center[2] + 1, set.maxzoom) : 13, tiles = [];
    for (let n = 0; n < 16; n++) {
        const tile = new Image(), first = 2 ** zoom / 2 - 2;
        tile.alt = "";
        tile.src = set.tiles[0].replace("{z}", zoom).replace("{x}", first + n % 4).replace("{y}", first + (n >> 2));
        tiles.push(tile);
    }
    element("map").replaceChildren(...tiles);
}

/** Fetches a tile, and asks again while the server is too busy or away, where MapLibre would leave a hole. */
async function fetchPatiently({url}, {signal}) {
    for (;;) {
        const response = await fetch(url.slice(PATIENTLY.length), {signal}).catch(() => signal.throwIfAborted());
        if (response && response.ok)
            return {data: await response.arrayBuffer()};
        if (response && response.status !== 503)
            throw Object.assign(new Error(await response.text()), {status: response.status});
        await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS * (0.5 + Math.random())));
    }
}

function showStyle(style) {
    if (window.eskerMap) { // MapLibre would go on drawing the terrain while it has no style.
        window.eskerMap.setTerrain(null).setStyle(style, {diff: false});
        return;
    }
    maplibregl.addProtocol("patiently", fetchPatiently);
    createMap({style, center: style.center, zoom: style.zoom, pitch: style.pitch || 0,
               transformRequest: (url, type) => ({url: type === "Tile" ? PATIENTLY + url : url})});
}

let world, drawnAs, drawing = Promise.resolve();

function catchUp() {
    const wanted = JSON.stringify([world.fingerprint, choices().get("layer"), isOn("relief"), isOn("features")]);
    if (wanted === drawnAs)
        return undefined;
    showPanel(world);
    element("controls").hidden = false;
    element("relief").disabled = element("features").disabled = !window.maplibregl;
    return (window.maplibregl ? styleFor(world).then(showStyle) : showFlatMap(world)).then(() => drawnAs = wanted);
}

/** Catches up with the world and the switches, once any earlier call has. */
const redraw = () => drawing = drawing.then(catchUp, catchUp);

async function followServer() {
    try {
        world = await fetchJson("world.json");
        await redraw();
        const lack = window.maplibregl ? "" : "For 3D, run 'make page', which fetches MapLibre, and start the server again.";
        element("trouble").textContent = troubleWith(world) || lack;
    } catch (failure) {
        element("trouble").textContent = failure instanceof TypeError ? "The server does not answer." : failure.message;
    }
    setTimeout(followServer, POLL_MILLISECONDS);
}

element("layer").addEventListener("change", ({target}) => {
    keepChoice("layer", target.value);
    redraw();
});
for (const name of ["relief", "features"]) {
    element(name).addEventListener("change", ({target}) => {
        keepChoice(name, target.checked ? "" : "off");
        if (name === "relief" && window.eskerMap)
            window.eskerMap.jumpTo({pitch: target.checked ? PITCH : 0});
        redraw();
    });
}
element("link").addEventListener("click", copyLink);
followServer();

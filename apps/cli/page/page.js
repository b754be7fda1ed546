// A folder of tiles in MapLibre, or without it as one flat picture. All that it knows comes from tiles.json.
/* eslint-env browser */
import {PITCH, createMap, element, fetchJson, lengthText, placeOf, showName} from "./common.js";

/** Along a side of the flat picture. */
const MOST_FLAT_TILES = 6;
const MAP_WIDTH = 40075016.68557849;

// In MapLibre.

function heightLayers() {
    const tints = [-200, "#2f668f", -0.1, "#8fbdd6", 0, "#8fae72", 400, "#d8cf94", 1200, "#a8825f", 2500, "#f7f5f2"];
    return [{id: "tints", type: "color-relief", paint: {"color-relief-color": ["interpolate", ["linear"], ["elevation"], ...tints]}},
            {id: "shade", type: "hillshade"}];
}

function featureLayers({id}, index) {
    const color = `hsl(${(205 + 137 * index) % 360}, 55%, 40%)`, shape = (name) => ["==", ["geometry-type"], name];
    return [{type: "fill", filter: shape("Polygon"), paint: {"fill-color": color, "fill-opacity": 0.5}},
            {type: "line", filter: shape("LineString"), paint: {"line-color": color, "line-width": 1.5}},
            {type: "circle", filter: shape("Point"), paint: {"circle-color": color, "circle-radius": 2.5}},
            {type: "symbol", filter: ["has", "name"],
             layout: {"text-field": ["get", "name"], "text-font": ["Georgia", "serif"], "text-anchor": "bottom", "text-offset": [0, -0.5]}}]
        .map((layer) => ({...layer, "id": `${id} ${layer.type}`, "source-layer": id}));
}

function showInMapLibre({tiles, bounds, minzoom, maxzoom, tileSize, encoding, vector_layers: vectors}) {
    // MapLibre needs the address in full, and URL would escape its braces.
    const address = /^[\w-]+:/.test(tiles[0]) ? tiles[0] : new URL(tiles[0].startsWith("/") ? "/" : ".", location) + tiles[0].replace(/^\//, "");
    const source = {tiles: [address], bounds, minzoom, maxzoom,
                    ...(vectors ? {type: "vector"} : encoding ? {type: "raster-dem", tileSize, encoding} : {type: "raster", tileSize})};
    const layers = vectors ? vectors.flatMap(featureLayers) : encoding ? heightLayers() : [{id: "map", type: "raster"}];
    const style = {version: 8, sources: {tiles: source}, layers: layers.map((layer) => ({...layer, source: "tiles"}))};
    if (encoding) // Its terrain wants a source of its own.
        style.sources.ground = source, style.terrain = {source: "ground"};
    // MapLibre counts zooms in tiles of 512 pixels, and shows nothing from further out than the first.
    createMap({style, minZoom: Math.max(minzoom - (vectors || encoding ? 0 : 1), 0), pitch: encoding ? PITCH : 0,
               ...(!location.hash && {bounds, fitBoundsOptions: {pitch: encoding ? PITCH : 0}})});
}

// Flat.

/** The first and the last tile on each axis, at the finest zoom that has few enough; else the middle ones of the first. */
function flatSpan({bounds: [west, south, east, north], minzoom, maxzoom}) {
    const [left, top] = placeOf({lng: west, lat: north}), [right, bottom] = placeOf({lng: east, lat: south});
    for (let zoom = maxzoom; ; zoom--) {
        const span = (from, to) => [Math.floor((0.5 + from / MAP_WIDTH) * 2 ** zoom + 1e-6), Math.ceil((0.5 + to / MAP_WIDTH) * 2 ** zoom - 1e-6)];
        const spans = [span(left, right), span(-top, -bottom)];
        if (zoom <= minzoom || spans.every(([first, end]) => end - first <= MOST_FLAT_TILES))
            return [zoom, ...spans.map(([first, end]) => {
                const count = Math.min(end - first, MOST_FLAT_TILES);
                return [(first + end - count) >> 1, count];
            })];
    }
}

/** Turns encoded heights into relief, lit from the north-west. `step` is a pixel's width in metres. */
function shadeHeights({data, width}, encoding, step) {
    const heights = Float32Array.from({length: data.length / 4}, (_, n) => {
        const level = 65536 * data[4 * n] + 256 * data[4 * n + 1] + data[4 * n + 2];
        return encoding === "terrarium" ? level / 256 - 32768 : level / 10 - 10000;
    });
    heights.forEach((height, n) => {
        const rise = n >= width && n % width > 0 ? (2 * height - heights[n - 1] - heights[n - width]) / step : 0;
        const light = 0.8 + 0.2 * Math.atan(2 * rise);
        data.set((height < 0 ? [130, 175, 210] : [226, 220, 196]).map((channel) => channel * light), 4 * n);
    });
}

async function showFlat(set) {
    const [zoom, [left, columns], [top, rows]] = flatSpan(set), side = set.tileSize;
    const canvas = Object.assign(document.createElement("canvas"), {width: columns * side, height: rows * side});
    const pen = canvas.getContext("2d");
    await Promise.allSettled(Array.from({length: columns * rows}, async (_, n) => { // A shard lacks some.
        const column = n % columns, row = Math.floor(n / columns), tile = new Image();
        tile.src = set.tiles[0].replace("{z}", zoom).replace("{x}", left + column).replace("{y}", top + row);
        await tile.decode();
        pen.drawImage(tile, column * side, row * side);
    }));
    if (set.encoding) {
        const picture = pen.getImageData(0, 0, canvas.width, canvas.height);
        shadeHeights(picture, set.encoding, MAP_WIDTH / side / 2 ** zoom);
        pen.putImageData(picture, 0, 0);
    }
    element("map").replaceChildren(canvas);
}

async function showFolder() {
    const set = await fetchJson("tiles.json"), [west, south, east, north] = set.esker.metres;
    showName(set.name, `${set.esker.kind} · zooms ${set.minzoom} to ${set.maxzoom} · ${lengthText(east - west)} × ${lengthText(north - south)}`);
    if (window.maplibregl)
        return showInMapLibre(set);
    element("trouble").textContent =
        `To ${set.vector_layers ? "see features" : "move about"}, run 'make page', which fetches MapLibre, and the same command again.`;
    return set.vector_layers ? undefined : showFlat(set);
}

showFolder().catch((failure) => element("trouble").textContent = failure.message);

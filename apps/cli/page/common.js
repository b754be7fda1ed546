// What the page of a folder of tiles shares with the server's. Whatever comes from a recipe goes into a page as text,
// and never as markup.
/* eslint-env browser */
/* global maplibregl */

const EARTH_RADIUS = 6378137;

/** Degrees that the camera leans from straight down, in 3D. */
export const PITCH = 58;

export const element = (id) => document.getElementById(id);

export async function fetchJson(path) {
    const response = await fetch(path);
    if (!response.ok)
        throw new Error(`${path}: ${response.status}`);
    return response.json();
}

export const lengthText = (metres) => metres >= 1000 ? `${+(metres / 1000).toFixed(1)} km` : `${+metres.toFixed(1)} m`;

/** In world metres. */
export const placeOf = ({lng, lat}) => [lng * Math.PI / 180, Math.asinh(Math.tan(lat * Math.PI / 180))].map((angle) => EARTH_RADIUS * angle);

export function showName(name, facts) {
    document.title = `${name} - esker`;
    element("name").textContent = name;
    element("facts").textContent = facts;
}

function showPlace(map, place) {
    const height = map.queryTerrainElevation(place);
    element("place").textContent =
        placeOf(place).map((metres) => metres.toFixed(0)).join(", ") + (height === null ? "" : ` · ${height.toFixed(1)} m`);
}

/** The map is `window.eskerMap`, for a console or a script. The link's member `view` keeps its camera. */
export function createMap(options) {
    const map = window.eskerMap = new maplibregl.Map({
        container: "map", hash: "view", maxPitch: 85, renderWorldCopies: false, attributionControl: false, ...options,
    });
    map.addControl(new maplibregl.NavigationControl({visualizePitch: true}));
    map.addControl(new maplibregl.ScaleControl());
    map.on("mousemove", (event) => showPlace(map, event.lngLat));
}

element("unserved").remove();

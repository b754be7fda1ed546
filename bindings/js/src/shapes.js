// GeoJSON in metres, as the flat arrays that wasm/loader.c cuts into features. docs/import.md has the rules.

/** @typedef {{shape: number, paths: number[][][], properties: Record<string, unknown>}} Part */

// By esk_shape.
const POINT = 0, LINE = 1, POLYGON = 2;
const SHAPES = new Map([["Point", POINT], ["LineString", LINE], ["Polygon", POLYGON]]);
const FEWEST_VERTICES = [1, 2, 4];

/** What a file of features uses for its own columns. */
const RESERVED = ["id", "x", "y", "z", "wkt", "name"];

/** The classes of places of each shape, as in src/places/attributes.h. A word stands for its place in its list. */
const CLASSES = [
    ["rank: hamlet village town city", "kind: farming fishing mountain fortified"],
    ["class: highway country street lane", "paved: earth cobbles asphalt"],
    ["kind: house barn hut church tower wall gate keep pier shop apartments office works",
     "style: farming fishing mountain fortified old_town modern", "roof: flat gabled hipped spire battlements",
     "use: yard field pasture park square"],
].map((lines) => new Map(lines.flatMap((line) => {
    const [name, ...words] = line.split(" ");
    return words.map((word, number) => [name + word, number]);
})));

/** @param {any} value @param {string} what @returns {any[]} */
function listed(value, what) {
    if (!Array.isArray(value))
        throw new Error(`${what} must be a list`);
    return value;
}

/** @param {any} position */
function vertexOf(position) {
    const [x, y, z = 0] = listed(position, "a position");
    if (![x, y, z].every(Number.isFinite))
        throw new Error("a position must be two or three finite numbers");
    return [x, y, z];
}

/** @param {number} shape @param {any} positions */
function pathOf(shape, positions) {
    const path = listed(positions, "a line or a ring").map(vertexOf);
    if (shape === POLYGON && path.length > 0 && path[0].some((part, axis) => part !== path[path.length - 1][axis]))
        path.push(path[0]);
    if (path.length < FEWEST_VERTICES[shape])
        throw new Error(shape === LINE ? "a line needs two positions" : "a ring needs three positions");
    return path;
}

/** @param {any} item @param {Part["properties"]} properties @returns {Part[]} */
function partsOf(item, properties = {}) {
    const type = String(item?.type), shape = SHAPES.get(type.replace(/^Multi/, ""));
    if (type === "FeatureCollection")
        return listed(item.features, "'features'").flatMap((feature) => partsOf(feature));
    if (type === "Feature")
        return item.geometry ? partsOf(item.geometry, item.properties ?? {}) : [];
    if (type === "GeometryCollection")
        return listed(item.geometries, "'geometries'").flatMap((geometry) => partsOf(geometry, properties));
    if (shape === undefined)
        throw new Error(`GeoJSON has no type '${type}'`);
    const coordinates = listed(item.coordinates, "'coordinates'");
    return (type.startsWith("Multi") ? coordinates : [coordinates]).filter((each) => each?.length !== 0).map((each) => {
        const paths = shape === POLYGON ? listed(each, "a polygon") : [shape === LINE ? each : [each]];
        return { shape, properties, paths: paths.map((path) => pathOf(shape, path)) };
    });
}

/** @param {Part[]} parts @param {string} where */
function partsWhere(parts, where) {
    const [, name, value] = /^\s*(.+?)\s*=\s*(.*?)\s*$/s.exec(where) ?? [];
    if (name === undefined)
        throw new Error("'where' must be like \"kind=road\"");
    const kept = parts.filter(({ properties }) => Object.hasOwn(properties, name) && `${properties[name]}` === value);
    if (kept.length === 0)
        throw new Error(`no shape has ${name}=${value}`);
    return kept;
}

/**
 * A part's numbers, flags and classes, by the names that a recipe can write.
 * @param {Part} part
 */
function attributesOf({ shape, properties }) {
    return new Map(Object.entries(properties).flatMap(([key, value]) => {
        const name = key.toLowerCase().replace(/[^a-z0-9]/g, "_");
        const number = typeof value === "string" ? CLASSES[shape].get(`${name}:${value.toLowerCase()}`) : value;
        return ["number", "boolean"].includes(typeof number)
            ? [[RESERVED.includes(name) ? `${name}_` : name, Number(number)]]
            : [];
    }));
}

/**
 * How many earlier parts have the same vertices as each.
 * @param {Part[]} parts
 */
function countRepeats(parts) {
    const seen = new Map();
    return Uint32Array.from(parts, ({ paths }) => {
        const key = String(paths), earlier = seen.get(key) ?? 0;
        seen.set(key, earlier + 1);
        return earlier;
    });
}

/** @param {Part} part */
function ringEndsOf({ shape, paths }) {
    let end = 0;
    return shape === POLYGON ? paths.map((path) => (end += path.length)) : [];
}

/** @param {unknown} geoJson @param {string | null} where @returns {import("./engine.js").Request} */
export function flattenShapes(geoJson, where) {
    const all = partsOf(geoJson), everyVertex = all.flatMap((part) => part.paths.flat());
    if (all.length === 0)
        throw new Error("it has no shapes");
    const corner = (/** @type {(a: number, b: number) => number} */ pick) =>
        Float64Array.from([0, 1], (axis) => everyVertex.reduce((a, at) => pick(a, at[axis]), everyVertex[0][axis]));
    const parts = (where === null ? all : partsWhere(all, where)).sort((a, b) => a.shape - b.shape);
    const attributes = parts.map(attributesOf), ringEnds = parts.map(ringEndsOf);
    const attributeNames = [...new Set(attributes.flatMap((each) => [...each.keys()]))].sort();
    return {
        low: corner(Math.min),
        high: corner(Math.max),
        shapes: Uint32Array.from(parts, (part) => part.shape),
        repeats: countRepeats(parts),
        vertexCounts: Uint32Array.from(parts, (part) => part.paths.flat().length),
        vertices: Float64Array.from(parts.flatMap((part) => part.paths.flat(2))),
        ringCounts: Uint32Array.from(ringEnds, (ends) => ends.length),
        ringEnds: Uint32Array.from(ringEnds.flat()),
        attributeNames,
        attributes: Float64Array.from(attributes.flatMap((own) => attributeNames.map((key) => own.get(key) ?? NaN))),
        names: parts.map(({ properties }) => (typeof properties.name === "string" ? properties.name : "")),
    };
}

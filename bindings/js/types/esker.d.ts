// esker: a procedural world engine. x is east, y is north, z is up and sea level is 0. Lengths are in metres and angles
// in degrees. Names follow the C headers: esk_sample_grid is World.sampleGrid.

declare global {
    interface SymbolConstructor {
        readonly dispose: unique symbol;
    }
}

/** Starts a copy of the library, with its own memory. Without `source` it reads the package's own `esker.wasm`. */
export function load(source?: string | URL | BufferSource | WebAssembly.Module): Promise<Esker>;

export type Status = "argument" | "recipe" | "limit" | "memory" | "cancelled" | "read" | "write" | "not_ready";

/** What the library refuses. An argument of the wrong type is a TypeError instead. */
export class EskerError extends Error {
    constructor(status: Status, message: string, line?: number, column?: number);
    readonly status: Status;
    /** Where a recipe's mistake is, counted from 1 and in whole characters. Both are 0 for other errors. */
    readonly line: number;
    readonly column: number;
}

export interface Esker {
    readonly version: string;
    readonly presets: readonly Preset[];
    /** The vocabulary of recipes. */
    readonly ops: readonly Op[];
    /** Compiles a recipe, or a file's bytes as they were saved. A lone expression stands for `height = ...`. */
    world(text: string | Uint8Array, options?: WorldOptions): World;
    preset(name: string, options?: WorldOptions): World;
    /** A recipe's lines, in the order written. Only the grammar is checked. */
    lines(text: string): Line[];
    /** Replaces a line's value, or adds the line. Comments and layout stay. */
    setLine(text: string, name: string, value: Value): string;
}

export interface Preset {
    name: string;
    summary: string;
    text: string;
}

export interface Op {
    name: string;
    family: string;
    summary: string;
    example: string;
    parameters: {
        name: string;
        meaning: string;
        takes: string;
        isRequired: boolean;
        defaultText: string | null;
        keywords: string[];
    }[];
}

export interface Line {
    name: string;
    /** If the line is one number: that, in metres or degrees where it has a unit. */
    value: number | null;
    /** As written after the number, such as "km" or "%"; otherwise "". */
    unit: string;
}

export type Pair = readonly [number, number];
export type Vector = readonly [x: number, y: number, z: number];

/** Text as a recipe would write it, such as "900m"; or a number, or a list of them. */
export type Value = string | number | bigint | readonly number[];

/** What a world is. */
export interface WorldChoices {
    /** The recipe's path or name: messages show it, and files are found beside it. */
    name?: string;
    /** From 0 to 2⁶⁴ - 1. */
    seed?: bigint | number;
    /** New values for parameters and settings, like `--set`. */
    overrides?: Readonly<Record<string, Value>>;
    /** What the recipe's `use`, `heightmap`, `image` and `shapes` read, by path. */
    files?: Readonly<Record<string, string | Uint8Array | Raster | Picture | GeoJson>>;
}

/** And how it runs, which changes no result. */
export interface WorldOptions extends WorldChoices {
    simd?: "best" | "simd128" | "scalar";
    /** Bytes held at once, past which calls fail. */
    memoryLimit?: number;
    /** Bytes of tiles kept for later requests; 144 MiB unless given. */
    cacheLimit?: number;
}

/** For `heightmap`, in metres; or for `image`, from 0 to 1. The north row is first, and NaN is a void. */
export interface Raster {
    width: number;
    height: number;
    values: ArrayLike<number>;
    /** Metres between samples. */
    cell?: number;
}

/** Red, green, blue and alpha for each pixel, the north row first: as ImageData has them. */
export interface Picture {
    width: number;
    height: number;
    data: Uint8ClampedArray;
}

/** A collection, a feature or a geometry, in the world's metres. */
export interface GeoJson {
    type: string;
}

export interface Layer {
    name: string;
    /** A category's samples are indices of its `classes`, and a colour's are whole numbers, 0xRRGGBB. */
    kind: "constant" | "field" | "category" | "color" | "features";
    isVolume: boolean;
    /** The cell of the erosion that it reads, and so a good step for it; 0 if it reads none. */
    cell: number;
    classes: { name: string; color: number }[];
    shape: "point" | "line" | "polygon" | null;
    attributeNames: string[];
}

export interface Parameter {
    name: string;
    value: number;
    unit: "any" | "none" | "length" | "angle" | "frequency";
}

export interface Request {
    /** The smallest feature that matters; 0 for all. More is smoother and faster. */
    detail?: number;
    /** Hears the share done, from 0 to 1, and may return false to cancel. It must not call the library. */
    progress?: (done: number) => boolean | void;
    /** Fails with "not_ready" rather than compute a tile. */
    cachedOnly?: boolean;
}

/**
 * Sample (i, j, k) lies at x = (i0 + i) * step + xOffset, and likewise in y and z, and is stored at
 * [(k * ny + j) * nx + i]: the south row first. What is left out is 0, but `nz` and `step` are 1.
 */
export interface Grid extends Request {
    i0?: number;
    j0?: number;
    k0?: number;
    nx: number;
    ny: number;
    nz?: number;
    step?: number;
    xOffset?: number;
    yOffset?: number;
    zOffset?: number;
}

export type Window = Required<Omit<Grid, keyof Request>>;

/** The command line's `--size`, `--step`, `--origin` and `--layer`. */
export interface WindowRequest {
    size?: number | Pair | Vector;
    step?: number;
    origin?: Pair | Vector;
    layer?: string;
}

export interface Points extends Request {
    x: ArrayLike<number>;
    y: ArrayLike<number>;
    z?: ArrayLike<number>;
}

/** A rectangle, which holds its low edges and not its high ones. */
export interface AreaQuery extends Request {
    x: Pair;
    y: Pair;
}

export interface NearQuery extends Request {
    x: number;
    y: number;
    /** How far to look; 1000 unless given. */
    radius?: number;
    /** The most to find; 1 unless given. */
    count?: number;
}

export type Geometry =
    | { type: "Point"; coordinates: Vector }
    | { type: "LineString"; coordinates: Vector[] }
    | { type: "Polygon"; coordinates: Vector[][] };

export interface Feature {
    type: "Feature";
    /** 64 bits in hexadecimal, which BigInt() reads. */
    id: string;
    geometry: Geometry;
    /** The layer's attributes, which are numbers or null, and any `name`. */
    properties: { name?: string; [attribute: string]: number | string | null | undefined };
}

export interface FeatureCollection {
    type: "FeatureCollection";
    features: Feature[];
}

export interface MeshOptions {
    method?: "fast" | "greedy";
    /** How far a sample may be above or below the triangles; 0.5 unless given. */
    maxError?: number;
    maxTriangles?: number;
    /** Whether tiles that share a side join without a crack; true unless given. */
    matchesEdges?: boolean;
}

export interface Mesh {
    /** What `positions` are measured from, so that floats keep their precision far out. */
    origin: Vector;
    positions: Float32Array;
    normals: Float32Array;
    /** Three vertices for each triangle, anticlockwise seen from the air. */
    indices: Uint32Array;
    maxError: number;
}

export interface MapStyle {
    /** The land, with its water, roads and buildings, unless given. */
    layer?: string;
    /** The values that the ends of the colour scale stand for. */
    range?: Pair;
    /** Slopes are lit as if this many times as steep. */
    exaggeration?: number;
    hasContours?: boolean;
    contourInterval?: number;
    /** Leaves out roads and buildings. */
    isBare?: boolean;
}

/** A figure that the window does not have is NaN, and the `absence` of its group says why. */
export interface Stats {
    heights: Figures<"min" | "max" | "mean" | "deviation" | "landPct" | "notFinite"> & { histogram: number[] };
    slopes: Figures<"mean" | "max"> & { histogram: number[] };
    realism: Figures<"depressionPct" | "concavity" | "hackExponent" | "curvatureSkew" | "gridBias4"> & {
        square: { i: number; j: number; side: number };
    };
    playability: Figures<"erosionScore" | "unitScore" | "buildingScore" | "gameScore">;
}

export type Figures<Name extends string> = Record<Name, number> & { absence: string | null };

export type Group = "ground" | "trees" | "buildings" | "bridges";

export interface SceneryOptions {
    /** Metres between the ground's samples; 2 unless given. */
    groundStep?: number;
    /** All, unless given. */
    groups?: readonly Group[];
    /** How many tiles to keep for later rays; 64 unless given. */
    spareTiles?: number;
}

export interface Hit {
    /** Of the way along the ray, from 0 to 1. */
    share: number;
    point: Vector;
    normal: Vector;
    group: Group;
    /** Of the feature that was hit; null for the ground. */
    id: string | null;
}

/** It holds memory that the garbage collector cannot see, and frees late or never. */
export interface Destroyable {
    /** Frees it now. Doing so again does nothing, and any other call then throws. */
    destroy(): void;
    /** The same, for `using`. */
    [Symbol.dispose](): void;
}

export interface Scenery extends Destroyable {
    /** What the ray from `origin` to `origin + travel` first meets. */
    ray(origin: Vector, travel: Vector): Hit | null;
}

export interface WorldDescription {
    readonly name: string;
    readonly text: string;
    readonly seed: bigint;
    readonly edition: number;
    /** East-west and north-south, centred on the origin; null for an endless world. */
    readonly extent: Pair | null;
    readonly heightRange: Pair | null;
    /** Equal for worlds with the same settings, and the same layers computed the same way. */
    readonly fingerprint: string;
    readonly simd: string;
    readonly layers: readonly Layer[];
    readonly parameters: readonly Parameter[];
    /** What the user should know about the files that were read. */
    readonly notices: readonly string[];
}

/** A recipe and a seed, compiled. It never changes. All that it returns is the caller's own, and outlives it. */
export interface World extends WorldDescription, Destroyable {
    /** A world that shares this one's cache. Without `text` it keeps this one's choices; with it, only `files`. */
    derive(choices?: WorldChoices & { text?: string | Uint8Array }): World;
    /** Chooses what the request leaves open as the command line does: the whole extent, or a useful window. */
    planWindow(request?: WindowRequest): Window;

    sample(layer: string, x: number, y: number, z?: number): number;
    /** Returns `values`, if they are given to be filled. */
    sampleGrid(layer: string, grid: Grid, values?: Float32Array): Float32Array;
    samplePoints(layer: string, points: Points, values?: Float32Array): Float32Array;
    /** Several layers in one pass, computing what they share once. */
    sampleGridLayers<Name extends string>(layers: readonly Name[], grid: Grid): Record<Name, Float32Array>;
    samplePointsLayers<Name extends string>(layers: readonly Name[], points: Points): Record<Name, Float32Array>;

    /** Those whose bounding boxes meet a rectangle, whole and in order of id. */
    findFeatures(layer: string, query: AreaQuery): FeatureCollection;
    /** The nearest first. */
    findNearest(layer: string, query: NearQuery): FeatureCollection;

    meshLayer(layer: string, grid: Grid, options?: MeshOptions): Mesh;
    meshWater(grid: Grid, options?: MeshOptions): Mesh;
    /** The surface between rock, where the layer is positive, and air. */
    meshVolume(layer: string, grid: Grid, options?: { faces?: "open" | "closed" | "cut" }): Mesh;

    /** Fills in what `style` leaves open so as to suit a window. Maps drawn in the result join to the bit. */
    fitMapStyle(window: Grid, style?: MapStyle): MapStyle & { range: Pair; exaggeration: number };
    /** A shaded map. A style with no `range` is first fitted. `detail` is two steps unless given. */
    drawMap(window: Grid, style?: MapStyle): Picture;

    measure(layer: string, window: Grid): Stats;
    /** The world as something for rays to hit. It may outlive the world. */
    scenery(options?: SceneryOptions): Scenery;
}

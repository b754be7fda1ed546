// Times Perlin noise on a grid for esker-bench, by the npm package and by fastnoise-lite. It prints the best seconds of
// each. Both fill the same array, in turns, once the compiler has had time to optimise them.
//
// usage: node javascript.mjs PACKAGE NODE_MODULES WAVELENGTH OCTAVES

import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const SIDE = 1024, WARMING_ROUNDS = 3, ROUNDS = 5;

const [packageFolder, modules] = process.argv.slice(2);
const [wavelength, octaves] = process.argv.slice(4).map(Number);
const values = new Float32Array(SIDE * SIDE);

const load = (...path) => import(pathToFileURL(resolve(...path)));

async function ours() {
    const esker = await (await load(packageFolder, "src/node.js")).load();
    const world = esker.world(`perlin(wavelength: ${wavelength}, octaves: ${octaves})`);
    return () => world.sampleGrid("height", { i0: 0, j0: 0, nx: SIDE, ny: SIDE, step: 1 }, values);
}

async function peer() {
    const FastNoiseLite = (await load(modules, "fastnoise-lite/FastNoiseLite.js")).default;
    const noise = new FastNoiseLite(7);
    noise.SetNoiseType(FastNoiseLite.NoiseType.Perlin);
    noise.SetFrequency(1 / wavelength);
    noise.SetFractalType(octaves > 1 ? FastNoiseLite.FractalType.FBm : FastNoiseLite.FractalType.None);
    noise.SetFractalOctaves(octaves);
    return () => {
        for (let y = 0; y < SIDE; y++)
            for (let x = 0; x < SIDE; x++)
                values[y * SIDE + x] = noise.GetNoise(x, y);
    };
}

function time(fill) {
    values.fill(NaN);
    const clock = performance.now(), processor = process.cpuUsage();
    fill();
    const { user, system } = process.cpuUsage(processor);
    // The clock also counts other programs, and processor time the compiler's threads.
    const seconds = Math.min((user + system) / 1e6, (performance.now() - clock) / 1e3);
    if (!values.every(Number.isFinite) || !values.some((value) => Math.abs(value - values[0]) > 0.1))
        throw new Error("one side did not fill the grid with noise");
    return seconds;
}

function race(sides) {
    const rounds = Array.from({ length: WARMING_ROUNDS + ROUNDS }, () => sides.map(time)).slice(WARMING_ROUNDS);
    console.log(...sides.map((_, side) => Math.min(...rounds.map((round) => round[side]))));
}

Promise.all([ours(), peer()]).then(race);

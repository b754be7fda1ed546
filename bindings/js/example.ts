// A tour of the package: the island's heights, a river, a mesh, a map, a ray and a mistake.

import { EskerError, load } from "esker";

const esker = await load();
const world = esker.preset("island", { seed: 7n, overrides: { peak: "900m" } });
try {
    const overview = { ...world.planWindow({ size: 129 }), detail: 250 };
    const { height, water } = world.sampleGridLayers(["height", "water"], overview);
    const dry = height.filter((ground, n) => ground >= water[n]).length / height.length;
    const { max } = world.measure("height", overview).heights;
    console.log(`${Math.round(100 * dry)}% is dry, up to ${Math.round(max)} m`);

    const [river] = world.findNearest("rivers", { x: 0, y: 0, radius: 3000, detail: 250 }).features;
    if (river?.geometry.type === "LineString")
        console.log(`river ${river.id} has ${river.geometry.coordinates.length} vertices`);

    const chunk = world.meshLayer("height", { i0: 0, j0: 0, nx: 65, ny: 65, step: 2 }, { maxError: 0.25 });
    console.log(`a chunk has ${chunk.indices.length / 3} triangles`);

    const map = world.drawMap(overview); // In a page: new ImageData(map.data, map.width).
    console.log(`the map is ${map.width} by ${map.height}`);

    const scenery = world.scenery({ groups: ["ground"] });
    console.log(`a stone lands at ${scenery.ray([10, 20, 3000], [0, 0, -4000])?.point[2].toFixed(1)} m`);
    scenery.destroy();

    world.derive({ text: "height = perlim(wavelength: 1km)" });
} catch (error) {
    if (!(error instanceof EskerError))
        throw error;
    console.log(`line ${error.line}, column ${error.column}: ${error.status}`);
} finally {
    world.destroy();
}

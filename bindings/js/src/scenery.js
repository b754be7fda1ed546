// A world as something for rays to hit.

import * as check from "./checks.js";
import { Handle } from "./handle.js";

const OPTIONS = {
    groundStep: check.number,
    groups: check.listOf(check.keyword("ground", "trees", "buildings", "bridges")),
    spareTiles: check.count,
};

/**
 * @param {import("./engine.js").Engine} engine @param {Handle} world @param {import("esker").SceneryOptions} options
 * @returns {import("esker").Scenery}
 */
export function createScenery(engine, world, options) {
    const made = engine.call("make_scenery", { ...check.options(options, "options", OPTIONS), world: world.address });
    const handle = new Handle(engine, "scenery", made.handle);
    return {
        ray(origin, travel) {
            const ray = { origin: check.tuple(3)(origin, "origin"), travel: check.tuple(3)(travel, "travel") };
            return engine.call("cast_ray", { ...ray, scenery: handle.address }).hit ?? null;
        },
        ...handle.methods,
    };
}

// The library: its presets and ops, and the making of worlds.

import * as check from "./checks.js";
import { Engine } from "./engine.js";
import { EskerError } from "./error.js";
import { createWorld } from "./world.js";

/** @param {BufferSource | WebAssembly.Module} source @returns {Promise<import("esker").Esker>} */
export async function startLibrary(source) {
    const module = source instanceof WebAssembly.Module ? source : await WebAssembly.compile(source);
    const engine = await Engine.start(module);
    /** @type {Pick<import("esker").Esker, "version" | "presets">} */
    const { version, presets } = engine.call("describe_library");
    /** @type {import("esker").Op[] | undefined} */
    let ops;
    return {
        version,
        presets,
        get ops() {
            return ops ?? (ops = engine.call("describe_ops").ops);
        },
        world: (text, options = {}) => createWorld(engine, text, options),
        preset(name, options = {}) {
            check.text(name, "name"), check.record(options, "options");
            const preset = presets.find((each) => each.name === name);
            if (!preset) {
                const names = presets.map((each) => each.name).join(", ");
                throw new EskerError("argument", `there is no preset '${name}'; there are ${names}`);
            }
            return createWorld(engine, preset.text, { ...options, name: options.name ?? name });
        },
        lines: (text) => engine.call("list_lines", { text: check.text(text, "text") }).lines,
        setLine: (text, name, value) =>
            engine.call("set_line", {
                text: check.text(text, "text"),
                name: check.text(name, "name"),
                value: check.expression(value, "value"),
            }).text,
    };
}

// The package's face in Node.js, whose `fetch` reads no files.

import { readFile } from "node:fs/promises";

import { startLibrary } from "./library.js";

export { EskerError } from "./browser.js";

/** @type {typeof import("esker").load} */
export const load = async (source = new URL("../esker.wasm", import.meta.url)) =>
    startLibrary(typeof source === "string" || source instanceof URL ? await readFile(source) : source);

// The package's face wherever there is `fetch`.

import { EskerError as Refusal } from "./error.js";
import { startLibrary } from "./library.js";

/** @type {typeof import("esker").EskerError} */
export const EskerError = Refusal;

/** @param {string | URL} url */
async function download(url) {
    const response = await fetch(url);
    if (!response.ok)
        throw new Refusal("read", `cannot fetch '${url}': the server answered ${response.status}`);
    return response.arrayBuffer(); // Streaming it would need the host to know the type of a .wasm file.
}

/** @type {typeof import("esker").load} */
export const load = async (source = new URL("../esker.wasm", import.meta.url)) =>
    startLibrary(typeof source === "string" || source instanceof URL ? await download(source) : source);

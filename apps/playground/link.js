// What a link's fragment holds. It never reaches a server. docs/javascript.md has the format.

/**
 * @typedef {object} Link
 * @property {string} text The recipe.
 * @property {string} [layer]
 * @property {import("./camera.js").View} [view]
 */

const VERSION = "1";

/** Of a recipe that the page will take, in UTF-16 code units. */
export const LONGEST_RECIPE = 65536;

/** Of a packed recipe, in letters, and of an unpacked one, in bytes. */
const LONGEST_PACKING = 4 * LONGEST_RECIPE;

/** Unpacking is fed this many bytes at once, each of which can become a thousand. */
const MOUTHFUL = 1024;

const tooLong = () => new RangeError(`This link's recipe is past the limit of ${LONGEST_RECIPE} characters.`);

/** @param {string} text */
async function pack(text) {
    const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
    const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
    const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {Uint8Array} bytes */
function inMouthfuls(bytes) {
    let at = 0;
    return new ReadableStream({
        pull: (queue) => (at < bytes.length ? queue.enqueue(bytes.slice(at, (at += MOUTHFUL))) : queue.close()),
    });
}

/** @param {string} packed */
async function unpack(packed) {
    const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (each) => each.charCodeAt(0));
    const unpacked = inMouthfuls(bytes).pipeThrough(new DecompressionStream("deflate"));
    const reader = unpacked.pipeThrough(new TextDecoderStream()).getReader();
    let text = "";
    for (let more; !(more = await reader.read()).done;) {
        text += more.value;
        if (text.length > LONGEST_RECIPE) {
            await reader.cancel();
            throw tooLong();
        }
    }
    return text;
}

/** @param {URLSearchParams} fields @param {readonly import("esker").Preset[]} presets */
async function recipeOf(fields, presets) {
    const packed = fields.get("recipe");
    if (packed === null) {
        const preset = presets.find((each) => each.name === fields.get("preset"));
        if (!preset)
            throw new Error("This link has no recipe, and names no preset that is here.");
        return preset.text;
    }
    try {
        return await unpack(packed);
    } catch (error) {
        throw error instanceof RangeError ? error : new Error("This link is damaged: perhaps its end was cut off.");
    }
}

/** @param {string} fragment @param {readonly import("esker").Preset[]} presets @returns {Promise<Link>} */
export async function readLink(fragment, presets) {
    if (fragment.length > LONGEST_PACKING)
        throw tooLong();
    const fields = new URLSearchParams(fragment);
    if (fields.get("v") !== VERSION)
        throw new Error(`This link is not of version ${VERSION}, the only one that this playground reads.`);
    const [x, y, span] = (fields.get("view") ?? "").split("_").map(Number);
    return {
        text: await recipeOf(fields, presets),
        layer: fields.get("layer") ?? undefined,
        view: [x, y, span].every(Number.isFinite) && span > 0 ? { x, y, span } : undefined,
    };
}

/** @param {Link} link @param {readonly import("esker").Preset[]} presets */
export async function writeLink({ text, layer, view }, presets) {
    const fields = new URLSearchParams({ v: VERSION });
    if (layer)
        fields.set("layer", layer);
    if (view) {
        const decimals = Math.min(Math.max(4 - Math.floor(Math.log10(view.span)), 0), 20);
        fields.set("view", [view.x, view.y, view.span].map((metres) => Number(metres.toFixed(decimals))).join("_"));
    }
    const preset = presets.find((each) => each.text === text);
    fields.set(preset ? "preset" : "recipe", preset ? preset.name : await pack(text));
    return fields.toString();
}

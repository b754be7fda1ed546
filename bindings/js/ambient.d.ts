// What the type checker would otherwise need another package or a build to learn.

declare module "node:fs/promises" {
    export function readFile(path: string | URL): Promise<Uint8Array>;
}

// The build puts the package beside the playground.
declare module "*/esker/src/browser.js" {
    export * from "esker";
}

declare const CompressionStream: new (format: "deflate") => TransformStream<BufferSource, Uint8Array>;
declare const DecompressionStream: typeof CompressionStream;

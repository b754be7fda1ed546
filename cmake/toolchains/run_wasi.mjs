// Runs a WebAssembly program that has arguments and standard streams, and no files.
//
// usage: node run_wasi.mjs PROGRAM.wasm [ARGUMENT...]

import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";

const args = process.argv.slice(2);
const wasi = new WASI({ version: "preview1", args, returnOnExit: true });
// Called straight from WebAssembly, the functions of Node.js 20 crash it once the program has grown large.
const system = Object.fromEntries(
    Object.entries(wasi.wasiImport).map(([name, call]) => [name, (...values) => call(...values)]));
const program = new WebAssembly.Module(readFileSync(args[0]));
process.exitCode = wasi.start(new WebAssembly.Instance(program, { wasi_snapshot_preview1: system }));

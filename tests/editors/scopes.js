// Prints the innermost scope of each character of a line, by the grammar that an extension of VS Code names.
//
// usage: node scopes.js EXTENSION_FOLDER LINE
const fs = require("fs");
const path = require("path");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

async function main(folder, line) {
    const read = name => JSON.parse(fs.readFileSync(path.join(folder, name), "utf8"));
    const [listed] = read("package.json").contributes.grammars;
    await oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
    const registry = new textmate.Registry({onigLib: Promise.resolve(oniguruma), loadGrammar: () => read(listed.path)});
    const {tokens} = (await registry.loadGrammar(listed.scopeName)).tokenizeLine(line, textmate.INITIAL);
    const scopes = tokens.flatMap(token => Array(token.endIndex - token.startIndex).fill(token.scopes.at(-1)));
    console.log(JSON.stringify(scopes.slice(0, line.length)));
}

main(...process.argv.slice(2));

// The plugin's own files, which are those in its folder data/.
/// <reference path="./sandbox.d.ts" />

/** Reads a file by its path from the plugin's folder, as in "data/weights.bin". @param {string} path @returns {Uint8Array} */
export function readBytes(path) {
  if (!globalThis.harnessSandbox) return nodeFiles().readFileSync(path);
  const bytes = harnessSandbox.file(path);
  if (!bytes) throw new Error(`there is no file ${path}; a plugin carries only those in its folder data/`);
  return new Uint8Array(bytes);
}

/** Reads a file of UTF-8, as {@link readBytes} does. @param {string} path @returns {string} */
export function readText(path) {
  const text = globalThis.harnessSandbox ? harnessSandbox.decode(readBytes(path).buffer) : nodeFiles().readFileSync(path, "utf8");
  return text.replace(/^\ufeff/, "");
}

/** Unit tests run under Node.js. */
const nodeFiles = () => /** @type {any} */ (globalThis).process.getBuiltinModule("node:fs");

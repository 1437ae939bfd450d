// Compiles the *.test.ts files of the current folder with its asconfig.json, and
// runs each exported function named test… in an instance of its own.

import { existsSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const ERRNO_BADF = 8;

/**
 * Finds the compiler from the plugin's folder, which need not hold the kit.
 * @returns {Promise<typeof import("assemblyscript/asc")>}
 */
async function loadCompiler() {
  const folders = createRequire(resolve("asconfig.json")).resolve.paths("assemblyscript") ?? [];
  const path = folders.map((folder) => resolve(folder, "assemblyscript/dist/asc.js")).find(existsSync);
  if (!path) fail("the package assemblyscript is missing; run: npm install");
  return import(pathToFileURL(path).href);
}

/**
 * @param {string[]} files
 * @returns {Promise<WebAssembly.Module>}
 */
async function compile(files) {
  const asc = await loadCompiler();
  let code = new Uint8Array();
  const { error } = await asc.main([...files, "--outFile", "tests.wasm", "--optimizeLevel", "0", "--shrinkLevel", "0"], {
    stderr: process.stderr,
    writeFile: (name, contents) => {
      if (name.endsWith(".wasm")) code = contents;
    },
  });
  if (error) fail(`the tests do not compile: ${error.message}`);
  return WebAssembly.compile(code);
}

/**
 * @param {WebAssembly.Module} module
 * @param {string} name
 * @returns {boolean} whether the test passed
 */
function run(module, name) {
  /** @type {Buffer[]} */
  const logged = [];
  /** @type {(fd: number, vector: number, count: number, moved: number) => number} */
  const fd_write = (_fd, vector, _count, moved) => {
    const memory = Buffer.from(exports.memory.buffer);
    const [start, size] = [memory.readUInt32LE(vector), memory.readUInt32LE(vector + 4)];
    logged.push(Buffer.from(memory.subarray(start, start + size)));
    memory.writeUInt32LE(size, moved);
    return 0;
  };
  const { exports } = new WebAssembly.Instance(module, { wasi_snapshot_preview1: { fd_write, fd_read: () => ERRNO_BADF } });
  try {
    exports._initialize();
    exports[name]();
    console.log(`ok   ${name}`);
    return true;
  } catch (error) {
    console.log(`FAIL ${name}\n${Buffer.concat(logged).toString().trimEnd() || error}`);
    return false;
  }
}

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(message);
  process.exit(1);
}

const files = readdirSync(".").filter((name) => name.endsWith(".test.ts"));
if (files.length === 0) fail("this folder has no *.test.ts file");
const module = await compile(files);
const tests = WebAssembly.Module.exports(module).filter(({ name }) => name.startsWith("test"));
if (tests.length === 0) fail("no *.test.ts file exports a function named test…");
const failures = tests.filter(({ name }) => !run(module, name));
if (failures.length > 0) fail(`${failures.length} of ${tests.length} tests failed`);

// What runs in the sandbox: it imports plugin.js, and answers the host's calls.
/// <reference path="./sandbox.d.ts" />

import { CONTRACT } from "./contract.js";
import { Reader, Refusal, readPage } from "./packed.js";
import { registered, titleOf } from "./strategy.js";
import { fromJSON, toJSON } from "./wire.js";

const STDOUT = 1;
const STDERR = 2;
const ENTRY = "../plugin.js";

/** @param {unknown[]} values */
function log(...values) {
  const show = (/** @type {unknown} */ value) =>
    typeof value === "object" && !(value instanceof Error) ? JSON.stringify(value, (_, part) => (part instanceof Set ? [...part] : part)) : String(value);
  harnessSandbox.output(STDERR, values.map(show).join(" ").toWellFormed() + "\n");
}
Object.assign(globalThis, { console: { log, debug: log, info: log, warn: log, error: log } });

harnessSandbox.missing = (name) => {
  if (name.endsWith(".node")) throw new Error(`${name} is a native extension, which cannot run in the sandbox`);
  if (/\.m?js$/.test(name)) throw new Error(`there is no module ${name} in the plugin's folder`);
  throw new Error(`cannot import ${name}; the sandbox has no packages and no Node.js, so copy an ES module into the plugin's folder, and import it as ./NAME.js`);
};

harnessSandbox.serve = async (role) => {
  let text;
  try {
    if (!registered.length) await import(ENTRY);
    if (!registered.length) throw new Error('plugin.js has no strategy; register one, as in distill({ name: "mine" }, (request) => ...)');
    const manifest = { contract: CONTRACT, encoding: "packed", strategies: registered.map(({ about }) => about) };
    text = JSON.stringify(role ? await answer(role) : toJSON("Manifest", manifest));
  } catch (error) {
    if (!(error instanceof Refusal)) return report(error);
    text = JSON.stringify({ error: error.message });
  }
  harnessSandbox.output(STDOUT, text.replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029"));
  return 0;
};

/** Tells the host of an exception, in the author's own lines. @param {any} error */
function report(error) {
  const own = `${error?.stack ?? ""}`.split("\n").filter((line) => line.startsWith("    at ") && !/[ (](kit\/|native\)|<input>)/.test(line));
  log(["panic: uncaught " + `${error}`.replaceAll("\n", " "), ...own.slice(0, 12)].join("\n"));
  return 1;
}

/** @param {string} role */
async function answer(role) {
  const frame = new Reader(read(new DataView(read(4)).getUint32(0, true)));
  const request = fromJSON(titleOf(role) + "Request", parse(frame.text()));
  request.page = readPage(frame.sized());
  request.before = readPage(frame.sized());
  const strategy = registered.find(({ about }) => about.role === role && about.name === request.strategy);
  if (!strategy) throw new Refusal(`no ${role} strategy is named ${JSON.stringify(request.strategy)}`);
  const reply = await strategy.decide(request, settingsOf(strategy.about.settings, request.settings));
  if (reply == null) throw new TypeError(`the strategy returned ${reply}; return a ${titleOf(role)}Reply`);
  return toJSON(titleOf(role) + "Reply", reply);
}

/** @param {number} size */
function read(size) {
  const buffer = new ArrayBuffer(size);
  if (!harnessSandbox.input(buffer)) throw new Refusal("the request is cut short");
  return buffer;
}

/** @param {string} text */
function parse(text) {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Refusal(`request: ${error}`);
  }
}

/** A default of null allows any type. @param {Record<string, unknown>} defaults @param {Record<string, unknown>} [given] */
function settingsOf(defaults, given = {}) {
  const kindOf = (/** @type {unknown} */ value) => (Array.isArray(value) ? "list" : typeof value);
  for (const [key, standard] of Object.entries(defaults)) {
    if (standard !== null && key in given && kindOf(given[key]) !== kindOf(standard)) {
      throw new Refusal(`the setting ${key} must be a ${kindOf(standard)}, such as ${JSON.stringify(standard)}`);
    }
  }
  return { ...defaults, ...given };
}

// The functions that make a strategy.

import { fromJSON, toJSON } from "./wire.js";

/** @import * as types from "./types.js" */

/**
 * A strategy's name and options. `settings` holds each setting with its default.
 * @template Settings
 * @typedef {Partial<Omit<types.Strategy, "role" | "settings">> & {name: string, settings?: Settings}} About
 */

/**
 * Registers a function. For tests it returns a form of it that takes a request with fields left out, and has the default settings.
 * @template Request, Reply
 * @typedef {<Settings extends object, Result extends types.Draft<Reply> | Promise<types.Draft<Reply>>>(
 *   about: About<Settings>, decide: (request: Request, settings: Settings) => Result
 * ) => (request: types.Draft<Request>, settings?: Partial<Settings>) => Result} Role
 */

/** @type {{about: About<any> & {role: types.Role}, decide: (request: any, settings: any) => any}[]} */
export const registered = [];

/** Returns the name of a role's types, less "Request" or "Reply". @param {string} role */
export const titleOf = (role) => role[0].toUpperCase() + role.slice(1);

/** @param {types.Role} role @returns {Role<any, any>} */
const roleOf = (role) => (about, decide) => {
  if (typeof decide !== "function") throw new TypeError(`give a name and a function, as in ${role}({ name: "mine" }, (request) => ...)`);
  const kind = titleOf(role) + "Request";
  registered.push({ about: { settings: {}, ...about, role }, decide });
  return (request, settings) => decide(fromJSON(kind, toJSON(kind, request)), /** @type {any} */ ({ ...about.settings, ...settings }));
};

/** @type {Role<types.SettleRequest, types.SettleReply>} */
export const settle = roleOf("settle");
/** @type {Role<types.InjectRequest, types.InjectReply>} */
export const inject = roleOf("inject");
/** @type {Role<types.DistillRequest, types.DistillReply>} */
export const distill = roleOf("distill");
/** @type {Role<types.PlanRequest, types.PlanReply>} */
export const plan = roleOf("plan");
/** @type {Role<types.VerifyRequest, types.VerifyReply>} */
export const verify = roleOf("verify");
/** @type {Role<types.JudgeRequest, types.JudgeReply>} */
export const judge = roleOf("judge");

/**
 * Returns a reply's `ask` for one plain question, whose answer comes in `completion`. The strategy must set `model`.
 * @param {string} system @param {string} text @returns {types.Draft<types.Ask>}
 */
export const askModel = (system, text) => ({ model: { system, messages: [{ from: "user", text }] } });

// The kit for writing a harness plugin in JavaScript. A strategy is one function, in plugin.js:
//
//     import { distill, quote } from "./kit/index.js";
//
//     export const title = distill({ name: "title", settings: { prefix: "# " } }, (request, { prefix }) => {
//       return { text: prefix + quote(request.page.title) };
//     });
//
// types.d.ts has each role's request and reply. console.log writes to the plugin's log. To test a strategy, call it.

export { readBytes, readText } from "./files.js";
export { Node, Page } from "./page.js";
export { askModel, distill, inject, judge, plan, settle, verify } from "./strategy.js";
export { byteOffset, fold, quote, tokens } from "./text.js";
export { fromJSON, toJSON } from "./wire.js";

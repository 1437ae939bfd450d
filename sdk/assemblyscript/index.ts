// The kit for writing a harness plugin in AssemblyScript. A strategy is one function:
//
//     import { DistillReply, DistillRequest, Setting, quote, register } from "./kit";
//     export * from "./kit/exports";
//
//     const prefix = new Setting<string>("prefix", "# ");
//
//     function title(request: DistillRequest): DistillReply {
//       return { text: prefix.value + quote(request.page!.title) };
//     }
//
//     register.distill({ name: "title" }, [prefix], title);
//
// types.ts has each role's request and reply. To fail, reply with `{ error: "why" }`.

export * from "./types";
export { askModel, askPage } from "./ask";
export { TextBuilder } from "./builder";
export { Condition } from "./condition";
export { fold, indexOfWhole } from "./fold";
export { Json, JsonKind, stringify } from "./json";
export { byteOffset } from "./offsets";
export { Box, Node, Page } from "./page";
export { quote } from "./quote";
export { Ref, formatRef, parseRef } from "./ref";
export { register } from "./register";
export { log } from "./runtime";
export { Setting } from "./settings";
export { States, stateNames } from "./states";
export { tokens } from "./tokens";
export { readFile } from "./wasi";

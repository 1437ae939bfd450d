// The functions that the host calls. A plugin's entry file passes them on:
//
//     export * from "./kit/exports";

import { log } from "./runtime";
import { manifest, serve } from "./serve";
import { Role } from "./types";
import { STDOUT, readFull, writeText } from "./wasi";

export function harness_manifest(): i32 {
  return respond(manifest());
}

export function harness_settle(): i32 {
  return call(Role.Settle);
}

export function harness_inject(): i32 {
  return call(Role.Inject);
}

export function harness_distill(): i32 {
  return call(Role.Distill);
}

export function harness_plan(): i32 {
  return call(Role.Plan);
}

export function harness_verify(): i32 {
  return call(Role.Verify);
}

export function harness_judge(): i32 {
  return call(Role.Judge);
}

const SUCCESS = 0;
const FAILURE = 1;

function call(role: Role): i32 {
  const frame = readFrame();
  if (frame) return respond(serve(role, frame));
  log("the request is cut short");
  return FAILURE;
}

/** Reads a frame, which the host precedes with its length. */
function readFrame(): ArrayBuffer | null {
  const size = memory.data(4, 4);
  if (!readFull(size, 4)) return null;
  const frame = new ArrayBuffer(load<i32>(size));
  return readFull(changetype<usize>(frame), frame.byteLength) ? frame : null;
}

function respond(reply: string): i32 {
  return writeText(STDOUT, reply) ? SUCCESS : FAILURE;
}

// What AssemblyScript would import from JavaScript. The "use" list of
// asconfig.json puts these in its place.

import { STDERR, writeFull, writeText } from "./wasi";

/** Writes a line to the plugin's log, which `harness plugin call` shows, as a run does at the level debug. */
export function log(message: string): void {
  writeText(STDERR, message + "\n");
}

// @ts-ignore: decorator
@global
export namespace harnessConsole {
  export function log(message: string = ""): void {
    writeText(STDERR, message + "\n");
  }
  export function warn(message: string = ""): void {
    log(message);
  }
  export function error(message: string = ""): void {
    log(message);
  }
}

// @ts-ignore: decorator
@global
export function harnessTrace(message: string, count: i32 = 0, a: f64 = 0, b: f64 = 0, c: f64 = 0, d: f64 = 0, e: f64 = 0): void {
  log(count > 0 ? message + " " + [a, b, c, d, e].slice(0, count).join(", ") : message);
}

/** A plugin is deterministic, so Math.random always starts alike. */
// @ts-ignore: decorator
@global
export function harnessSeed(): f64 {
  return 1;
}

// The heap or the stack may be what failed, so a panic uses neither.
const MAX_PIECE = 1000; // UTF-16 units of the message, and of the file's name
const report = memory.data(2 * 3 * MAX_PIECE + 64);

// @ts-ignore: decorator
@global
export function harnessAbort(message: string | null = null, file: string | null = null, line: u32 = 0, column: u32 = 0): void {
  let end = putText(report, changetype<usize>("panic: "));
  if (__stack_pointer < __data_end) {
    // The message that the compiler passes for this cannot be read.
    end = putText(end, changetype<usize>("stack overflow; recurse less, or raise stackSize in asconfig.json"));
  } else {
    end = putText(end, changetype<usize>(message) || changetype<usize>("assertion failed"));
    if (changetype<usize>(file)) end = putPlace(end, changetype<usize>(file), line);
  }
  for (let at = report; at < end; at++) {
    if (load<u8>(at) == 0x0a) store<u8>(at, 0x20); // the host shows one line
  }
  end = putText(end, changetype<usize>("\n"));
  writeFull(STDERR, report, end - report);
  unreachable();
}

function putPlace(at: usize, file: usize, line: u32): usize {
  at = putText(putText(at, changetype<usize>(" (")), file);
  at = putNumber(putText(at, changetype<usize>(":")), line);
  return putText(at, changetype<usize>(")"));
}

function putText(at: usize, text: usize): usize {
  const length = min<i32>(load<i32>(text - 4) >> 1, MAX_PIECE); // an object's size precedes it
  return at + String.UTF8.encodeUnsafe(text, length, at, false, String.UTF8.ErrorMode.REPLACE);
}

function putNumber(at: usize, n: u32): usize {
  if (n >= 10) at = putNumber(at, n / 10);
  store<u8>(at, 0x30 + (n % 10));
  return at + 1;
}

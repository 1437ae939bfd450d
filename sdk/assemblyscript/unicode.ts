// Code points, classed as the host classes them.

import { DIGIT, FORMAT, LETTER, LOWER, SPACE, TO_LOWER, UPPER } from "./types";

const RUN = 4; // numbers in a run of a table: first, last, stride, value

export function isDigit(c: i32): bool {
  return lookUp(DIGIT, c) != 0;
}

export function isLetter(c: i32): bool {
  return lookUp(LETTER, c) != 0;
}

export function isLower(c: i32): bool {
  return lookUp(LOWER, c) != 0;
}

export function isUpper(c: i32): bool {
  return lookUp(UPPER, c) != 0;
}

export function isSpace(c: i32): bool {
  return c == 0x20 || ((c < 0x20 || c >= 0x80) && lookUp(SPACE, c) != 0);
}

/** Reports whether the character is an invisible one, such as a soft hyphen. */
export function isFormat(c: i32): bool {
  return c >= 0x80 && lookUp(FORMAT, c) != 0;
}

export function toLower(c: i32): i32 {
  if (c < 0x80) return 0x41 <= c && c <= 0x5a ? c + 0x20 : c;
  return c + lookUp(TO_LOWER, c);
}

/** Returns how many indexes of a string the code point takes. */
export function width(c: i32): i32 {
  return c > 0xffff ? 2 : 1;
}

/** Returns the code point that ends at the index, or -1. */
export function codePointBefore(text: string, index: i32): i32 {
  const pair = text.codePointAt(index - 2);
  return pair > 0xffff ? pair : text.charCodeAt(index - 1);
}

/** Trims as the host does, whose white space is not quite that of `String.trim`. */
export function trimSpace(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && isSpace(text.charCodeAt(start))) start++;
  while (start < end && isSpace(text.charCodeAt(end - 1))) end--;
  return text.substring(start, end);
}

function lookUp(table: StaticArray<i32>, c: i32): i32 {
  for (let low = 0, high = table.length / RUN; low < high; ) {
    const middle = (low + high) >> 1;
    const run = middle * RUN;
    if (c < table[run]) high = middle;
    else if (c > table[run + 1]) low = middle + 1;
    else return (c - table[run]) % table[run + 2] == 0 ? table[run + 3] : 0;
  }
  return 0;
}

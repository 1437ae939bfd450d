// Comparing text the way a person does.

import { TextBuilder } from "./builder";
import { codePointBefore, isDigit, isFormat, isLetter, isLower, isSpace, isUpper, toLower, width } from "./unicode";

/** Returns the text in lower case, with single spaces, straight quotes and no invisible characters. */
export function fold(text: string): string {
  const out = new TextBuilder();
  let space = false;
  for (let i = 0, length = text.length; i < length; ) {
    const c = text.codePointAt(i);
    i += width(c);
    if (isSpace(c)) {
      space = out.length > 0;
    } else if (!isFormat(c)) {
      if (space) out.addCodePoint(0x20);
      out.addCodePoint(straighten(toLower(c)));
      space = false;
    }
  }
  return out.toString();
}

function straighten(c: i32): i32 {
  if (c == 0x2018 || c == 0x2019) return 0x27;
  if (c == 0x201c || c == 0x201d) return 0x22;
  return c;
}

/** Like `indexOf`, but skips a match that cuts a word or number at either end. */
export function indexOfWhole(text: string, want: string, from: i32 = 0): i32 {
  const first = want.charCodeAt(0);
  for (let at = max(from, 0), last = text.length - want.length; at <= last; at++) {
    // `String.indexOf` makes a call at each place, which is several times slower.
    if (first >= 0 && load<u16>(changetype<usize>(text) + 2 * at) != first) continue;
    if (text.startsWith(want, at) && !splitsWord(text, at) && !splitsWord(text, at + want.length)) return at;
  }
  return -1;
}

// It goes by letters that have a case: many other scripts do not part their words.
function splitsWord(text: string, at: i32): bool {
  const before = codePointBefore(text, at);
  const after = text.codePointAt(at);
  return (isDigit(before) && isDigit(after)) || (isLower(before) && isLower(after));
}

export const NODE_BREAK = "\0";

/** Puts a space between two letters where a node or a capital begins. */
export function partWords(text: string): string {
  const out = new TextBuilder();
  let last = 0;
  let newNode = false;
  for (let i = 0, length = text.length; i < length; ) {
    const c = text.codePointAt(i);
    i += width(c);
    if (c == NODE_BREAK.charCodeAt(0)) {
      newNode = true;
      continue;
    }
    if ((newNode && isLetter(last) && isLetter(c)) || (isLower(last) && isUpper(c))) out.add(" ");
    out.addCodePoint(c);
    last = c;
    newNode = false;
  }
  return out.toString();
}

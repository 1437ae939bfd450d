import { width } from "./unicode";

/** The kind of the last character. */
enum Last {
  LineStart,
  Space,
  Letter,
  Digit,
  Mark,
  Wide,
}

const RARE_LETTERS = (1 << 9) | (1 << 10) | (1 << 16) | (1 << 23) | (1 << 25); // j k q x z

/**
 * Counts text against a budget as the host does, by the weights that
 * sdk/tokens.go gives. The count of a text is the sum of the counts of its lines.
 */
export function tokens(text: string): i32 {
  let total = 0;
  let weight = 0;
  let digits = 0;
  let last = Last.LineStart;
  for (let i = 0, length = text.length; i < length; ) {
    const c = text.codePointAt(i);
    const letter = (c | 0x20) - 0x61;
    i += width(c);
    if (0 <= letter && letter < 26) {
      const startsToken = ((RARE_LETTERS >> letter) & 1) != 0 || last == Last.Digit || (last == Last.Letter && c < 0x61);
      weight += startsToken ? 8 : 2;
      last = Last.Letter;
    } else if (c == 0x20) {
      if (last == Last.Space) weight += 4;
      last = Last.Space;
    } else if (0x30 <= c && c <= 0x39) {
      if (last == Last.Space) weight += 8;
      if (last != Last.Digit) digits = 0;
      if (digits++ % 3 == 0) weight += 8;
      last = Last.Digit;
    } else if (c == 0x0a) {
      if (last != Last.LineStart) total += 1 + weight / 8;
      weight = 0;
      last = Last.LineStart;
    } else if (c < 0x80) {
      weight += last == Last.Mark ? 4 : 8;
      last = Last.Mark;
    } else {
      weight += wideWeight(c);
      last = Last.Wide;
    }
  }
  return last == Last.LineStart ? total : total + 1 + weight / 8;
}

function wideWeight(c: i32): i32 {
  if (c > 0xffff) return 24;
  if (0x380 <= c && c <= 0xe7f) return 4;
  if (0x3000 <= c && c <= 0xd7ff) return 10;
  return 16;
}

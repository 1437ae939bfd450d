// Quoting, comparing and counting text, as the host does.

const DECEIVING = /["\\\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;
const ESCAPED = '"\\\x07\b\f\n\r\t\v';
const ESCAPES = '"\\abfnrtv';

/** @param {string} c */
function escape(c) {
  const code = c.codePointAt(0) ?? 0;
  const hex = (/** @type {number} */ width) => code.toString(16).padStart(width, "0");
  return "\\" + (ESCAPES[ESCAPED.indexOf(c)] ?? (code < 0x80 ? "x" + hex(2) : code <= 0xffff ? "u" + hex(4) : "U" + hex(8)));
}

/** Puts text in double quotes, on one line, so that it cannot pose as anything but text. @param {string} text */
export const quote = (text) => `"${text.replace(DECEIVING, escape)}"`;

/**
 * Makes text comparable as a person compares it: lower case, single spaces, straight quotes and no invisible characters.
 * @param {string} text
 */
export function fold(text) {
  if (/[^ -~]/.test(text)) {
    text = text.replace(/\p{Cf}/gu, "").replace(/\p{White_Space}/gu, " ").replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
    text = text.replaceAll("İ", "i").replaceAll("Σ", "σ"); // the host lowers one character at a time
  }
  return text.toLowerCase().split(" ").filter(Boolean).join(" ");
}

/** Turns an index into a text into the offset in UTF-8 that a finding needs. @param {string} text @param {number} index */
export function byteOffset(text, index) {
  let bytes = 0;
  for (const c of text.slice(0, index)) bytes += c.length === 2 ? 4 : c < "\x80" ? 1 : c < "\u0800" ? 2 : 3;
  return bytes;
}

const [START, SPACE, LETTER, DIGIT, MARK, WIDE] = [0, 1, 2, 3, 4, 5];
const RARE_LETTERS = [..."jkqxz"].reduce((bits, c) => bits | (1 << (c.charCodeAt(0) - 97)), 0);

/** Each half of a surrogate pair weighs half of its character. @param {number} c */
const wideWeight = (c) => (c >= 0xd800 && c <= 0xdfff ? 12 : c >= 0x3000 && c < 0xd800 ? 10 : c >= 0x380 && c <= 0xe7f ? 4 : 16);

/**
 * Counts text against a budget, by the rule of Tokens in the Go package sdk. The count of a text is the sum of the counts of its lines.
 * @param {string} text
 */
export function tokens(text) {
  let total = 0, weight = 0, digits = 0, last = START;
  for (let i = 0; i <= text.length; i++) {
    const c = i < text.length ? text.charCodeAt(i) : 10;
    const letter = (c | 32) - 97;
    if (letter >= 0 && letter < 26) {
      weight += (RARE_LETTERS >> letter) & 1 || last === DIGIT || (last === LETTER && c < 97) ? 8 : 2;
      last = LETTER;
    } else if (c === 32) {
      if (last === SPACE) weight += 4;
      last = SPACE;
    } else if (c >= 48 && c <= 57) {
      if (last === SPACE) weight += 8;
      if (last !== DIGIT || digits === 3) digits = 0;
      if (digits === 0) weight += 8;
      digits++;
      last = DIGIT;
    } else if (c === 10) {
      if (last !== START) total += 1 + Math.floor(weight / 8);
      weight = 0;
      last = START;
    } else {
      weight += c >= 0x80 ? wideWeight(c) : last === MARK ? 4 : 8;
      last = c >= 0x80 ? WIDE : MARK;
    }
  }
  return total;
}

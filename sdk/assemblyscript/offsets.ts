// Where the last conversion ended, so that a scan through one text is linear.
let lastText = "";
let lastIndex = 0;
let lastOffset = 0;

/** Converts an index into a string to the offset in UTF-8 bytes that a finding needs. */
export function byteOffset(text: string, index: i32): i32 {
  assert(0 <= index && index <= text.length, "the index is outside the text");
  if (changetype<usize>(text) != changetype<usize>(lastText) || index < lastIndex - index) {
    lastText = text;
    lastIndex = lastOffset = 0;
  }
  while (lastIndex < index) lastOffset += bytesAt(text, lastIndex++);
  while (lastIndex > index) lastOffset -= bytesAt(text, --lastIndex);
  return lastOffset;
}

// A pair's four bytes go to its first half, so that no offset falls inside a character.
function bytesAt(text: string, index: i32): i32 {
  const c = text.codePointAt(index);
  if (c < 0x80) return 1;
  if (c < 0x800) return 2;
  if (c > 0xffff) return 4;
  return text.codePointAt(index - 1) > 0xffff ? 0 : 3;
}

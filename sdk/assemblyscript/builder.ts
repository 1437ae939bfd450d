/** Builds a string in linear time, where `+=` in a loop would take quadratic. */
export class TextBuilder {
  private units: ArrayBuffer = new ArrayBuffer(64);
  private used: i32 = 0;

  get length(): i32 {
    return this.used;
  }

  add(text: string): TextBuilder {
    return this.addSlice(text, 0, text.length);
  }

  addSlice(text: string, start: i32, end: i32): TextBuilder {
    assert(0 <= start && start <= end && end <= text.length, "the slice is outside the text");
    memory.copy(this.extend(end - start), changetype<usize>(text) + 2 * start, 2 * (end - start));
    return this;
  }

  addCodePoint(c: i32): TextBuilder {
    if (c > 0xffff) return this.add(String.fromCodePoint(c));
    store<u16>(this.extend(1), c);
    return this;
  }

  toString(): string {
    return String.UTF16.decodeUnsafe(changetype<usize>(this.units), 2 * this.used);
  }

  /** Makes room for more units, and returns their address. */
  private extend(count: i32): usize {
    const size = 2 * this.used;
    if (size + 2 * count > this.units.byteLength) {
      const larger = new ArrayBuffer(2 * (size + count));
      memory.copy(changetype<usize>(larger), changetype<usize>(this.units), size);
      this.units = larger;
    }
    this.used += count;
    return changetype<usize>(this.units) + size;
  }
}

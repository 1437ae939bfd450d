// The module's only imports: reading standard input, and writing the other two.

// @ts-ignore: decorator
@external("wasi_snapshot_preview1", "fd_read")
declare function fd_read(fd: i32, vectors: usize, count: i32, moved: usize): i32;

// @ts-ignore: decorator
@external("wasi_snapshot_preview1", "fd_write")
declare function fd_write(fd: i32, vectors: usize, count: i32, moved: usize): i32;

const STDIN = 0;
export const STDOUT = 1;
export const STDERR = 2;

const vector = memory.data(8, 4);
const moved = memory.data(4, 4);

/** Fills the memory from standard input, and reports whether there was enough. */
export function readFull(at: usize, size: usize): bool {
  for (const end = at + size; at < end; at += load<u32>(moved)) {
    aim(at, end - at);
    if (fd_read(STDIN, vector, 1, moved) != 0 || load<u32>(moved) == 0) return false;
  }
  return true;
}

/** Writes the memory, and reports whether all of it was taken. */
export function writeFull(fd: i32, at: usize, size: usize): bool {
  for (const end = at + size; at < end; at += load<u32>(moved)) {
    aim(at, end - at);
    if (fd_write(fd, vector, 1, moved) != 0 || load<u32>(moved) == 0) return false;
  }
  return true;
}

/** Writes text as UTF-8. Half of a surrogate pair becomes U+FFFD. */
export function writeText(fd: i32, text: string): bool {
  const bytes = String.UTF8.encode(text, false, String.UTF8.ErrorMode.REPLACE);
  return writeFull(fd, changetype<usize>(bytes), bytes.byteLength);
}

function aim(at: usize, size: usize): void {
  store<usize>(vector, at);
  store<usize>(vector, size, 4);
}

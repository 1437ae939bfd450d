// The module's only imports: reading standard input and its own files, and writing the other two streams.

// @ts-ignore: decorator
@external("wasi_snapshot_preview1", "fd_read")
declare function fd_read(fd: i32, vectors: usize, count: i32, moved: usize): i32;

// @ts-ignore: decorator
@external("wasi_snapshot_preview1", "fd_write")
declare function fd_write(fd: i32, vectors: usize, count: i32, moved: usize): i32;

// @ts-ignore: decorator
@external("wasi_snapshot_preview1", "path_open")
declare function path_open(folder: i32, lookup: i32, path: usize, size: i32, open: i32, rights: u64, inherited: u64, flags: i32, fd: usize): i32;

// @ts-ignore: decorator
@external("wasi_snapshot_preview1", "fd_filestat_get")
declare function fd_filestat_get(fd: i32, status: usize): i32;

// @ts-ignore: decorator
@external("wasi_snapshot_preview1", "fd_close")
declare function fd_close(fd: i32): i32;

const STDIN = 0;
export const STDOUT = 1;
export const STDERR = 2;

const vector = memory.data(8, 4);
const moved = memory.data(4, 4);

/**
 * Reads one of the plugin's own files, by its path from the plugin's folder, as in "data/weights.bin".
 * It returns null if there is none. `harness plugin build` puts the folder data/ into the module.
 */
export function readFile(path: string): ArrayBuffer | null {
  const ROOT = 3, READ = 2, SIZE_AT = 32;
  const name = String.UTF8.encode(path), status = memory.data(64, 8);
  if (path_open(ROOT, 0, changetype<usize>(name), name.byteLength, 0, READ, 0, 0, moved) != 0) return null;
  const fd = load<i32>(moved);
  const content = new ArrayBuffer(fd_filestat_get(fd, status) == 0 ? load<i32>(status, SIZE_AT) : 0);
  const whole = readFull(changetype<usize>(content), content.byteLength, fd);
  fd_close(fd);
  return whole ? content : null;
}

/** Fills the memory from standard input or a file, and reports whether there was enough. */
export function readFull(at: usize, size: usize, fd: i32 = STDIN): bool {
  for (const end = at + size; at < end; at += load<u32>(moved)) {
    aim(at, end - at);
    if (fd_read(fd, vector, 1, moved) != 0 || load<u32>(moved) == 0) return false;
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

// This origin's storage, for saving and loading a sign-in.

/** @typedef {{name: string, value: string}} StorageItem */
/** @typedef {'localStorage' | 'sessionStorage'} StorageKind */

/** @type {(kind: StorageKind) => StorageItem[]} */
const readStorage = (kind) =>
  Array.from({ length: window[kind].length }, (_, i) => window[kind].key(i) ?? '').map((name) => ({ name, value: window[kind].getItem(name) ?? '' }));

/** @type {(kind: StorageKind, items: StorageItem[]) => void} */
function writeStorage(kind, items) {
  for (const { name, value } of items) window[kind].setItem(name, value);
}

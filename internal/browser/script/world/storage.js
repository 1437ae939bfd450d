// This origin's local storage, for saving and loading a sign-in.

/** @typedef {{name: string, value: string}} StorageItem */

/** @returns {StorageItem[]} */
const readStorage = () =>
  Array.from({ length: localStorage.length }, (_, i) => localStorage.key(i) ?? '').map((name) => ({ name, value: localStorage.getItem(name) ?? '' }));

/** @param {StorageItem[]} items */
function writeStorage(items) {
  for (const { name, value } of items) localStorage.setItem(name, value);
}

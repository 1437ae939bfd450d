// The capture: one walk over the rendered tree, within limits.

const MAX_NODES = 100000;
const MAX_DEPTH = 500;
const MAX_TEXT = 4000000;

let lastRows = '';

/** Captures this document. `rows` is null if the host has them already. @param {boolean} hasLast */
function capture(hasLast) {
  captured = new Map();
  for (const cache of [labelsByRoot, defaultButtons, resolved, layersWithin, shadowRoots]) cache.clear();
  findGeneratedText();
  const walk = new Walk(document.documentElement ?? document.createElement('html'));
  for (const root of shadowRoots) observe(root);
  const rows = encodeRows(walk.rows);
  const same = hasLast && rows === lastRows;
  lastRows = rows;
  return {
    url: location.href,
    viewport: { x: scrollX | 0, y: scrollY | 0, w: innerWidth, h: innerHeight },
    rows: same ? null : rows,
    suspects: walk.suspects,
    cut: walk.cut,
  };
}

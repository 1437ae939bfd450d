// What a person reads that is in no text node: the numbers of a list, and the layout of a formula.

/** @type {[number, string][]} */
const ROMAN = [[1000, 'm'], [900, 'cm'], [500, 'd'], [400, 'cd'], [100, 'c'], [90, 'xc'], [50, 'l'], [40, 'xl'], [10, 'x'], [9, 'ix'], [5, 'v'], [4, 'iv'], [1, 'i']];

/** @type {(n: number) => string} */
function roman(n) {
  const [worth, sign] = ROMAN.find(([worth]) => worth <= n) ?? [];
  return worth ? sign + roman(n - worth) : '';
}

/** @type {(n: number) => string} */
const alphabetic = (n) => (n > 0 ? alphabetic(Math.floor((n - 1) / 26)) + String.fromCharCode(97 + ((n - 1) % 26)) : '');

/** The marker of the next item of a list, or '' for a bullet. @type {(item: Scope, list: Scope) => string} */
function markerOf(item, list) {
  const type = item.style.listStyleType;
  if (/^(none|disc|circle|square|disclosure)/.test(type)) return '';
  if (type.startsWith('"')) return type.slice(1, -1).trim();
  const ol = list.el instanceof HTMLOListElement ? list.el : null;
  const first = () => (ol?.reversed && attr(ol, 'start') === null ? ol.querySelectorAll(':scope > li').length : (ol?.start ?? 1));
  const own = parseInt(attr(item.el, 'value') ?? '');
  const n = (list.counter = !isNaN(own) ? own : list.counter === null ? first() : list.counter + (ol?.reversed ? -1 : 1));
  const letters = /-(alpha|latin)$/.test(type) ? alphabetic(n) : type.endsWith('-roman') && n < 4000 ? roman(n) : '';
  return `${(type.startsWith('upper') ? letters.toUpperCase() : letters) || n}.`;
}

/** What comes before each part of a MathML element. */
const MATH_SIGNS = new Map(Object.entries({
  mfrac: ['', '/'], msup: ['', '^'], mover: ['', '^'], msub: ['', '_'], munder: ['', '_'],
  msubsup: ['', '_', '^'], munderover: ['', '_', '^'], mroot: ['', '^1/'],
}));

/** A formula on one line: "x^2 + (a + b)/2". @type {(el: Element, depth?: number) => string} */
function formulaOf(el, depth = 0) {
  const tag = tagOf(el);
  if (depth > MAX_DEPTH || !el.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return '';
  if (!el.firstElementChild || tag === 'mtext') return collapse(el.textContent ?? '').trim();
  const parts = [...el.children].map((child) => formulaOf(child, depth + 1));
  const signs = MATH_SIGNS.get(tag);
  if (signs) return parts.map((part, i) => (signs[i] ?? ' ') + (part.includes(' ') ? `(${part})` : part)).join('');
  const text = parts.filter(Boolean).join(tag === 'mtable' ? '; ' : ' ');
  return tag === 'msqrt' ? `√(${text})` : text;
}

// What a capture leaves out, and some tools need. No page text leaves by this
// way to be shown: the host reads that from the capture, which it scans.

/** @type {(selector: string) => Element[]} */
const allMatches = (selector) => [document, ...shadowRoots].flatMap((root) => [...root.querySelectorAll(selector)]);

/** Has the next capture give the first rendered matches nodes of their own. @type {(selector: string, limit: number) => {numbers: number[], total: number} | Failure} */
function findAll(selector, limit) {
  let found;
  try {
    found = allMatches(selector);
  } catch {
    return notASelector(selector);
  }
  const shown = found.filter((el) => (el.closest('select') ?? el).checkVisibility({ visibilityProperty: true }));
  return { numbers: shown.slice(0, limit).map(singleOut), total: shown.length };
}

/** @type {() => string[]} */
const formValues = () => allMatches('input,textarea,option').map((/** @type {any} */ field) => `${field.checked ?? field.selected} ${field.value}`);

/** Has the next capture give nodes of their own to struck-out figures, and to cents that only their style sets apart. */
function figures() {
  /** @type {Set<Element>} */
  const struck = new Set();
  const cents = [];
  for (const root of [document, ...shadowRoots]) {
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    /** The element of the last text, if that ended in a digit. @type {Element | null} */
    let units = null;
    while (texts.nextNode()) {
      const text = texts.currentNode.textContent?.trim() ?? '';
      const el = texts.currentNode.parentElement;
      if (!el || /^[.,]?$/.test(text)) continue;
      if (/\d/.test(text) && el.checkVisibility()) {
        const line = lineage(el).find((outer) => getComputedStyle(outer).textDecorationLine.includes('line-through'));
        if (line) struck.add(line);
        if (units && /^\d\d\s?\p{Sc}?$/u.test(text) && setAsCents(el, units)) cents.push(el);
      }
      units = /\d\s?[.,\p{Sc}]?$/u.test(text) ? el : null;
    }
  }
  return { struck: [...struck].map(singleOut), cents: cents.map(singleOut) };
}

/** Whether two digits are raised, or smaller than the ones before them, and on their line. @type {(el: Element, units: Element) => boolean} */
function setAsCents(el, units) {
  const [own, before] = [getComputedStyle(el), getComputedStyle(units)];
  const [box, beside] = [rectOf(el), rectOf(units)];
  const size = parseFloat(before.fontSize);
  const close = box.top < beside.bottom && box.bottom > beside.top && box.left - beside.right < size;
  return el !== units && close && (own.verticalAlign === 'super' || parseFloat(own.fontSize) < 0.85 * size);
}

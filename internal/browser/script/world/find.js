// Finding elements by CSS selector.

/**
 * Returns the first match, looking in shadow trees too, and has the next
 * capture give it a node of its own.
 * @type {(selector: string) => {number: number, visible: boolean} | Failure}
 */
function find(selector) {
  let el;
  try {
    el = [document, ...shadowRoots].values().map((root) => root.querySelector(selector)).find(Boolean);
  } catch {
    return failure('bad_call', `${JSON.stringify(selector)} is neither a ref, such as @e3, nor a CSS selector`);
  }
  if (!el) return { number: 0, visible: false };
  if (!listening.has(el)) {
    listening.set(el, 'selector');
    revision++;
  }
  return { number: hold(el), visible: el.checkVisibility({ visibilityProperty: true }) && boxesOf(el).length > 0 };
}

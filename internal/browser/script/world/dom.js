// Reading the DOM as it is rendered: through shadow roots and slots.

// A form's controls shadow its properties by name, even in this world, so
// code that may meet a form goes through the prototypes.
/** @type {(prototype: object, name: string) => (self: any, ...args: any[]) => any} */
const unshadowed = (prototype, name) => {
  const { get, value } = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(prototype, name));
  return Function.prototype.call.bind(get ?? value);
};
/** @type {(node: Node) => Node | null} */
const firstChild = unshadowed(Node.prototype, 'firstChild');
/** @type {(node: Node) => Node | null} */
const nextSibling = unshadowed(Node.prototype, 'nextSibling');
/** @type {(node: Node) => Node | null} */
const parentNode = unshadowed(Node.prototype, 'parentNode');
/** @type {(node: Node) => Document | ShadowRoot} */
const rootOf = unshadowed(Node.prototype, 'getRootNode');
/** @type {(node: Node) => Document | null} */
const documentOf = unshadowed(Node.prototype, 'ownerDocument');
/** @type {(el: Element) => string} */
const tagOf = unshadowed(Element.prototype, 'localName');
/** @type {(el: Element, name: string) => string | null} */
const attr = unshadowed(Element.prototype, 'getAttribute');
/** @type {(el: Element) => string[]} */
const attrNames = unshadowed(Element.prototype, 'getAttributeNames');
/** @type {(el: Element, selector: string) => boolean} */
const matches = unshadowed(Element.prototype, 'matches');
/** @type {(el: Element) => DOMRect} */
const rectOf = unshadowed(Element.prototype, 'getBoundingClientRect');
/** @type {(el: Element) => ShadowRoot | null} */
const openShadowOf = unshadowed(Element.prototype, 'shadowRoot');

/** Closed shadow roots by their hosts, as the host program finds them. @type {WeakMap<Element, ShadowRoot>} */
const closedShadows = new WeakMap();

/** @type {(el: Element) => ShadowRoot | null} */
const shadowOf = (el) => openShadowOf(el) ?? closedShadows.get(el) ?? null;

/**
 * Makes `instanceof` work on a node that this world first met in another frame.
 * @type {(node: Node) => Node}
 */
function native(node) {
  if (node instanceof Node) return node;
  const kind = /** @type {any} */ (globalThis)[Object.getPrototypeOf(node).constructor.name];
  return Object.setPrototypeOf(node, kind.prototype);
}

/** @type {(el: Element, tag: string, visit: (child: Node) => void) => void} */
function eachChild(el, tag, visit) {
  const assigned = tag === 'slot' && el instanceof HTMLSlotElement && el.assignedNodes();
  if (assigned && assigned.length) return assigned.forEach((node) => visit(native(node)));
  if (tag === 'details' && attr(el, 'open') === null) {
    const summary = el.querySelector(':scope > summary');
    return void (summary && visit(native(summary)));
  }
  for (let child = firstChild(shadowOf(el) ?? el); child; child = nextSibling(child)) visit(native(child));
}

/** @type {(node: Node) => Element | null} */
function parentOf(node) {
  const parent = parentNode(node);
  if (!(parent instanceof Element)) return parent instanceof ShadowRoot ? parent.host : null;
  const slots = shadowOf(parent)?.querySelectorAll('slot') ?? [];
  return [...slots].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}

/** The node's element and those around it, innermost first. @param {Node | null} node */
function* lineage(node) {
  for (let el = node instanceof Element ? node : node && parentOf(node); el; el = parentOf(el)) yield el;
}

/** @type {(outer: Element, inner: Node | null) => boolean} */
const encloses = (outer, inner) => lineage(inner).some((el) => el === outer);

/** @type {(x: number, y: number) => Element | null} */
function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; hit && (inner = shadowOf(hit)?.elementFromPoint(x, y)) && inner !== hit; ) hit = inner;
  return hit;
}

/** @returns {Element | null} */
function focusedElement() {
  let el = document.activeElement;
  for (let inner; el && (inner = shadowOf(el)?.activeElement); ) el = inner;
  return el;
}

/** @type {(words: string) => Set<string>} */
const setOf = (words) => new Set(words.split(/\s+/));

/** @type {(text: string) => string} */
const collapse = (text) => text.replace(/[ \t\n\r\f]+/g, ' ');

/** @type {(text: string) => string} */
const foldText = (text) => text.normalize('NFKC').replace(/\s+/g, ' ').trim().toLowerCase();

/** @type {(code: string, message: string) => Failure} */
const failure = (code, message) => ({ code, message });

/** Resolves after the tasks that are queued now. @returns {Promise<unknown>} */
const nextTask = () =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });

/** Resolves after the next frame, or soon, in a frame that is not being drawn. */
const nextFrame = () =>
  new Promise((resolve) => {
    requestAnimationFrame(resolve);
    AbortSignal.timeout(100).onabort = resolve; // unlike a timer, this works where scripts are forbidden
  }).then(nextTask);

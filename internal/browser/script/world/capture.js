// The capture: one walk over the rendered tree.

const MAX_NODES = 100000;
const MAX_DEPTH = 500;
const MAX_TEXT = 4000000;

/** Elements whose children are not what is shown. */
const LEAF_TAGS = setOf('input textarea img iframe frame video audio progress meter embed option');
/** Attributes that make an element a node even without a role. */
const NOTABLE_ATTRIBUTES = setOf('title aria-label aria-labelledby aria-live tabindex');
/** The tags, other than custom ones, that can have a shadow root. */
const HOST_TAGS = setOf('div span section article aside main nav header footer p body');

/**
 * @typedef {object} Row one sdk.Node
 * @property {number} id
 * @property {number} parent
 * @property {string} role
 * @property {string} tag
 * @property {number} states
 * @property {DOMRect | null} rect
 * @property {string} name
 * @property {string} value
 * @property {string[]} attrs
 *
 * @typedef {object} Scope what an element hands down to its content
 * @property {number} row the index of the nearest node
 * @property {number} states those that descendants share
 * @property {boolean} visible
 * @property {boolean} faint its text is too small or too pale to read
 * @property {boolean} pointer
 * @property {boolean} inControl
 * @property {string} color
 * @property {CSSStyleDeclaration} style
 * @property {number} depth
 */

/** Elements with a listener for clicks, hovering or dragging, as the host finds them. @type {WeakMap<Element, string>} */
const listening = new WeakMap();
/** The shadow roots of the latest capture. @type {Set<ShadowRoot>} */
const shadowRoots = new Set();
/** The height of each element when the host last looked in it for a closed root. @type {WeakMap<Element, number>} */
const probed = new WeakMap();

class Walk {
  /** @type {Row[]} */
  rows = [];
  /** Elements that may have a closed shadow root. @type {number[]} */
  suspects = [];
  cut = '';
  characters = 0;
  controls = 0;
  focused = focusedElement();
  /** The run of text that is being gathered. @type {{text: string, node: Node, scope: Scope, states: number} | null} */
  run = null;
  /** Whether the line so far is empty or ends in a space. */
  spaced = true;
  /** Whether an element's edge has been passed since the last text. @type {CSSStyleDeclaration | null} */
  edge = null;

  /** @param {Element} root */
  constructor(root) {
    const style = getComputedStyle(root);
    this.add(document, -1, 'document', 'html', 0, rectOf(root)).name = document.title;
    const scope = { row: 0, states: 0, visible: true, faint: false, pointer: false, inControl: false, color: '', style, depth: 0 };
    this.content(root, tagOf(root), scope);
    this.endLine();
    this.markInert();
  }

  /** @type {(node: Node, parent: number, role: string, tag: string, states: number, rect: DOMRect | null, key?: object) => Row} */
  add(node, parent, role, tag, states, rect, key) {
    const row = { id: hold(node, key), parent, role, tag, states, rect, name: '', value: '', attrs: [] };
    this.rows.push(row);
    return row;
  }

  /** @type {(el: Element, tag: string, scope: Scope) => void} */
  content(el, tag, scope) {
    if (scope.depth > MAX_DEPTH) return void (this.cut ||= `elements are nested more than ${MAX_DEPTH} deep`);
    const shadow = shadowOf(el);
    if (shadow) shadowRoots.add(shadow);
    this.text(pseudoText(el, '::before'), el, scope);
    eachChild(el, tag, (child) => {
      if (this.rows.length >= MAX_NODES) this.cut = `the page has more than ${MAX_NODES} nodes`;
      else if (this.characters >= MAX_TEXT) this.cut = `the page has more than ${MAX_TEXT} characters`;
      else if (child instanceof Text) this.text(child.data, child, scope);
      else if (child instanceof Element) this.element(child, scope);
    });
    this.text(pseudoText(el, '::after'), el, scope);
  }

  /** @type {(raw: string, node: Node, scope: Scope) => void} */
  text(raw, node, scope) {
    if (!raw || !scope.visible) return;
    let text = collapse(raw);
    if (text === ' ' && this.spaced && !this.run) return;
    if (text !== raw && scope.style.whiteSpaceCollapse !== 'collapse') text = raw;
    else if (this.spaced && text[0] === ' ') text = text.slice(1);
    if (!text) return;
    const states = scope.states | (scope.faint ? State.unseen : 0) | (ambient.has(node) ? State.ambient : 0);
    if (this.run && (this.run.states ^ states) & State.unseen && text !== ' ') this.endRun();
    if (this.run && this.edge && !this.spaced && setApart(this.run.text, text, this.edge)) this.run.text += ' ';
    this.run ??= { text: '', node, scope, states };
    if (this.run.text === ' ') this.run.node = node;
    this.run.text += text.slice(0, MAX_TEXT - this.characters);
    this.run.states |= states & State.ambient;
    this.characters += text.length;
    this.spaced = text.endsWith(' ');
    this.edge = null;
  }

  endRun() {
    if (!this.run) return;
    const { text, node, scope, states } = this.run;
    this.run = null;
    const first = scope.row === this.rows.length - 1;
    let key = first ? standIn(/** @type {Node} */ (captured.get(this.rows[scope.row].id))) : node;
    while (key instanceof Element || captured.has(numberOf(key))) key = standIn(key); // generated text has no node
    this.add(node, scope.row, 'text', '', states | State.inline, null, key).name = text;
  }

  endLine() {
    if (this.run && !(this.run.text = this.run.text.trimEnd())) this.run = null;
    this.endRun();
    this.spaced = true;
  }

  /** @type {(el: Element, outer: Scope) => void} */
  element(el, outer) {
    const tag = tagOf(el);
    if (NO_TEXT_TAGS.has(tag)) return;
    if (tag === 'br') return this.lineBreak();
    const style = getComputedStyle(el);
    const { display } = style;
    if (display === 'none') return;
    const names = attrNames(el);
    const scope = this.scopeOf(el, style, names, outer);
    const inline = display.startsWith('inline') || display === 'contents' || display.startsWith('ruby');
    const control = tag === 'label' ? hiddenControlOf(el) ?? el : el;
    const role = scope.visible ? roleOf(control, tagOf(control)) : 'generic';
    const listener = listening.get(el);
    const clickable = scope.visible && !outer.inControl && (listener === 'click' || (scope.pointer && !outer.pointer));
    const states = scope.visible ? attributeStates(el, names) : 0;
    const custom = tag.includes('-');
    const plain = role === 'generic' && !clickable && !states && !listener && !names.some((name) => NOTABLE_ATTRIBUTES.has(name));
    if (custom || (HOST_TAGS.has(tag) && !firstChild(el))) this.suspect(el, custom);

    if (plain && (display === 'inline' || display === 'contents') && !(tag === 'span' && hasHiddenChild(el))) {
      this.edge = style;
      if (!LEAF_TAGS.has(tag)) this.content(el, tag, scope);
      this.edge ??= style;
      return;
    }

    if (inline) this.endRun();
    else this.endLine();
    const rect = rectOf(el);
    const overflow = display === 'inline' ? 'visible' : style.overflow;
    if (display !== 'contents' && boxHides(el, style, rect, overflow !== 'visible')) scope.states |= State.unseen;
    const row = this.add(el, outer.row, role, tag, states | scope.states | (inline ? State.inline : 0), rect);
    scope.row = this.rows.length - 1;
    if (/auto|scroll/.test(overflow) && overflows(el)) row.states |= State.scrollable;
    if (el === this.focused && el !== document.body) row.states |= State.focused;
    if (tag === 'dialog' && matches(el, ':modal')) row.states |= State.modal;
    if (CONTROL_ROLES.has(role) || (tag === 'input' && scope.visible)) {
      row.states |= controlStates(control, tagOf(control));
      scope.inControl = !CONTAINER_ROLES.has(role);
    }
    if (states & State.disabled) scope.states |= State.disabled;

    const controlsBefore = this.controls;
    if (el instanceof HTMLSelectElement) this.options(el, scope);
    else if (!LEAF_TAGS.has(tag) && (inline || style.contentVisibility !== 'hidden')) this.content(el, tag, scope);
    if (display === 'inline') this.endRun();
    else this.endLine();
    if (inline && (display !== 'inline' || LEAF_TAGS.has(tag))) this.spaced = false;
    if (!scope.visible) return;

    if (!plain) row.name = nameOf(control, tagOf(control), role);
    // A listener around other controls, or around a whole page, only delegates.
    const focusable = !outer.inControl && role === 'generic' && attr(el, 'tabindex') === '0' && !(row.states & State.scrollable);
    const alone = this.controls === controlsBefore && this.rows.length - scope.row < 16 && tag !== 'body';
    if ((clickable || focusable) && !(row.states & State.interactive) && role !== 'iframe' && !labelsControl(el)) {
      if (alone || (scope.pointer && !outer.pointer)) row.states |= State.interactive | State.clickable;
    }
    if (row.states & (State.clickable | State.draggable)) row.name ||= collapse(contentText(el, el)).trim().slice(0, 200);
    if (row.states & State.interactive) this.controls++;
    if (plain && !(row.states & State.scrollable)) return;
    row.value = valueOf(control, role);
    row.attrs = attributesOf(control, tag, control === el ? names : attrNames(control), role, row.states);
  }

  lineBreak() {
    if (this.run) this.run.text = this.run.text.replace(/ ?$/, '\n');
    this.spaced = true;
  }

  /** @type {(el: Element, style: CSSStyleDeclaration, names: string[], outer: Scope) => Scope} */
  scopeOf(el, style, names, outer) {
    const { color } = style;
    let { states, faint } = outer;
    if (+style.opacity < 0.05) states |= State.unseen;
    if (names.includes('inert')) states |= State.inert;
    if (ambient.has(el)) states |= State.ambient;
    if (color !== outer.color || faint || names.includes('style')) faint = this.isFaint(el, color, names);
    faint ||= parseFloat(style.fontSize) < 3;
    const visible = style.visibility === 'visible';
    const pointer = style.cursor === 'pointer';
    return { row: outer.row, states, visible, faint, pointer, inControl: outer.inControl, color, style, depth: outer.depth + 1 };
  }

  /** Colours that have been seen to be legible, by the class that had them. @type {Set<string>} */
  legible = new Set();

  /** @type {(el: Element, color: string, names: string[]) => boolean} */
  isFaint(el, color, names) {
    const look = names.includes('style') || names.includes('id') ? '' : color + attr(el, 'class');
    if (this.legible.has(look)) return false;
    const faint = colorHides(el, color);
    if (!faint && look) this.legible.add(look);
    return faint;
  }

  /** @type {(select: HTMLSelectElement, scope: Scope) => void} */
  options(select, scope) {
    for (const option of select.options) {
      if (option.hidden || !scope.visible || this.rows.length >= MAX_NODES) continue;
      const row = this.add(option, scope.row, 'option', 'option', scope.states | controlStates(option, 'option'), null);
      row.name = option.label;
      if (option.value !== option.label) row.attrs = ['value', option.value];
    }
  }

  /** @type {(el: Element, custom: boolean) => void} */
  suspect(el, custom) {
    if (shadowOf(el) || (custom && !matches(el, ':defined') && firstChild(el))) return;
    const { height } = rectOf(el);
    if ((height < 8 && !custom) || probed.get(el) === height || this.suspects.length >= 500) return;
    probed.set(el, height);
    this.suspects.push(hold(el));
  }

  /** Marks all that is outside the topmost modal dialog. */
  markInert() {
    const modals = this.rows.filter((row) => row.states & State.modal && !(row.states & State.unseen));
    const focused = modals.findLast((row) => encloses(/** @type {Element} */ (captured.get(row.id)), this.focused));
    // A page can claim aria-modal for a banner; only the browser's own is sure to block.
    const modal = focused ?? modals.at(-1);
    if (!modal || modal.tag !== 'dialog') return;
    const inside = new Set([this.rows.indexOf(modal)]);
    this.rows.forEach((row, i) => {
      if (inside.has(row.parent)) inside.add(i);
      else if (i > 0 && row !== modal) row.states |= State.inert;
    });
  }
}

/** Whether margins part two words that the markup joins. @type {(left: string, right: string, style: CSSStyleDeclaration) => boolean} */
function setApart(left, right, style) {
  if (!/[\p{L}\p{N}:]/u.test(left.at(-1) ?? '') || !/^[\p{L}\p{N}\p{Sc}]/u.test(right)) return false;
  return [style.marginLeft, style.marginRight, style.paddingLeft, style.paddingRight].some((gap) => parseFloat(gap) >= 4);
}

/** A span with hidden content shows it on hover, so it needs a ref. @type {(el: Element) => boolean} */
const hasHiddenChild = (el) => el.lastElementChild?.checkVisibility({ visibilityProperty: true }) === false;

/** @type {(el: Element) => boolean} */
const overflows = (el) => el !== document.scrollingElement && (el.scrollHeight > el.clientHeight + 1 || el.scrollWidth > el.clientWidth + 1);

/** @type {(el: Element) => boolean} */
const labelsControl = (el) => el instanceof HTMLLabelElement && !!el.control;

/** The unrendered checkbox, radio button or file input that a label stands in for. @type {(label: Element) => Element | null} */
function hiddenControlOf(label) {
  const control = label instanceof HTMLLabelElement && label.control;
  const hidden = control instanceof HTMLInputElement && !control.checkVisibility({ visibilityProperty: true });
  return hidden && UNTYPED_INPUTS.has(control.type) ? control : null;
}

/** @type {(text: string) => string} */
const escapeField = (text) => (/[\t\n\\]/.test(text) ? text.replace(/[\t\n\\]/g, (c) => (c === '\t' ? '\\t' : c === '\n' ? '\\n' : '\\\\')) : text);

/** A line of tab-separated fields, which is far quicker to send and read than JSON. @type {(row: Row) => string} */
function encodeRow({ id, parent, role, tag, states, rect, name, value, attrs }) {
  const box = rect ? `${rect.x | 0}\t${rect.y | 0}\t${Math.ceil(rect.width)}\t${Math.ceil(rect.height)}` : '\t\t\t';
  const rest = attrs.length ? `\t${attrs.map(escapeField).join('\t')}` : '';
  return `${id}\t${parent}\t${escapeField(role)}\t${escapeField(tag)}\t${states}\t${box}\t${escapeField(name)}\t${escapeField(value)}${rest}`;
}

let lastRows = '';

/** Captures this document. `rows` is null if the host has them already. @param {boolean} hasLast */
function capture(hasLast) {
  captured = new Map();
  labelsByRoot.clear();
  shadowRoots.clear();
  findGeneratedText();
  const walk = new Walk(document.documentElement ?? document.createElement('html'));
  for (const root of shadowRoots) observe(root);
  const rows = walk.rows.map(encodeRow).join('\n').toWellFormed();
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

/** Takes in nodes that the host found over the protocol, with their kinds of listener. @type {(listeners: string[], ...nodes: Node[]) => void} */
function adopt(listeners, ...nodes) {
  for (const [i, node] of nodes.entries()) {
    if (documentOf(node) !== document) continue;
    if (native(node) instanceof Element && listeners[i]) listening.set(/** @type {Element} */ (node), listeners[i]);
    for (let root = rootOf(node); root instanceof ShadowRoot; root = rootOf(root.host)) {
      // The browser's own roots, as in a video's controls, are not the page's.
      if (!root.host.shadowRoot && (HOST_TAGS.has(tagOf(root.host)) || tagOf(root.host).includes('-'))) closedShadows.set(root.host, root);
    }
  }
}

// An element's accessible name, after the W3C's algorithm and Chromium's habits.

const NAMED_BY_CONTENT = setOf(`button link option checkbox radio switch menuitem menuitemcheckbox menuitemradio tab
  treeitem heading cell gridcell columnheader rowheader tooltip term doc-backlink doc-noteref doc-biblioref doc-glossref`);
/** Content of these does not name what is around them. */
const CONTAINER_ROLES = setOf(`group menu menubar listbox tree treegrid grid tabpanel toolbar dialog alertdialog
  navigation main article figure form iframe`);
const NO_TEXT_TAGS = setOf('script style noscript template head title desc metadata defs symbol datalist');
const CAPTION_TAGS = new Map([['fieldset', 'legend'], ['table', 'caption'], ['svg', 'title']]);
const MAX_NAME = 1000;

/** The labels of each tree's controls; `labels` would search the tree for each one. @type {Map<Node, Map<Element, HTMLLabelElement[]>>} */
const labelsByRoot = new Map();

/** @type {(el: Element) => HTMLLabelElement[]} */
function labelsOf(el) {
  if (!('labels' in el) || el instanceof HTMLFormElement) return [];
  const root = rootOf(el);
  let labels = labelsByRoot.get(root);
  if (!labels) {
    labels = /** @type {Map<Element, HTMLLabelElement[]>} */ (Map.groupBy(root.querySelectorAll('label'), (label) => label.control));
    labelsByRoot.set(root, labels);
  }
  return labels.get(el) ?? [];
}

/** @type {(el: Element, tag: string, role: string) => string} */
function nameOf(el, tag, role) {
  const name =
    referencedName(el) ||
    attr(el, 'aria-label')?.trim() ||
    labelsOf(el).map((label) => contentText(label, el).trim()).join(' ').trim() ||
    nativeName(el, tag) ||
    (namedByContent(el, tag, role) && contentText(el, el).trim()) ||
    attr(el, 'title')?.trim() ||
    attr(el, 'placeholder') ||
    attr(el, 'aria-placeholder') ||
    (tag === 'body' && window.frameElement?.getAttribute('title'));
  return name ? collapse(name).trim().slice(0, MAX_NAME) : '';
}

/** @type {(el: Element, tag: string, role: string) => boolean} */
const namedByContent = (el, tag, role) => (role === 'row' ? inGrid(el) : tag !== 'input' && NAMED_BY_CONTENT.has(role));

/** @type {(el: Element) => string} */
function referencedName(el) {
  const ids = attr(el, 'aria-labelledby');
  if (!ids) return '';
  const texts = ids.trim().split(/\s+/).map((id) => {
    const source = rootOf(el).getElementById(id);
    if (!source) return '';
    const own = (source !== el && valueOf(source, '')) || attr(source, 'aria-label') || nativeName(source, tagOf(source));
    return own || contentText(source, el, { evenHidden: !source.checkVisibility({ visibilityProperty: true }), referenced: true });
  });
  return texts.join(' ').trim();
}

/** @type {(el: Element, tag: string) => string} */
function nativeName(el, tag) {
  if (tag === 'img' || tag === 'area') return attr(el, 'alt') ?? '';
  if (tag === 'option' || tag === 'optgroup') return /** @type {HTMLOptionElement} */ (el).label ?? '';
  if (el instanceof HTMLInputElement) {
    const value = attr(el, 'value');
    if (el.type === 'image') return attr(el, 'alt') || value || attr(el, 'title') || 'Submit';
    if (el.type === 'submit') return value ?? 'Submit';
    if (el.type === 'reset') return value ?? 'Reset';
    return el.type === 'button' ? (value ?? '') : el.type === 'file' ? 'Choose File' : '';
  }
  const captionTag = CAPTION_TAGS.get(tag);
  const caption = captionTag && el.querySelector(`:scope > ${captionTag}`);
  return caption ? contentText(caption, el, { evenHidden: tag === 'svg' }).trim() : '';
}

/**
 * The text that the content of `source` gives to the name of `named`. Within
 * what is referenced by aria-labelledby, no other reference is followed.
 * @type {(source: Element, named: Element, how?: {evenHidden?: boolean, referenced?: boolean}) => string}
 */
function contentText(source, named, { evenHidden = false, referenced = false } = {}) {
  let text = '';
  const figures = new FigureMarker();
  /** @type {(el: Element, tag: string, shown: boolean, depth: number) => void} */
  const readChildren = (el, tag, shown, depth) => {
    text += pseudoText(el, '::before');
    eachChild(el, tag, (child) => {
      if (text.length > MAX_NAME || depth > MAX_DEPTH) return;
      if (child instanceof Text) text += shown ? figures.mark(collapse(child.data), el) : '';
      else if (child instanceof Element && child !== named) read(child, depth + 1);
    });
    text += pseudoText(el, '::after');
  };
  /** @type {(el: Element, depth: number) => void} */
  const read = (el, depth) => {
    const tag = tagOf(el);
    if (NO_TEXT_TAGS.has(tag)) return;
    const style = getComputedStyle(el);
    const { display } = style;
    if (!evenHidden && (display === 'none' || attr(el, 'aria-hidden') === 'true')) return;
    const role = roleOf(el, tag);
    if (CONTAINER_ROLES.has(role) && tag !== 'details') return;
    const shown = evenHidden || style.visibility === 'visible';
    const own = shown && (valueOf(el, role) || (!referenced && referencedName(el)) || attr(el, 'aria-label')?.trim() || nativeName(el, tag));
    const gap = own || tag === 'br' || (display !== 'inline' && display !== 'contents') ? ' ' : '';
    const before = (text += gap).length;
    if (own) text += own;
    else if (tag !== 'select' && tag !== 'textarea') readChildren(el, tag, shown, depth);
    if (shown && text.length === before && role !== 'generic') text += attr(el, 'title') ?? '';
    text += gap;
  };
  readChildren(source, tagOf(source), true, 0);
  return text;
}

/** Describes an element for a message. @type {(el: Element) => string} */
function describe(el) {
  const shown = lineage(el).find((outer) => CONTROL_ROLES.has(roleOf(outer, tagOf(outer))) || isLabelled(outer)) ?? el;
  const tag = tagOf(shown);
  const role = roleOf(shown, tag);
  const name = nameOf(shown, tag, role) || collapse(contentText(shown, shown)).trim();
  return `${role === 'generic' ? `<${tag}>` : role}${name && ` ${JSON.stringify(name.slice(0, 80))}`}`;
}

// The rendered DOM, for plugins that ask for the page's HTML. The host scrubs and scans it.

/** Elements whose content is a value, a drawing or a fallback. */
const OPAQUE_TAGS = setOf('textarea svg canvas iframe frame object video audio');

/** @typedef {{parent: number, tag?: string, text?: string, number?: number, attrs?: string[]}} MarkupRow */

/** Lists the elements and texts in document order. A parent is an index, or -1. @returns {MarkupRow[]} */
function markup() {
  /** @type {MarkupRow[]} */
  const rows = [];
  let characters = 0;
  /** @type {(node: Node, parent: number, depth: number, inSelect: boolean) => void} */
  const visit = (node, parent, depth, inSelect) => {
    if (rows.length >= 2 * MAX_NODES || characters > MAX_TEXT || depth > MAX_DEPTH) return;
    if (node instanceof Text) {
      characters += node.data.length;
      const masked = node.parentElement && getComputedStyle(node.parentElement).getPropertyValue('-webkit-text-security') !== 'none';
      rows.push({ parent, text: masked ? node.data.replace(/\S/gu, '•') : node.data });
    }
    if (!(node instanceof Element)) return;
    const tag = tagOf(node);
    const { display, visibility, contentVisibility } = getComputedStyle(node);
    if (NO_TEXT_TAGS.has(tag) || (display === 'none' && !inSelect)) return;
    const attrs = attrNames(node).flatMap((name) => [name, attr(node, name) ?? '']);
    characters += attrs.reduce((sum, text) => sum + text.length, 0);
    const at = rows.push({ parent, tag, number: numbers.get(node), attrs }) - 1;
    if (OPAQUE_TAGS.has(tag) || contentVisibility === 'hidden') return;
    eachChild(node, tag, (child) => {
      if (visibility === 'visible' || !(child instanceof Text)) visit(child, at, depth + 1, inSelect || tag === 'select');
    });
  };
  if (document.documentElement) visit(document.documentElement, -1, 0, false);
  return rows;
}

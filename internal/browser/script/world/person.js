// What a person needs who sees the page only as a picture.

/** @typedef {{x: number, y: number, w: number, h: number}} Area */

/** The box around a node in this frame's viewport, after bringing it into view if asked. @type {(node: Node, reveal: boolean) => Area | Failure} */
function outline(node, reveal) {
  const drawn = [node, ...labelsOf(elementOf(node))].find((part) => boxesOf(part).some((box) => box.right + scrollX > 0));
  if (!drawn) return failure('not_visible', 'it has no box');
  // No frame can tell whether it is on screen itself.
  if (reveal && (window !== top || !('x' in findPoint(node, false)))) elementOf(drawn).scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  const boxes = boxesOf(drawn);
  const [x, y] = [Math.min(...boxes.map((box) => box.left)), Math.min(...boxes.map((box) => box.top))];
  return { x, y, w: Math.max(...boxes.map((box) => box.right)) - x, h: Math.max(...boxes.map((box) => box.bottom)) - y };
}

/** Turns a box in a child frame into one in this frame. @type {(frame: HTMLElement, inner: Area) => Area} */
function outOf(frame, inner) {
  const [box, style] = [rectOf(frame), getComputedStyle(frame)];
  const [across, down] = [box.width / frame.offsetWidth, box.height / frame.offsetHeight];
  return {
    x: box.x + (frame.clientLeft + parseFloat(style.paddingLeft) + inner.x) * across,
    y: box.y + (frame.clientTop + parseFloat(style.paddingTop) + inner.y) * down,
    w: inner.w * across,
    h: inner.h * down,
  };
}

/** @type {CSSStyleSheet | undefined} */
let pickerStyle;

/** Has a select open its list within the page. The browser's own list is in no picture of the page. @param {boolean} on */
function drawPickers(on) {
  if (!pickerStyle && !on) return;
  if (!pickerStyle) {
    pickerStyle = new CSSStyleSheet();
    pickerStyle.replaceSync('select:not([multiple], [size]):is(:hover, :focus-within, :open), ::picker(select) { appearance: base-select !important }');
  }
  const others = document.adoptedStyleSheets.filter((sheet) => sheet !== pickerStyle);
  document.adoptedStyleSheets = on ? [...others, pickerStyle] : others;
}

// Scrolling the box that a person would.

/** @type {(el: Element, vertical: boolean) => boolean} */
function scrolls(el, vertical) {
  const room = vertical ? el.scrollHeight - el.clientHeight : el.scrollWidth - el.clientWidth;
  if (room <= 1 || el === document.scrollingElement) return false;
  const style = getComputedStyle(el);
  return /auto|scroll/.test(vertical ? style.overflowY : style.overflowX);
}

/** @type {(within: Element, vertical: boolean) => Element | undefined} */
function largestScroller(within, vertical) {
  const boxes = [...captured.values()].filter((node) => node instanceof Element).filter((el) => scrolls(el, vertical) && encloses(within, el));
  return boxes.sort((a, b) => b.clientWidth * b.clientHeight - a.clientWidth * a.clientHeight)[0];
}

/** The box that scrolls with the node: itself, one around it, one in it, or the page. @type {(node: Node, vertical: boolean) => Element | undefined} */
function scrollerOf(node, vertical) {
  const page = document.scrollingElement ?? document.documentElement;
  const pageScrolls = vertical ? page.scrollHeight > innerHeight + 1 : page.scrollWidth > innerWidth + 1;
  if (node === document) {
    const modal = [...document.querySelectorAll('dialog:modal,[aria-modal=true]')].findLast((el) => el.checkVisibility());
    return (modal && largestScroller(modal, vertical)) ?? (pageScrolls ? page : largestScroller(document.documentElement, vertical));
  }
  const el = elementOf(node);
  if (scrolls(el, vertical)) return el;
  if (listening.get(el) === 'wheel') return undefined;
  return largestScroller(el, vertical) ?? lineage(el).find((outer) => scrolls(outer, vertical)) ?? (pageScrolls ? page : undefined);
}

/**
 * Scrolls by one screenful, to an end, or with no direction until the node shows.
 * `native` is false if nothing here scrolls by itself.
 * @type {(node: Node, direction: string) => Promise<{native: boolean, moved: boolean}>}
 */
async function scrollNode(node, direction) {
  const vertical = direction !== 'left' && direction !== 'right';
  const box = direction ? scrollerOf(node, vertical) : elementOf(node);
  if (!box) return { native: false, moved: false };
  const position = () => `${box.scrollLeft} ${box.scrollTop} ${rectOf(box).x} ${rectOf(box).y}`;
  const before = position();
  const far = direction === 'top' || direction === 'bottom';
  const step = (far ? box.scrollHeight : vertical ? box.clientHeight : box.clientWidth) * (/^(up|left|top)$/.test(direction) ? -1 : 1);
  if (direction) box.scrollBy({ [vertical ? 'top' : 'left']: step, behavior: 'instant' });
  else box.scrollIntoView({ block: rectOf(box).height > innerHeight ? 'start' : 'center', inline: 'nearest', behavior: 'instant' });
  const moved = position() !== before;
  await scrollSeen();
  return { native: true, moved };
}

/** Scrolls by pixels, each way in the box that scrolls that way. @type {(node: Node, left: number, top: number) => Promise<{native: boolean, moved: boolean}>} */
async function scrollPixels(node, left, top) {
  const across = left ? scrollerOf(node, false) : undefined;
  const down = top ? scrollerOf(node, true) : undefined;
  const position = () => `${across?.scrollLeft} ${down?.scrollTop}`;
  const before = position();
  across?.scrollBy({ left, behavior: 'instant' });
  down?.scrollBy({ top, behavior: 'instant' });
  const moved = position() !== before;
  await scrollSeen();
  return { native: !!(across ?? down), moved };
}

async function scrollSeen() {
  await nextFrame(); // scroll events
  await nextFrame(); // what intersection observers saw in that frame
}

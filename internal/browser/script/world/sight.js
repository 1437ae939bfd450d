// Whether a person could see what is rendered.

/**
 * Whether the element's box hides all that is in it.
 * @type {(el: Element, style: CSSStyleDeclaration, rect: DOMRect, clips: boolean) => boolean}
 */
function boxHides(el, style, rect, clips) {
  if (clips && (rect.width <= 1 || rect.height <= 1) && el !== document.body) return true;
  if (rect.right + scrollX < 0 || rect.bottom + scrollY < 0) {
    // Off the page, unless it has only been scrolled there.
    return !lineage(el).some((outer) => outer !== document.scrollingElement && (outer.scrollTop > 0 || outer.scrollLeft !== 0)) && document.dir !== 'rtl';
  }
  if (rect.width > 1 && rect.height > 1 && attr(el, 'style') === null) return false;
  return /^rect\((0|1)px, (0|1)px/.test(style.clip) || /^inset\((50|100)%/.test(style.clipPath) || parseFloat(style.textIndent) < -999;
}

/** @type {(color: string) => number[]} */
const channelsOf = (color) => (color.startsWith('rgb') ? (color.match(/[\d.]+/g) ?? []).map(Number) : [NaN, NaN, NaN, 1]);

/**
 * Whether text of this colour is lost against what is behind it. Behind
 * anything positioned there may be a picture, so then the answer is no.
 * @type {(el: Element, color: string) => boolean}
 */
function colorHides(el, color) {
  const [red, green, blue, alpha = 1] = channelsOf(color);
  for (const outer of lineage(el)) {
    const style = getComputedStyle(outer);
    if (style.backgroundImage !== 'none' || el instanceof SVGElement) return false;
    if (alpha < 0.05) return true;
    const [r, g, b, a = 1] = channelsOf(style.backgroundColor);
    if (a > 0) return a > 0.95 && Math.abs(r - red) + Math.abs(g - green) + Math.abs(b - blue) < 16;
    if (style.position !== 'static') return false;
  }
  return red + green + blue > 750 && !getComputedStyle(document.documentElement).colorScheme.includes('dark');
}

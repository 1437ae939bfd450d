// Text that style sheets put before and after elements.
//
// Asking every element costs more than the rest of a capture, so the sheets'
// own selectors say which ones to ask.

/** The document's elements that may have such text, or null if any may. @type {Set<Element> | null} */
let generating = null;

/** @type {WeakMap<CSSStyleSheet, {rules: number, selectors: string[]}>} */
const sheetSelectors = new WeakMap();

function findGeneratedText() {
  try {
    const selectors = [...document.styleSheets, ...document.adoptedStyleSheets].flatMap(selectorsOfSheet);
    generating = new Set(selectors.length ? document.querySelectorAll(selectors.join()) : []);
  } catch {
    generating = null; // a sheet of another origin, or a selector that cannot stand alone
  }
}

/** @type {(sheet: CSSStyleSheet) => string[]} */
function selectorsOfSheet(sheet) {
  const rules = sheet.cssRules;
  let known = sheetSelectors.get(sheet);
  if (known?.rules !== rules.length) {
    sheetSelectors.set(sheet, (known = { rules: rules.length, selectors: selectorsOfRules(rules, false) }));
  }
  return known.selectors;
}

/** @type {(rules: CSSRuleList, nested: boolean) => string[]} */
function selectorsOfRules(rules, nested) {
  return [...rules].flatMap((rule) => {
    if (rule instanceof CSSImportRule) return rule.styleSheet ? selectorsOfSheet(rule.styleSheet) : [];
    const styles = rule instanceof CSSStyleRule;
    const inner = 'cssRules' in rule ? selectorsOfRules(/** @type {CSSRuleList} */ (rule.cssRules), nested || styles) : [];
    if (!styles || !/::(before|after)/.test(rule.selectorText) || /^(|""|none)$/.test(rule.style.content)) return inner;
    const selector = rule.selectorText.replace(/(^|[\s>+~,])::(before|after)/g, '$1*').replace(/::(before|after)/g, '');
    return [...inner, nested ? '*' : selector];
  });
}

/** @type {(el: Element, pseudo: '::before' | '::after') => string} */
function pseudoText(el, pseudo) {
  if (generating && !generating.has(el) && (!shadowRoots.size || (rootOf(el) === document && !shadowOf(el)))) return '';
  const style = getComputedStyle(el, pseudo);
  const { content } = style;
  if (content === 'none' || content === 'normal' || style.display === 'none' || style.visibility !== 'visible') return '';
  /** @type {string[]} */
  const parts = content.replace(/url\("(?:[^"\\]|\\.)*"\)/g, '').match(/"(?:[^"\\]|\\.)*"|\//g) ?? [];
  const text = parts
    .slice(parts.indexOf('/') + 1) // what follows a slash is the text alternative
    .map((part) => part.slice(1, -1))
    .join('')
    .replace(/\\([\da-f]+) ?|\\(.)/g, (_, hex, plain) => plain ?? String.fromCodePoint(parseInt(hex, 16)))
    .replace(/\p{Private_Use}/gu, ''); // an icon font's glyphs mean nothing as text
  return text && style.display !== 'inline' ? ` ${text} ` : text;
}

import { fold } from "./fold";
import { Page } from "./page";
import { ConditionFields, ConditionType } from "./types";

/** A fact about a page that can be checked. */
export class Condition extends ConditionFields {
  /** Reports whether the condition is true of a whole page. One of an unknown type is not. */
  holds(page: Page): bool {
    if (this.type == ConditionType.URLEquals) return page.url == this.url;
    if (this.type == ConditionType.URLContains) return page.url.includes(this.url);
    if (this.type == ConditionType.TitleContains) return fold(page.title).includes(fold(this.text));
    if (this.type == ConditionType.TextContains) return page.shows(this.text);
    if (this.type == ConditionType.TextAbsent) return !page.shows(this.text);
    return false;
  }
}

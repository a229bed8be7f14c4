// A short list of amounts, each with its bar; and the page's headline figures.
import { element } from "../base/dom.js";
import { figure, formatShare } from "../base/format.js";
import { meter } from "./table.js";

/** @import { Child } from "../base/dom.js" */
/** @typedef {{label: Child, value: number, colour?: string, href?: string}} Bar `href` makes the label and the bar a link */

/** @param {Bar[]} list @param {string} type @param {number} [total] shows shares of it */
export function bars(list, type, total) {
  const longest = Math.max(...list.map((bar) => bar.value)) || 1;
  const items = list.map(({ label, value, colour, href }) => {
    const bar = meter(value / longest, colour);
    return element(
      "li",
      {},
      element(href ? "a" : "span", { href }, label),
      href ? element("a", { href, tabindex: -1, "aria-hidden": true }, bar) : bar,
      figure(type, value),
      element("small", {}, formatShare(value, total ?? 0)),
    );
  });
  return element("ul", { class: "bars" }, ...items);
}

/** @param {[label: Child, value: Child, remark?: Child][]} list */
export function tiles(list) {
  const items = list.map(([label, value, remark]) =>
    element("div", {}, element("dt", {}, label), element("dd", {}, value, remark && element("small", {}, remark))),
  );
  return items.length > 0 && element("dl", { class: "tiles" }, ...items);
}

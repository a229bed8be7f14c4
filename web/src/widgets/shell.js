// The page's heading and its tabs. A tab is drawn when it is first opened.
import { TARGET_KEY, formatAddress, getParameter, getParameters, getTab, isDialogParameter, watchAddress } from "../base/address.js";
import { element, fill } from "../base/dom.js";
import { themeSwitch } from "../base/theme.js";

/** @import { Child } from "../base/dom.js" */
/** @typedef {{key: string, title: string, draw: () => Child[]}} Tab */
/** @typedef {{text: string, warning: boolean}} Line */

/** @param {{title: string, lines: Line[]}} heading @param {Tab[]} tabs @param {Child[]} tools */
export function showShell({ title, lines }, tabs, ...tools) {
  document.title = title;
  const links = tabs.map((tab) => element("a", { href: formatAddress(tab.key) }, tab.title));
  const main = element("main");
  /** @type {Map<Tab, HTMLElement>} */
  const panels = new Map();
  const findOpenTab = () => tabs.find((tab) => tab.key === getTab()) ?? tabs[0];

  function openTab() {
    const open = findOpenTab();
    if (!panels.has(open)) {
      const panel = element("div", { class: "panel", "data-tab": open.key });
      main.append(fill(panel, ...open.draw()));
      panels.set(open, panel);
    }
    for (const [tab, panel] of panels) panel.hidden = tab !== open;
    links.forEach((link, index) => (link.ariaCurrent = tabs[index] === open ? "page" : null));
  }

  function followAddress() {
    const open = findOpenTab();
    // A tab's link returns to the view that it had last.
    const kept = Object.entries(getParameters()).filter(([key]) => key !== TARGET_KEY && !isDialogParameter(key));
    links[tabs.indexOf(open)].href = formatAddress(open.key, Object.fromEntries(kept));
    const key = getParameter(TARGET_KEY);
    if (!key) return;
    // The other watchers may change the height of what is above the card.
    queueMicrotask(() => {
      const target = /** @type {HTMLElement | null | undefined} */ (panels.get(open)?.querySelector(`[data-card="${CSS.escape(key)}"]`));
      target?.scrollIntoView();
      target?.focus({ preventScroll: true });
    });
  }

  const notes = lines.map((line) => element("p", { class: line.warning ? "warning" : "note" }, line.text));
  document.body.prepend(
    element(
      "header",
      {},
      element(
        "div",
        { class: "toolbar" },
        element("h1", {}, element("span", {}, "buildstats "), title.replace(/^buildstats:? /, "")),
        ...tools,
        themeSwitch(),
      ),
      ...notes,
    ),
    element("nav", { "aria-label": "Views" }, ...links),
    main,
  );
  watchAddress(main, getTab, openTab);
  watchAddress(main, () => [getTab(), getParameters()], followAddress);
}

// Light and dark, and the colours of charts. No two meanings differ only as red and green do.
import { button, element } from "./dom.js";

/** Light enough for INK to be read on them, in either theme. */
export const HUES = {
  blue: "#6fa8e8",
  sky: "#a9d6f5",
  orange: "#f2a54a",
  yellow: "#f0dc7a",
  purple: "#b79ae0",
  pink: "#eab4d2",
  teal: "#5fc4b8",
  grey: "#b9c0c9",
  sand: "#d9cbb4",
  mist: "#d5dce6",
};
export const INK = "#14181f";

/** The title and colour of each stage, area and kind of job. @type {Record<string, [string, string]>} */
const TINTS = {
  setup: ["start-up", HUES.sand],
  frontend: ["front end", HUES.blue],
  backend: ["back end", HUES.orange],
  lowering: ["lowering", HUES.sky],
  ipa: ["inter-procedural optimization", HUES.teal],
  optimize: ["function optimization", HUES.orange],
  codegen: ["code generation", HUES.purple],
  write: ["writing objects", HUES.yellow],
  link: ["linking", HUES.pink],
  compile: ["compiling", HUES.blue],
  archive: ["archiving", HUES.sand],
  configure: ["configuring", HUES.teal],
  generate: ["generating", HUES.purple],
  test: ["testing", HUES.yellow],
  lto: ["link-time optimization", HUES.orange],
  header: ["header", HUES.sky],
  template: ["template", HUES.yellow],
  gc: ["garbage collection", HUES.pink],
  code: ["code", HUES.blue],
  data: ["data", HUES.orange],
  debug: ["debug", HUES.purple],
  other: ["other", HUES.grey],
};

/** @param {string} tint */
export const titleOf = (tint) => (Object.hasOwn(TINTS, tint) ? TINTS[tint][0] : tint);

/** @param {unknown} tint a tint, or its title */
export function colourOf(tint) {
  return Object.entries(TINTS).find(([key, [title]]) => key === tint || title === tint)?.[1][1] ?? HUES.grey;
}

/** @param {[title: string, colour: string][]} entries */
export function legend(entries) {
  const items = entries.map(([title, colour]) =>
    element("li", {}, element("i", { style: `background:${colour}` }), title),
  );
  return element("ul", { class: "legend" }, ...items);
}

/** @param {Set<unknown>} tints */
export function tintLegend(tints) {
  return legend(Object.keys(TINTS).flatMap((tint) => (tints.has(tint) ? [TINTS[tint]] : [])));
}

/** A colour of the style sheet, in the theme in force. @param {string} name */
export function themed(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** Follows the system until it is pressed. Each change sends "themechange" to the window. */
export function themeSwitch() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const toggle = button({}, () => setDark(toggle.ariaPressed !== "true"), "Dark");
  /** @param {boolean} dark */
  function setDark(dark) {
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    toggle.ariaPressed = String(dark);
    dispatchEvent(new Event("themechange"));
  }
  system.addEventListener("change", () => setDark(system.matches));
  setDark(system.matches);
  return toggle;
}

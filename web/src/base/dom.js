// Making elements. A string always becomes text, never markup.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null | undefined>} attributes left out where null or undefined
 * @param {Child[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value != null) made.setAttribute(name, String(value));
  }
  return fill(made, ...children);
}

/**
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.filter((child) => child != null && child !== false));
  return parent;
}

/**
 * @param {Parameters<typeof element>[1]} attributes
 * @param {() => void} action
 * @param {Child[]} children
 */
export function button(attributes, action, ...children) {
  const made = element("button", { type: "button", ...attributes }, ...children);
  made.addEventListener("click", action);
  return made;
}

/** @param {string} title @param {Child[]} children */
export function card(title, ...children) {
  return element("section", { class: "card", tabindex: -1 }, element("h2", {}, title), ...children);
}

/** Lets an address scroll to the card. @param {string} key @param {HTMLElement | null | undefined | false} target */
export function markCard(key, target) {
  if (target) target.dataset.card = key;
  return target;
}

/** @param {string | null | undefined | false} text */
export function note(text) {
  return text ? element("p", { class: "note" }, text) : null;
}

/** Side by side where there is room. @param {Child[]} children */
export function columns(...children) {
  return children.some(Boolean) && element("div", { class: "columns" }, ...children);
}

/** @param {string} label @param {(text: string) => void} search */
export function searchBox(label, search) {
  const input = element("input", { type: "search", placeholder: label, "aria-label": label });
  input.addEventListener("input", () => search(input.value));
  return input;
}

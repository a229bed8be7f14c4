// The state of the view, which the URL's fragment holds as "#TAB?KEY=VALUE&KEY=VALUE".
// A control changes the address, and a watcher redraws from it, so links, reload and Back all work.

/** @typedef {Record<string, string | null | undefined>} Changes null or undefined removes a parameter */

/** The parameter that names a card to scroll to. It lasts until the next change. */
export const TARGET_KEY = "show";

/** Whether the parameter describes the dialog, which no tab owns. @param {string} key */
export const isDialogParameter = (key) => /^(details(\..*)?|unit|image|find)$/.test(key);

// Browsers limit the rate of calls to the History API.
const DEFERRED_WRITE_MILLISECONDS = 150;

let tab = "";
let parameters = new URLSearchParams();
let deferredWrite = 0;
/** @type {Set<{owner: Element, update: () => void}>} */
const watchers = new Set();

function notifyWatchers() {
  for (const watcher of [...watchers]) {
    if (watcher.owner.isConnected) watcher.update();
    else watchers.delete(watcher);
  }
}

function readLocation() {
  clearTimeout(deferredWrite);
  const [name, ...query] = location.hash.slice(1).split("?");
  [tab, parameters] = [name, new URLSearchParams(query.join("?"))];
  notifyWatchers();
}

addEventListener("popstate", readLocation);
addEventListener("hashchange", readLocation);
readLocation();

export const getTab = () => tab;

/** @param {string} key */
export const getParameter = (key) => parameters.get(key);

/** The parameters whose keys start with `prefix`, keyed without it. @returns {Record<string, string>} */
export function getParameters(prefix = "") {
  return Object.fromEntries([...parameters].flatMap(([key, value]) => (key.startsWith(prefix) ? [[key.slice(prefix.length), value]] : [])));
}

/** @param {string} tabKey @param {Changes} values */
export function formatAddress(tabKey, values = {}) {
  const query = new URLSearchParams(Object.entries(values).flatMap(([key, value]) => (value == null ? [] : [[key, value]])));
  return `#${tabKey}${query.size ? `?${query}` : ""}`;
}

/** The parameters of the history entry that this one was pushed from. @returns {Record<string, string>} */
export const getPreviousParameters = () => history.state?.previous ?? {};

/**
 * @param {Changes} changes
 * @param {"push" | "replace" | "defer"} mode "defer" replaces the entry after a run of changes, as while dragging
 */
export function updateAddress(changes, mode = "push") {
  const previous = getParameters();
  const address = formatAddress(tab, { ...previous, [TARGET_KEY]: null, ...changes });
  if (address === formatAddress(tab, previous)) return;
  const replaceEntry = () => history.replaceState(history.state, "", address);
  clearTimeout(deferredWrite);
  if (mode === "push") history.pushState({ previous }, "", address);
  else if (mode === "replace") replaceEntry();
  else deferredWrite = setTimeout(replaceEntry, DEFERRED_WRITE_MILLISECONDS);
  parameters = new URLSearchParams(address.split("?")[1]);
  notifyWatchers();
}

/**
 * Calls `apply` now, and whenever the result of `select` changes while `owner` is in the document.
 * @template State
 * @param {Element} owner
 * @param {() => State} select reads the address; its result is compared as JSON
 * @param {(state: State) => void} apply
 */
export function watchAddress(owner, select, apply) {
  /** @type {string | undefined} */
  let lastJson;
  function update() {
    const state = select();
    const json = JSON.stringify([state]);
    if (json === lastJson) return;
    lastJson = json;
    apply(state);
  }
  watchers.add({ owner, update });
  update();
}

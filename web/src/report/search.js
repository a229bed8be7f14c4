// Finds names, and rows of the tables that the tabs show.
import { getParameter, updateAddress, watchAddress } from "../base/address.js";
import { element, fill, note, searchBox } from "../base/dom.js";
import { abbreviateHeaders, formatCount } from "../base/format.js";
import { createMatcher, isText, searchRows } from "../widgets/rows.js";
import { formatTableAddress, nameLink } from "../widgets/table.js";

/** @import { Subjects, Table } from "../widgets/table.js" */
/** @typedef {{nouns: Map<string, string>, tables: {tab: {key: string, title: string}, table: Table}[]}} SearchIndex */

const MAX_NAME_COUNT = 50;

/** Whether `query` is the whole text, its short form, or its last path components. @param {unknown} text @param {string} query */
function isExactMatch(text, query) {
  if (typeof text !== "string") return false;
  const lowered = text.toLowerCase();
  return lowered === query || lowered.endsWith(`/${query}`) || abbreviateHeaders(text).toLowerCase() === query;
}

/** Exact names, tables with an exact cell, other names, other tables. @param {SearchIndex} index @param {string} query @param {Subjects} subjects */
function drawResults({ nouns, tables }, query, subjects) {
  const lowered = query.toLowerCase();
  const names = [...nouns.keys()].filter(createMatcher(query));
  const { exact = [], partial = [] } = Object.groupBy(names, (name) => (isExactMatch(name, lowered) ? "exact" : "partial"));
  const drawName = (/** @type {string} */ name) => element("li", {}, nameLink(name, subjects), element("small", {}, ` ${nouns.get(name)}`));
  const tableResults = tables.flatMap(({ tab, table }) => {
    const rows = searchRows(table, query);
    if (!rows.length) return [];
    const link = element("a", { class: "name", href: formatTableAddress(tab.key, table.key, { search: query }) }, table.title);
    const item = element("li", {}, link, element("small", {}, ` ${formatCount(rows.length, "row")}, in the tab ${tab.title}`));
    const columns = table.columns.filter(isText);
    return { item, isExact: rows.some((row) => columns.some(({ key }) => isExactMatch(row[key], lowered))) };
  });
  const listTables = (/** @type {boolean} */ isExact) => tableResults.filter((result) => result.isExact === isExact).map(({ item }) => item);
  const cut = names.length > MAX_NAME_COUNT ? ` The first ${MAX_NAME_COUNT} names are listed.` : "";
  const status = `${formatCount(names.length, "name")} and ${formatCount(tableResults.length, "table")} in this file.${cut}`;
  return [
    element("p", { class: "note", role: "status" }, status),
    element(
      "ul",
      { class: "found" },
      ...exact.slice(0, MAX_NAME_COUNT).map(drawName),
      ...listTables(true),
      ...partial.slice(0, Math.max(MAX_NAME_COUNT - exact.length, 0)).map(drawName),
      ...listTables(false),
    ),
  ];
}

/** @param {SearchIndex} index @param {Subjects} subjects */
export function drawSearch(index, subjects) {
  const results = element("div", { class: "card" });
  const input = searchBox("A name, FILE:LINE, or any text of a table", (text) => updateAddress({ find: text }, "replace"));
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    /** @type {HTMLElement | null} */ (results.querySelector(".found .name"))?.click();
  });
  watchAddress(
    results,
    () => getParameter("find") ?? "",
    (text) => {
      input.value = text;
      const query = text.trim();
      fill(results, ...(query ? drawResults(index, query, subjects) : [note("Enter opens the first result.")]));
    },
  );
  return [input, results];
}

// A table that sorts and filters, and draws only as many rows as were asked for. Its parameters in
// the address are KEY.search, KEY.sort, KEY.rows, and KEY.COLUMN for an exact value.
import { TARGET_KEY, formatAddress, getParameters, updateAddress, watchAddress } from "../base/address.js";
import { button, card, element, fill, note, searchBox } from "../base/dom.js";
import { figure, formatCount, formatNumber, formatShare, shorten } from "../base/format.js";
import { toWords } from "../base/labels.js";
import { isText, listShownColumns, searchRows, sortRows } from "./rows.js";

/** @import { Child } from "../base/dom.js" */
/** @typedef {Record<string, any>} Row */
/**
 * @typedef {object} Column
 * @property {string} key
 * @property {string | null} title null for one that only a subject's details show
 * @property {string} type
 * @property {(row: Row) => Child} [draw]
 */
/**
 * @typedef {object} Table
 * @property {string} key
 * @property {string} title
 * @property {Column[]} columns
 * @property {Row[]} rows
 * @property {string | null} [note]
 * @property {string} [share] the column whose share of `total` stands beside each row
 * @property {string} [main] the column that a narrow screen shows beside the name
 * @property {number} [total]
 * @property {number} [folded] how many rows `rest` stands for
 * @property {Row} [rest]
 */
/** @typedef {{unit?: string | null, image?: string | null}} Context the part of the build in which a name was found */
/**
 * @typedef {object} Subjects
 * @property {(name: string) => boolean} knows
 * @property {(name: string, context?: Context) => void} open
 * @property {string} prefix of the parameters of the widgets that are drawn with it
 */

const FIRST_ROWS = 12;
const MORE_ROWS = 100;

/** @param {Column} column */
const classOf = (column) => (isText(column) || column.type === "bar" ? column.type : "number");

/** @param {Column} column */
const getHeading = (column) => column.title || toWords(column.key);

/**
 * The address of a table's matching rows.
 * @param {string} tab
 * @param {string} key of the table
 * @param {Record<string, string | null | undefined>} filter exact values by column, or `search`
 */
export function formatTableAddress(tab, key, filter = {}) {
  const entries = Object.entries(filter).map(([column, value]) => [`${key}.${column}`, value]);
  return formatAddress(tab, { ...Object.fromEntries(entries), [TARGET_KEY]: key });
}

/** A name, which opens its details if it has any. @param {string} name @param {Subjects} [subjects] @param {Context} [context] */
export function nameLink(name, subjects, label = shorten(name), context) {
  const attributes = { class: "name", title: label === name ? null : name };
  return subjects?.knows(name) ? button(attributes, () => subjects.open(name, context), label) : element("span", attributes, label);
}

/** @param {Column} column @param {Row} row @param {Subjects} [subjects] */
export function drawCell(column, row, subjects) {
  const value = row[column.key];
  if (column.draw) return column.draw(row);
  if (value == null || column.type === "prose") return value;
  if (column.key === "location" && subjects?.knows(row.file)) {
    return button({ class: "name", title: value }, () => subjects.open(row.file, {}), shorten(value));
  }
  return isText(column) ? nameLink(value, subjects, shorten(value), row.context) : figure(column.type, value);
}

/** @param {number} fraction @param {string} [colour] */
export function meter(fraction, colour = "var(--bar)") {
  const style = `width:${100 * Math.min(fraction, 1)}%;background:${colour}`;
  return element("span", { class: "meter" }, element("i", { style }));
}

/** @param {Table} table @param {Column[]} shown */
function findMainColumn({ main, share }, shown) {
  const preferred = [main, share, "change"].map((key) => shown.find((column) => column.key === key));
  return preferred.find(Boolean) ?? shown.slice(1).find((column) => !isText(column));
}

/** @param {Table} table @param {Subjects} [subjects] @param {number} [firstRows] */
export function tableCard(table, subjects, firstRows = FIRST_ROWS) {
  const { share, total = 0 } = table;
  const prefix = `${subjects?.prefix ?? ""}${table.key.replace(".", "_by_")}.`;
  const shown = listShownColumns(table);
  const mainColumn = findMainColumn(table, shown);
  const body = element("tbody");
  const filters = element("div", { class: "filters" });
  const status = element("p", { class: "note", role: "status" });
  const more = button({}, showMore, "Show more");
  const search = searchBox("Search this table", (text) => setState({ search: text || null, rows: null }, "replace"));

  /** @param {Record<string, string | null>} changes @param {"push" | "replace"} mode */
  function setState(changes, mode) {
    updateAddress(Object.fromEntries(Object.entries(changes).map(([key, value]) => [prefix + key, value])), mode);
  }

  function showMore() {
    const rowCount = body.rows.length;
    setState({ rows: String(rowCount + MORE_ROWS) }, "replace");
    if (!more.hidden) return;
    // A hidden button would drop the focus to the top of the page.
    body.rows[rowCount].tabIndex = -1;
    body.rows[rowCount].focus();
  }

  /** @param {Row} row */
  function drawRow(row) {
    const cells = shown.map((column) =>
      element(
        "td",
        { class: classOf(column), "data-column": column.key, "data-label": column.title, "data-main": column === mainColumn ? "" : null },
        drawCell(column, row, subjects),
      ),
    );
    const part = share && row[share];
    return element(
      "tr",
      { class: row === table.rest ? "rest" : null },
      ...cells,
      !!share && element("td", { class: "share" }, ...(part ? [formatShare(part, total), meter(part / total)] : [])),
    );
  }

  /** @param {Column} column @param {string} value */
  function drawFilter(column, value) {
    function removeFilter() {
      setState({ [column.key]: null, rows: null }, "push");
      made.focus();
    }
    const text = `${getHeading(column)}: ${shorten(value)}`;
    return button({ "aria-label": `Remove the filter ${text}` }, removeFilter, `${text} ×`);
  }

  /** @param {Record<string, string | undefined>} state */
  function draw(state) {
    const query = state.search?.trim();
    const exactColumns = table.columns.filter((column) => isText(column) && state[column.key] != null);
    const [, minus, sortKey] = state.sort?.match(/^(-?)(.*)$/) ?? [];
    const sortIndex = shown.findIndex((column) => column.key === sortKey);
    let found = table.rows.filter((row) => exactColumns.every(({ key }) => row[key] === state[key]));
    if (query) found = searchRows(table, query, found);
    if (sortIndex >= 0) found = sortRows(found, sortKey, minus ? -1 : 1);
    headers.forEach((header, index) => (header.ariaSort = index !== sortIndex ? null : minus ? "descending" : "ascending"));

    const requestedCount = Math.max(Math.trunc(Number(state.rows)) || 0, firstRows);
    // A button for a few more rows would take as much room as they do.
    const rowCount = found.length <= requestedCount + 5 ? found.length : requestedCount;
    const isFiltered = !!query || exactColumns.length > 0;
    more.hidden = rowCount === found.length;
    search.value = state.search ?? "";
    search.hidden = !query && document.activeElement !== search && table.rows.length <= firstRows + 5;
    fill(filters, ...exactColumns.map((column) => drawFilter(column, state[column.key] ?? "")));
    fill(body, ...found.slice(0, rowCount).map(drawRow), more.hidden && !isFiltered && table.rest && drawRow(table.rest));
    fill(
      status,
      (isFiltered || !more.hidden) && `${formatNumber("count", rowCount)} of ${formatCount(found.length, isFiltered ? "matching row" : "row")}. `,
      !!table.folded && `Folded away, and not in this file: ${formatCount(table.folded, "row")}.`,
    );
  }

  /** @param {Column} column @param {number} index */
  function sortBy(column, index) {
    const ascending = headers[index].ariaSort ? headers[index].ariaSort === "descending" : isText(column);
    setState({ sort: (ascending ? "" : "-") + column.key }, "replace");
  }

  const headers = shown.map((column, index) =>
    element("th", { scope: "col", class: classOf(column) }, button({}, () => sortBy(column, index), getHeading(column))),
  );
  const head = element("tr", {}, ...headers, !!share && element("th", { class: "share", scope: "col" }, "share"));
  const made = card(
    table.title,
    search,
    note(table.note),
    filters,
    element("div", { class: "scroller" }, element("table", { "aria-label": table.title }, element("thead", {}, head), body)),
    element("div", { class: "toolbar" }, status, more),
  );
  made.dataset.table = made.dataset.card = table.key;
  watchAddress(made, () => getParameters(prefix), draw);
  return made;
}

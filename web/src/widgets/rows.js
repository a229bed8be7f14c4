// Selecting and ordering the rows of a table.
import { abbreviateHeaders } from "../base/format.js";

/** @import { Column, Row, Table } from "./table.js" */

/** @param {Column} column */
export const isText = (column) => ["text", "prose", "symbol"].includes(column.type);

/** The columns that have a title and a value in some row. @param {Table} table */
export function listShownColumns({ columns, rows }) {
  return columns.filter((column) => column.title != null && (column.draw || rows.some((row) => row[column.key] != null)));
}

/** Whether `text` holds `query`, with a header's short name too. "a.c:12" does not match "a.c:120". @param {string} query in lower case */
export function createMatcher(query) {
  const pattern = new RegExp(RegExp.escape(query) + (/:\d+$/.test(query) ? "(?!\\d)" : ""), "i");
  return (/** @type {string | null | undefined} */ text) => text != null && (pattern.test(text) || pattern.test(abbreviateHeaders(text)));
}

/** The rows with `query` in a column of text that the table shows. @param {Table} table @param {string} query */
export function searchRows(table, query, rows = table.rows) {
  const matches = createMatcher(query);
  const columns = listShownColumns(table).filter(isText);
  return rows.filter((row) => columns.some(({ key }) => matches(row[key])));
}

/** Rows with no value come last in either direction. @param {Row[]} rows @param {string} key @param {number} direction */
export function sortRows(rows, key, direction = -1) {
  return rows.toSorted(({ [key]: left }, { [key]: right }) =>
    left == null || right == null ? Number(left == null) - Number(right == null) : direction * (Number(left > right) - Number(left < right)),
  );
}

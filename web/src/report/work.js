// Compile work: the rankings of the tables of times, by a cost that does not vary between runs.
import { element } from "../base/dom.js";
import { figure } from "../base/format.js";
import { tiles } from "../widgets/bars.js";
import { sortRows } from "../widgets/rows.js";

/** @import { Table } from "../widgets/table.js" */
/** @import { Report } from "./document.js" */

/** @type {[source: string, title: string, ranking: string, columnTitles: Record<string, string>][]} */
const RANKINGS = [
  ["units", "Units by work", "work", { work: "work" }],
  ["headers", "Headers by work", "inclusive_work", { count: "included", inclusive_work: "inclusive work", work: "own work" }],
  ["template_sets", "Templates by work", "inclusive_work", { count: "instantiated", inclusive_work: "inclusive work", work: "own work" }],
  ["functions", "Functions by work", "work", { count: "copies", work: "work" }],
];

export const WORK_TABLE_KEYS = RANKINGS.map(([source]) => `${source}_work`);

/** @param {Report} report @returns {Table[]} */
export function buildWorkTables(report) {
  return RANKINGS.flatMap(([source, title, main, columnTitles]) => {
    const table = report.tables.get(source);
    const rows = sortRows(table?.rows.filter((row) => row[main] != null) ?? [], main);
    if (!table || !rows.length) return [];
    const columns = table.columns.flatMap((column, index) =>
      index === 0 ? column : column.key in columnTitles ? { ...column, title: columnTitles[column.key] } : [],
    );
    const note = table.folded ? "The rows in this file were selected by time." : null;
    return { key: `${source}_work`, title, columns, rows, main, note, folded: table.folded };
  });
}

/** @param {Report} report */
export function drawWorkTotals({ metrics }) {
  const totals = metrics.filter((metric) => /^work\.(total|frontend|backend)$/.test(metric.name));
  return tiles(
    totals.map(({ title, value, lower_bound }) => [title, value == null ? "unavailable" : element("span", {}, lower_bound && "≥ ", figure("work", value))]),
  );
}

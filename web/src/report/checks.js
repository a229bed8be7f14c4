// The funnel of each kind of check, what became of the virtual calls, and the optimizer's remarks.
// A bar links to its rows in the table below.
import { card, element, note } from "../base/dom.js";
import { getLabel } from "../base/labels.js";
import { HUES } from "../base/theme.js";
import { bars } from "../widgets/bars.js";
import { formatTableAddress } from "../widgets/table.js";

/** @import { Table } from "../widgets/table.js" */

/** @type {Record<string, string>} */
const OUTCOME_COLOURS = { bound: HUES.sky, direct: HUES.blue, guarded: HUES.blue, partial: HUES.blue, virtual: HUES.orange };

/** @param {Table} checks */
export function funnels(checks) {
  const points = checks.columns.filter((column) => column.type === "count");
  const groups = Map.groupBy(checks.rows, (row) => (points.some(({ key }) => row[key]) ? null : (row.state ?? "none found")));
  const drawn = (groups.get(null) ?? []).map((row) => {
    const href = formatTableAddress("checks", "sites", { kind: getLabel("kind", row.name) });
    const list = points
      .filter(({ key }) => row[key] != null)
      .map(({ key, title }) => ({ label: title, value: row[key], href, colour: key === "count" ? HUES.orange : HUES.blue }));
    return element("div", { "data-check": row.name }, element("h3", {}, row.title), bars(list, "count"), note(row.state));
  });
  const others = [...groups].map(
    ([state, rows]) => state && note(`${state[0].toUpperCase()}${state.slice(1)}: ${rows.map((row) => row.title).join("; ")}.`),
  );
  return card(checks.title, note(checks.note), element("div", { class: "multiples" }, ...drawn), ...others);
}

/** @param {Table} calls */
export function outcomes(calls) {
  const list = calls.rows.map((row) => ({
    label: row.title,
    value: row.count,
    colour: OUTCOME_COLOURS[row.name] ?? HUES.grey,
    href: formatTableAddress("checks", "sites", { kind: getLabel("kind", "virtual_call"), outcome: getLabel("outcome", row.name) }),
  }));
  return card(calls.title, note(calls.note), element("div", { "data-parts": calls.key }, bars(list, "count", calls.total)));
}

/** @param {Table} counts */
export function drawRemarkCounts(counts) {
  const groups = [...Map.groupBy(counts.rows, (row) => row.kind)].map(([kind, rows]) => {
    const list = rows.map(({ outcome, count }) => ({
      label: outcome,
      value: count,
      colour: outcome === "missed" ? HUES.orange : HUES.blue,
      href: formatTableAddress("remarks", "remarks", { kind, outcome }),
    }));
    const total = rows.reduce((sum, row) => sum + row.count, 0);
    return element("div", { "data-remarks": kind }, element("h3", {}, kind), bars(list, "count", total));
  });
  return card(counts.title, element("div", { class: "multiples" }, ...groups));
}

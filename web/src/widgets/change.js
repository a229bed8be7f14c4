// How one change is shown: growth in orange, shrinkage in blue, and noise in grey.
import { element } from "../base/dom.js";
import { figure, formatNumber } from "../base/format.js";
import { HUES, legend } from "../base/theme.js";

/** @typedef {{measure: string, old: number | null, new: number | null, change: number | null, margin?: number | null, within_noise?: boolean}} Change */

/** @param {Change} row */
const directionOf = ({ change, within_noise }) => (within_noise || !change ? "steady" : change > 0 ? "grew" : "shrank");

/** @param {Change} row */
export function signedChange(row) {
  if (row.change == null) return null;
  const text = (row.change > 0 ? "+" : "") + formatNumber(row.measure, row.change);
  return element("data", { value: row.change, class: directionOf(row) }, text);
}

/** With its margin, where there were runs enough to measure one. @param {Change} row */
export function percentChange({ old, change, margin }) {
  if (!old || !change) return "";
  const percent = (100 * change) / old;
  const spread = margin ? ` ±${((100 * margin) / old).toFixed(1)}%` : "";
  return `${percent > 0 ? "+" : ""}${percent.toFixed(Math.abs(percent) < 0.1 ? 2 : 1)}%${spread}`;
}

/** A bar to either side of zero, and a whisker for its margin. @param {Change} row @param {number} reach the change at either edge */
export function changeBar(row, reach) {
  const [change, margin] = [row.change ?? 0, row.margin ?? 0];
  /** @param {number} from @param {number} to */
  const between = (from, to) => `left:${50 + (50 * from) / reach}%;width:${(50 * (to - from)) / reach}%`;
  return element(
    "span",
    { class: "change-bar" },
    element("i", { class: directionOf(row), style: between(Math.min(change, 0), Math.max(change, 0)) }),
    margin > 0 && element("b", { style: between(change - margin, change + margin) }),
  );
}

export const changeLegend = () =>
  legend([
    ["grew", HUES.orange],
    ["shrank", HUES.blue],
    ["within noise", HUES.grey],
  ]);

/** @param {"old" | "new"} side */
function sideColumn(side) {
  const draw = (/** @type {any} */ row) => (row[side] == null ? "n/a" : figure(row.measure, row[side]));
  return { key: side, title: side, type: "count", draw };
}

/** For a table whose rows are changes. @type {import("./table.js").Column[]} */
export const CHANGE_COLUMNS = [
  sideColumn("old"),
  sideColumn("new"),
  { key: "change", title: "change", type: "count", draw: (row) => signedChange(/** @type {Change} */ (row)) },
  { key: "relative", title: "%", type: "ratio", draw: (row) => percentChange(/** @type {Change} */ (row)) },
];

/** Adds what the percentage column sorts by. @template {Change} Row @param {Row} row */
export const sortable = (row) => ({ ...row, relative: row.old && row.change != null ? row.change / row.old : null });

// The tabs of a diff, whose document schema/diff.schema.json describes.
import { card, element, note } from "./base/dom.js";
import { formatCount, formatLocation, formatNumber } from "./base/format.js";
import { addCheckTitles, getLabel, toWords } from "./base/labels.js";
import { metricRank } from "./base/metrics.js";
import { tiles } from "./widgets/bars.js";
import { CHANGE_COLUMNS, changeBar, changeLegend, percentChange, signedChange, sortable } from "./widgets/change.js";
import { showShell } from "./widgets/shell.js";
import { tableCard } from "./widgets/table.js";

/** @import { Change } from "./widgets/change.js" */
/** @import { Line } from "./widgets/shell.js" */
/** @import { Row } from "./widgets/table.js" */
/** @typedef {Change & {name: string, title: string, image: string | null, headline: boolean, verdict: string, reason: string | null, conclusion: string | null}} Metric */
/** @typedef {{kind: string, measure: string, total_rows: number, rows: (Omit<Change, "measure"> & {name: string, note: string | null, category?: string, conclusion?: string})[]}} Causes */
/** @typedef {{title: string, lines: Line[], old: Row, new: Row, metrics: Metric[], causes: Causes[], total_sites: number, sites: Row[], check_titles: Record<string, string>, omitted_metrics?: number}} Diff */

const MAX_TILE_COUNT = 8;
const SUMMARY_ROWS = 5;

/** @type {Record<string, string>} */
const CAUSE_TITLES = {
  units: "Size by unit",
  symbols: "Size by symbol",
  sections: "Size by section",
  includes: "Headers that came or went",
  stages: "Time by stage",
  function_times: "Time by function",
  families: "Time by family of passes",
  passes: "Time by pass",
  unit_times: "Time by unit",
  work: "Compile work by cause",
  unit_work: "Compile work by unit",
};

/** The column whose identifiers name the rows of a kind of cause. @type {Record<string, string>} */
const ENUMERATED_CAUSES = { stages: "stage", families: "family" };

/** @param {Causes} causes @param {number} [firstRows] */
function causesCard({ kind, measure, total_rows, rows: listed }, firstRows) {
  const rows = listed.map((row) =>
    sortable({
      ...row,
      measure,
      name: kind in ENUMERATED_CAUSES ? getLabel(ENUMERATED_CAUSES[kind], row.name) : row.name,
      category: row.category && getLabel("category", row.category),
      note: row.within_noise ? row.conclusion : row.note,
    }),
  );
  const reach = rows.reduce((most, row) => Math.max(most, Math.abs(row.change ?? 0) + (row.margin ?? 0)), 0) || 1;
  const whiskers = rows.some((row) => row.margin) ? "A whisker spans the confidence interval of its change." : null;
  const table = {
    key: kind,
    title: CAUSE_TITLES[kind] ?? toWords(kind),
    note: whiskers,
    rows,
    folded: total_rows - rows.length,
    columns: [
      { key: "name", title: "name", type: "symbol" },
      { key: "category", title: "kind", type: "text" },
      ...CHANGE_COLUMNS,
      { key: "change", title: "less · more", type: "bar", draw: (/** @type {any} */ row) => changeBar(row, reach) },
      { key: "note", title: "note", type: "prose" },
      { key: "decisions", title: "the optimizer", type: "prose" },
    ],
  };
  return tableCard(table, undefined, firstRows);
}

/** @param {string} key @param {string} title @param {Metric[]} metrics */
function metricsCard(key, title, metrics) {
  const rows = metrics.map((metric) => sortable({ ...metric, note: metric.reason ?? metric.conclusion }));
  const columns = [
    { key: "title", title: "metric", type: "prose" },
    { key: "image", title: "image", type: "text" },
    ...CHANGE_COLUMNS,
    { key: "note", title: "note", type: "prose" },
    { key: "name", title: "name in a rule", type: "prose" },
  ];
  return rows.length > 0 && tableCard({ key, title, columns, rows }, undefined, 25);
}

/** @param {Diff} diff @param {number} [firstRows] */
function sitesCard({ sites, total_sites }, firstRows) {
  const rows = sites.map((site) => ({
    function: site.function ?? "[unnamed]",
    event: getLabel("event", site.event),
    location: formatLocation(site.file, site.line),
    kind: getLabel("kind", site.kind),
    old: site.old && getLabel("outcome", site.old),
    new: getLabel("outcome", site.new),
  }));
  const columns = [
    { key: "function", title: "function", type: "symbol" },
    { key: "location", title: "at", type: "text" },
    { key: "event", title: "change", type: "text" },
    { key: "kind", title: "kind", type: "text" },
    { key: "old", title: "was", type: "text" },
    { key: "new", title: "is", type: "text" },
  ];
  const table = { key: "sites", title: "Checks and virtual calls", columns, rows, main: "event", folded: total_sites - rows.length };
  return rows.length > 0 && tableCard(table, undefined, firstRows);
}

/** @param {Diff} diff */
function sidesCard(diff) {
  const columns = [
    { key: "side", title: "side", type: "text" },
    { key: "label", title: "input", type: "text" },
    { key: "toolchain", title: "toolchain", type: "text" },
    { key: "runs", title: "runs", type: "count" },
    { key: "units", title: "units", type: "count" },
    { key: "unrecorded_objects", title: "objects without a record", type: "count" },
  ];
  const rows = [
    { side: "old", ...diff.old },
    { side: "new", ...diff.new },
  ];
  return tableCard({ key: "sides", title: "What was compared", columns, rows });
}

/** @param {Metric} metric @returns {Parameters<typeof tiles>[0][number]} */
function tileOf(metric) {
  const { name, title, image, measure, old, new: now, conclusion } = metric;
  const remark = [conclusion, percentChange(metric)].filter(Boolean).join(", ");
  return [
    element("span", { title: name }, title, image && ` of ${image}`),
    signedChange(metric),
    `${formatNumber(measure, old ?? NaN)} → ${formatNumber(measure, now ?? NaN)}${remark && ` (${remark})`}`,
  ];
}

/** @param {Metric} left @param {Metric} right */
const largerChange = (left, right) => (Math.abs(right.change ?? 0) > Math.abs(left.change ?? 0) ? right : left);

/** @param {Diff} diff */
export function showDiff(diff) {
  addCheckTitles(diff.check_titles);
  /** @type {Metric[]} */
  const metrics = diff.metrics.map((metric) => ({ ...metric, within_noise: metric.verdict === "within_noise" }));
  const judged = (/** @type {string} */ verdict) => metrics.filter((metric) => metric.verdict === verdict);
  const causes = diff.causes.filter((list) => list.rows.length);
  const headlines = [...judged("changed"), ...judged("within_noise")].filter((metric) => metric.headline);
  // One tile a metric: the whole build's, or else that of the image that changed most.
  const leading = [...Map.groupBy(headlines, (metric) => metric.name).values()]
    .map((all) => all.find((metric) => !metric.image) ?? all.reduce(largerChange))
    .sort((left, right) => metricRank(left.name) - metricRank(right.name));

  function summary() {
    const proven = causes.filter((list) => list.rows.some((row) => !row.within_noise));
    return [
      tiles(leading.slice(0, MAX_TILE_COUNT).map(tileOf)),
      proven.length ? changeLegend() : card("Causes", note("No unit, symbol or pass changed by more than its noise.")),
      ...proven.map((list) => causesCard(list, SUMMARY_ROWS)),
      sitesCard(diff, SUMMARY_ROWS),
      sidesCard(diff),
    ];
  }

  /** @param {string} key @param {string} title @param {Causes[]} lists */
  const causesTab = (key, title, lists) =>
    lists.length ? [{ key, title, draw: () => [changeLegend(), ...lists.map((list) => causesCard(list))] }] : [];

  showShell(diff, [
    { key: "summary", title: "Summary", draw: summary },
    ...causesTab("size", "Size", causes.filter((list) => list.measure === "bytes")),
    ...causesTab("work", "Work", causes.filter((list) => list.measure === "work")),
    ...causesTab("time", "Time", causes.filter((list) => list.measure === "seconds")),
    ...causesTab("other", "Other changes", causes.filter((list) => !["bytes", "work", "seconds"].includes(list.measure))),
    ...(diff.sites.length ? [{ key: "checks", title: "Checks and virtual calls", draw: () => [sitesCard(diff)] }] : []),
    {
      key: "metrics",
      title: "Metrics",
      draw: () => [
        note(!!diff.omitted_metrics && `Folded away, and not in this file: ${formatCount(diff.omitted_metrics, "metric")}, the unchanged ones first.`),
        metricsCard("changed", "Changed", judged("changed")),
        metricsCard("within_noise", "Within noise", judged("within_noise")),
        metricsCard("incomparable", "Not comparable", judged("incomparable")),
        metricsCard("same", "Unchanged", judged("same")),
      ],
    },
  ]);
}

// The tabs of a report.
import { button, card, columns, element, markCard, note } from "../base/dom.js";
import { figure, formatCount } from "../base/format.js";
import { flameGraph } from "../charts/flame.js";
import { timeline } from "../charts/timeline.js";
import { treemap } from "../charts/treemap.js";
import { explorer } from "../widgets/explorer.js";
import { showShell } from "../widgets/shell.js";
import { tableCard } from "../widgets/table.js";
import { drawRemarkCounts, funnels, outcomes } from "./checks.js";
import { listSubjects } from "./details.js";
import { addDialog, createSubjects, openSearch } from "./dialog.js";
import { getRows, unpack } from "./document.js";
import { GRAPH_KEY, drawIncludeGraph } from "./includes.js";
import { drawRegions } from "./references.js";
import { summary } from "./summary.js";
import { WORK_TABLE_KEYS, buildWorkTables, drawWorkTotals } from "./work.js";

/** @import { Child } from "../base/dom.js" */
/** @import { Row, Table } from "../widgets/table.js" */
/** @import { Metric, Packed } from "./document.js" */

/**
 * @typedef {object} TabPlan
 * @property {string} key
 * @property {string} title
 * @property {() => Child[]} [lead] the cards above its tables
 * @property {string[]} [charted] the tables that `lead` draws, for the search
 * @property {(string | string[])[]} tables an inner list stands side by side
 * @property {string[]} [needs] it appears if the report has one of these; by default, of `tables`
 */

const WORK_NOTE = "Work is a weighted sum of the compiler's own counters, so it is the same on every run. It is no time, and is comparable only under one compiler version.";

/** Tables that are drawn as something else, or only in a subject's details. */
const DRAWN_ELSEWHERE = /^(stages|areas|advice|checks|virtual_calls|regions|memory|remark_counts|files|referrers|unit_(facts|headers|templates|functions|spans))$/;

/** @param {Metric[]} metrics @returns {Table} */
function metricsTable(metrics) {
  /** @param {Row} row */
  const draw = (row) =>
    row.value == null ? "unavailable" : element("span", {}, row.lower_bound && "≥ ", figure(row.type, row.value));
  return {
    key: "metrics",
    title: "Metrics",
    note: "Every number that buildstats check takes a limit on.",
    rows: metrics.toSorted((left, right) => Number(left.value == null) - Number(right.value == null)),
    columns: [
      { key: "title", title: "metric", type: "prose" },
      { key: "value", title: "value", type: "count", draw },
      { key: "name", title: "name in a rule", type: "prose" },
      { key: "reason", title: "why not exact", type: "prose" },
    ],
  };
}

/** @param {Packed} packed */
export function showReport(packed) {
  const report = unpack(packed);
  for (const table of [...buildWorkTables(report), metricsTable(report.metrics)]) report.tables.set(table.key, table);
  const nouns = listSubjects(report);
  const subjects = createSubjects(report, nouns);

  /** @param {string} key @param {(table: Table, within: typeof subjects) => HTMLElement} draw */
  function drawTable(key, draw) {
    const table = report.tables.get(key);
    return table && draw(table, subjects);
  }

  /** @param {string} key @param {Parameters<typeof drawTable>[1]} draw */
  const drawChart = (key, draw) => markCard(key, drawTable(key, draw));

  /** @param {string} key @param {string} title @param {string} type @param {typeof treemap} makeChart @param {string} [remark] */
  function treeCard(key, title, type, makeChart, remark) {
    const trees = report.trees.filter((tree) => tree.type === type);
    return trees.length > 0 && card(title, note(remark), explorer(key, trees, makeChart, subjects));
  }

  /** @param {Table} jobs */
  const jobsCard = (jobs) =>
    card(
      "Steps over time",
      timeline(jobs.rows, subjects, getRows(report, "memory")),
      note(!!jobs.folded && `Folded away, and not drawn: the ${formatCount(jobs.folded, "shortest job")}.`),
    );

  /** @type {TabPlan[]} */
  const plan = [
    { key: "time", title: "Time", lead: () => [treeCard("time", "Time by unit, stage and pass", "microseconds", flameGraph)], tables: ["units", ["passes", "families"]], needs: ["stages"] },
    { key: "work", title: "Work", lead: () => [drawWorkTotals(report), treeCard("work", "Work by unit", "work", flameGraph, WORK_NOTE)], tables: WORK_TABLE_KEYS },
    { key: "timeline", title: "Timeline", lead: () => [drawTable("jobs", jobsCard)], tables: ["critical_path", "steps", "blockers", ["forecast", "parallelism"], "jobs"] },
    { key: "headers", title: "Headers and templates", lead: () => [markCard(GRAPH_KEY, drawIncludeGraph(report, subjects))], tables: ["headers", "includes", "rebuilds", "templates", "template_sets"] },
    { key: "functions", title: "Functions", tables: ["functions", "duplicates", "discarded"] },
    { key: "size", title: "Size", lead: () => [drawChart("regions", drawRegions), treeCard("size", "Bytes in the file", "bytes", treemap)], charted: ["regions"], tables: ["images", "symbols", "unit_sizes", "sections", "archives", "namespaces", "symbol_sets"] },
    { key: "checks", title: "Checks and virtual calls", lead: () => [drawChart("checks", funnels), drawChart("virtual_calls", outcomes)], charted: ["checks", "virtual_calls"], tables: ["hot_spots", "sites"], needs: ["checks"] },
    { key: "remarks", title: "Remarks", lead: () => [drawTable("remark_counts", drawRemarkCounts)], tables: ["remarks"] },
    { key: "metrics", title: "Metrics", tables: ["metrics"] },
  ];
  const placed = new Set(plan.flatMap((tab) => tab.tables.flat()));
  const unplaced = [...report.tables.keys()].filter((key) => !placed.has(key) && !DRAWN_ELSEWHERE.test(key));
  /** @type {TabPlan[]} */
  const tabs = [
    { key: "summary", title: "Summary", lead: () => summary(report, subjects), charted: ["advice"], tables: unplaced },
    ...plan.filter((tab) => (tab.needs ?? tab.tables.flat()).some((key) => report.tables.has(key))),
  ];

  /** @param {string | string[]} keys @returns {Child} */
  const drawTables = (keys) =>
    Array.isArray(keys) ? columns(...keys.map(drawTables)) : drawTable(keys, (table) => tableCard(table, subjects, keys === "metrics" ? 40 : undefined));

  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    openSearch();
  });
  showShell(
    report,
    tabs.map((tab) => ({ ...tab, draw: () => [...(tab.lead?.() ?? []), ...tab.tables.map(drawTables)] })),
    button({ "aria-keyshortcuts": "/" }, openSearch, "Find ", element("kbd", {}, "/")),
  );
  const tables = tabs.flatMap((tab) =>
    [...tab.tables.flat(), ...(tab.charted ?? [])].flatMap((key) => report.tables.get(key) ?? []).map((table) => ({ tab, table })),
  );
  addDialog(report, subjects, { nouns, tables });
}

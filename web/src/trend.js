// The tabs of a trend, whose document schema/trend.schema.json describes.
import { formatAddress, getParameter, updateAddress, watchAddress } from "./base/address.js";
import { card, columns, element, fill, note } from "./base/dom.js";
import { figure, formatCount } from "./base/format.js";
import { lineChart, subjectOf } from "./charts/lines.js";
import { CHANGE_COLUMNS, sortable } from "./widgets/change.js";
import { showShell } from "./widgets/shell.js";
import { tableCard } from "./widgets/table.js";

/** @import { Point, Series, Step } from "./charts/lines.js" */
/** @import { Line } from "./widgets/shell.js" */
/** @import { Column, Row } from "./widgets/table.js" */
/** @typedef {{title: string, lines: Line[], points: Point[], series: Series[], omitted_points?: number, omitted_series?: number}} Trend */

const MAX_CHART_COUNT = 12;
const MAX_COLUMN_COUNT = 12;
const MARKERS = "◆ marks a step to a new level, and △ a lower bound, where some work had no record.";
const ZOOM_KEY = "chart.zoom";

/** @param {string} name @param {string} text */
const drawMetricLink = (name, text) => element("a", { href: formatAddress("metrics", { metric: name }), title: name }, text);

/** @param {Point[]} points @returns {Column[]} */
function listBuildColumns(points) {
  if (points.every((point) => point.commit)) {
    return [
      { key: "label", title: "commit", type: "text" },
      { key: "subject", title: "subject", type: "prose" },
    ];
  }
  return [
    { key: "label", title: "report", type: "text" },
    { key: "number", title: "build", type: "count" },
    { key: "subject", title: "subject", type: "prose" },
  ];
}

const TOOLCHAIN_COLUMN = { key: "toolchain", title: "toolchain", type: "text" };

/** Numbers the points, makes each index relative to the first that the file holds, and says what it lacks. @param {Trend} trend @returns {Trend} */
function normalizeTrend(trend) {
  const { omitted_points: offset = 0, omitted_series: seriesCount = 0 } = trend;
  /** @template {Step} Change @param {Change} step */
  const shiftStep = (step) => ({ ...step, point: step.point - offset, previous_point: step.previous_point - offset });
  const omitted = [offset && `the ${formatCount(offset, "oldest build")}`, seriesCount && `${seriesCount.toLocaleString("en-US")} series`].filter(Boolean);
  const warning = { text: `Folded away, and not in this file: ${omitted.join(" and ")}. --image, or a shorter range, leaves room for them.`, warning: true };
  return {
    ...trend,
    lines: omitted.length ? [...trend.lines, warning] : trend.lines,
    points: trend.points.map((point, index) => ({ ...point, number: offset + index + 1 })),
    series: trend.series.map((series) => ({
      ...series,
      lower_bounds: series.lower_bounds.map((point) => point - offset),
      steps: series.steps.map(shiftStep),
      drift: series.drift && shiftStep(series.drift),
    })),
  };
}

/** @param {Point[]} points */
function buildsCard(points) {
  const rows = points.map((point) => ({
    ...point,
    time: point.time == null ? null : new Date(point.time * 1000).toJSON()?.replace(/T(.{5}).*/, " $1 UTC"),
    failed: point.failed ? "failed" : null,
    skipped_commits: point.skipped_commits || null,
  }));
  const more = [
    TOOLCHAIN_COLUMN,
    { key: "time", title: "started", type: "text" },
    { key: "skipped_commits", title: "commits before it with no report", type: "count" },
    { key: "failed", title: "state", type: "text" },
  ];
  return tableCard({ key: "points", title: "Builds", columns: [...listBuildColumns(points), ...more], rows, main: "time" });
}

/** @param {Trend} trend @param {"steps" | "drift"} key @param {string} title @param {string} remark */
function changesCard({ series, points }, key, title, remark) {
  const rows = series.flatMap(({ name, title, image, measure, [key]: changes }) =>
    [changes ?? []].flat().map((change) => {
      const { label, number, subject } = points[change.point] ?? {};
      const since = key === "drift" || change.point - change.previous_point > 1 || points[change.point]?.skipped_commits;
      return sortable({ ...change, name, title, image, measure, label, number, subject, since: since ? points[change.previous_point]?.label : null });
    }),
  );
  /** @type {Column[]} */
  const shown = [
    { key: "title", title: "metric", type: "prose", draw: (row) => drawMetricLink(row.name, row.title) },
    { key: "image", title: "image", type: "text" },
    ...listBuildColumns(points),
    { key: "since", title: "since", type: "text" },
    { key: "count", title: "changes", type: "count" },
    ...CHANGE_COLUMNS,
    { key: "cause", title: "largest cause", type: "prose" },
  ];
  return rows.length > 0 && tableCard({ key, title, note: remark, columns: shown, rows }, undefined, 40);
}

/** @param {Trend} trend */
function drawChanges(trend) {
  const cards = [
    changesCard(trend, "steps", "Steps", "Each is the first build at a new level."),
    changesCard(trend, "drift", "Drift", "Small changes that add up, of which none is a step."),
  ];
  return cards.some(Boolean) ? cards : [card("Steps", note("No metric moved to a new level."))];
}

/** @param {Series[]} all of one metric @param {Point[]} points */
function valuesCard(all, points) {
  const shown = all.slice(0, MAX_COLUMN_COUNT);
  const rows = points.map((point, index) => ({ ...point, index, ...shown.map((series) => series.values[index]) }));
  const values = shown.map((series, index) => ({
    key: String(index),
    title: subjectOf(series),
    type: series.measure,
    draw: (/** @type {Row} */ row) =>
      row[index] != null && element("span", {}, series.lower_bounds.includes(row.index) && "≥ ", figure(series.measure, row[index])),
  }));
  const cut = all.length > shown.length ? `These are ${shown.length} of ${all.length} images; --image picks any one.` : null;
  const table = { key: "values", title: "Values", note: cut, columns: [...listBuildColumns(points), TOOLCHAIN_COLUMN, ...values], rows, main: "0" };
  return tableCard(table, undefined, 40);
}

/** @param {Trend} stored */
export function showTrend(stored) {
  const trend = normalizeTrend(stored);
  const byMetric = Map.groupBy(trend.series, (series) => series.name);
  const subjects = [...new Set(trend.series.map(subjectOf))];
  const markers = trend.points.every((point) => point.commit) ? MARKERS : `Builds are numbered in the order given. ${MARKERS}`;

  /** @param {Series[]} all @param {string} [zoomKey] */
  function chartCard(all, zoomKey) {
    const { name, title, noisy } = all[0];
    const remark = element("p", { class: "note" }, zoomKey ? name : drawMetricLink(name, "Its figures"), noisy && "; differs between builds of the same sources");
    return card(title, remark, lineChart(all, trend.points, subjects, zoomKey));
  }

  function summary() {
    const headlines = [...byMetric.values()].filter((all) => all[0].headline && all.some((series) => series.values.some(Boolean)));
    return [
      note(markers),
      columns(...headlines.slice(0, MAX_CHART_COUNT).map((all) => chartCard(all))),
      note(byMetric.size > MAX_CHART_COUNT && "The tab “Every metric” has the rest."),
      buildsCard(trend.points),
    ];
  }

  function anyMetric() {
    const options = [...byMetric.values()]
      .map(([series]) => series)
      .sort((left, right) => left.title.localeCompare(right.title))
      .map(({ name, title }) => element("option", { value: name }, title === name ? name : `${title} (${name})`));
    const select = element("select", { "aria-label": "Metric" }, ...options);
    const holder = element("div", { class: "panel" });
    select.addEventListener("change", () => updateAddress({ metric: select.value }));
    watchAddress(
      holder,
      () => getParameter("metric"),
      (name) => {
        const all = byMetric.get(name ?? "") ?? byMetric.values().next().value;
        if (!all) return;
        select.value = all[0].name;
        fill(holder, chartCard(all, ZOOM_KEY), valuesCard(all, trend.points));
      },
    );
    return [select, note(markers), holder];
  }

  showShell(trend, [
    { key: "summary", title: "Summary", draw: summary },
    { key: "steps", title: "Steps", draw: () => drawChanges(trend) },
    { key: "metrics", title: "Every metric", draw: anyMetric },
  ]);
}

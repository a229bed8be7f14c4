// One metric over many builds, with a line for each image.
import { element, note } from "../base/dom.js";
import { formatCount, formatNumber, shorten } from "../base/format.js";
import { HUES, legend, themed } from "../base/theme.js";
import { axis, chart, tooltip } from "./chart.js";
import { createZoomedChart } from "./zoom.js";

/** @typedef {{label: string, commit: string | null, subject: string | null, skipped_commits: number, toolchain: string | null, time: number | null, failed: boolean, number: number}} Point `number` counts from 1 */
/** @typedef {{point: number, previous_point: number, old: number, new: number, change: number, cause: string | null}} Step */
/** @typedef {{name: string, title: string, image: string | null, measure: string, headline: boolean, noisy: boolean, values: (number | null)[], lower_bounds: number[], steps: Step[], drift: (Step & {count: number}) | null}} Series */

// Neighbours differ in their dashes too.
const COLOURS = [HUES.blue, HUES.orange, HUES.purple, HUES.teal, HUES.grey, HUES.pink];
const DASHES = ["solid", "dashed", "dotted"];
const WIDEST_LINEAR_RATIO = 30;

/** @type {Record<string, [size: number, name: string][]>} */
const UNITS = {
  bytes: [[1, "B"], [2 ** 10, "KiB"], [2 ** 20, "MiB"], [2 ** 30, "GiB"]],
  seconds: [[1e-3, "ms"], [1, "s"]],
  milliseconds: [[1, "ms"], [1e3, "s"]],
};

/** @param {Series} series */
export const subjectOf = (series) => series.image ?? "whole build";

/**
 * The axis counts in a unit in which its ticks are round. It is logarithmic where a large image
 * would otherwise flatten the small ones.
 * @param {Series[]} lines
 */
function scaleOf(lines) {
  const values = lines.flatMap((series) => series.values).filter((value) => value != null).sort((left, right) => left - right);
  const [least = 0, most = 0] = [values[0], values.at(-1)];
  const logarithmic = least > 0 && most > WIDEST_LINEAR_RATIO * least;
  const units = UNITS[lines[0].measure] ?? [[1, ""]];
  const [unit, unitName] = units.findLast(([size]) => size <= most) ?? units[0];
  return { logarithmic, unit, unitName };
}

/**
 * @param {Series[]} all of one metric
 * @param {Point[]} points
 * @param {string[]} subjects of every chart, so that an image looks the same in each
 * @param {string} [zoomKey] the parameter that holds its zoom, if it can be zoomed
 */
export function lineChart(all, points, subjects, zoomKey) {
  const lines = all.slice(0, COLOURS.length);
  const styles = lines.map((series, index) => (subjects.length <= COLOURS.length ? subjects.indexOf(subjectOf(series)) : index));
  const { logarithmic, unit, unitName } = scaleOf(lines);
  const format = (/** @type {number} */ value) => formatNumber(all[0].measure, value);

  /** @param {Series} series @param {number} point */
  function reading(series, point) {
    const value = series.values[point];
    if (value == null) return [];
    const step = series.steps.find((each) => each.point === point);
    const bound = series.lower_bounds.includes(point) ? "at least " : "";
    return [`${subjectOf(series)}: ${bound}${format(value)}${step ? `, a step from ${format(step.old)}` : ""}`, step?.cause ?? ""];
  }

  /** @param {Series} series @param {number} point */
  function marker(series, point) {
    if (series.steps.some((step) => step.point === point)) return { symbol: "diamond", symbolSize: 14 };
    if (series.lower_bounds.includes(point)) return { symbol: "emptyTriangle", symbolSize: 10 };
    return { symbol: "circle", symbolSize: points.length > 60 ? 3 : 7 };
  }

  const option = () => ({
    tooltip: {
      ...tooltip(([{ dataIndex }]) => {
        const { label, subject, toolchain, failed } = points[dataIndex];
        return [label, subject ?? "", failed ? "The build failed." : (toolchain ?? ""), ...lines.flatMap((series) => reading(series, dataIndex))];
      }),
      trigger: "axis",
      axisPointer: { lineStyle: { color: themed("muted") } },
    },
    grid: { left: 8, right: 16, top: 12, bottom: zoomKey ? 60 : 30 },
    xAxis: {
      type: "category",
      data: points.map((point) => (point.commit ? point.label : String(point.number))),
      ...axis(),
    },
    yAxis: { type: logarithmic ? "log" : "value", scale: true, splitNumber: 4, minInterval: all[0].measure === "count" ? 1 : 0, ...axis((tick) => `${tick.toLocaleString("en-US", { maximumSignificantDigits: 9 })} ${unitName}`) },
    series: lines.map((series, index) => ({
      type: "line",
      color: COLOURS[styles[index]],
      lineStyle: { type: DASHES[styles[index] % DASHES.length] },
      connectNulls: true,
      showAllSymbol: true,
      emphasis: { disabled: true },
      data: series.values.map((value, point) => ({ value: value == null ? null : value / unit, ...marker(series, point) })),
    })),
  });

  const label = `${all[0].title} by build. The tab “Every metric” has its figures.`;
  const zoomed = zoomKey ? createZoomedChart(zoomKey, label, option, "filter") : null;
  return element(
    "div",
    {},
    (zoomed ?? chart(label, option)).element,
    zoomed && element("div", { class: "toolbar" }, element("span"), ...zoomed.buttons),
    legend(lines.map((series, index) => [shorten(subjectOf(series)), COLOURS[styles[index]]])),
    note(logarithmic && "The scale is logarithmic."),
    note(all.length > lines.length && `Not drawn: ${formatCount(all.length - lines.length, "more image")}.`),
  );
}

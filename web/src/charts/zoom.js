// A chart whose horizontal axis zooms. A parameter of the address holds the range, as "25-50" in percent.
import { getParameter, updateAddress, watchAddress } from "../base/address.js";
import { button } from "../base/dom.js";
import { themed } from "../base/theme.js";
import { chart } from "./chart.js";

/** @import { EChartsCoreOption } from "echarts/core" */

const MIN_PERCENT = 1e-3;

/** @param {string} key */
function readRange(key) {
  const [start, end] = getParameter(key)?.split("-").map(Number) ?? [];
  return start >= 0 && start < end && end <= 100 ? { start, end } : { start: 0, end: 100 };
}

/** @param {number} start @param {number} end */
const formatRange = (start, end) => (start <= 0 && end >= 100 ? null : `${Number(start.toFixed(5))}-${Number(end.toFixed(5))}`);

/**
 * @param {string} key of the parameter
 * @param {string} label what it shows, for a screen reader
 * @param {() => EChartsCoreOption} option
 * @param {"filter" | "none"} filterMode "filter" rescales the vertical axis to the points in range
 * @param {Parameters<typeof chart>[2]} [listeners]
 */
export function createZoomedChart(key, label, option, filterMode, listeners) {
  let isDragging = false;

  function buildOption() {
    const shared = { ...readRange(key), filterMode, xAxisIndex: "all" };
    const slider = { height: 18, bottom: 12, showDataShadow: false, showDetail: false, brushSelect: false, borderColor: themed("line") };
    return { ...option(), dataZoom: [{ type: "inside", zoomOnMouseWheel: "ctrl", ...shared }, { type: "slider", ...slider, ...shared }] };
  }

  /** @param {any} event */
  function storeRange(event) {
    const { start, end } = event.batch?.[0] ?? event;
    isDragging = true;
    updateAddress({ [key]: formatRange(start, end) }, "defer");
    isDragging = false;
  }

  /** @param {number} factor of the width in view @param {number} shift in such widths */
  function moveRange(factor, shift) {
    const { start, end } = readRange(key);
    const width = Math.max(Math.min((end - start) * factor, 100), MIN_PERCENT);
    const from = Math.max(Math.min((start + end - width) / 2 + shift * width, 100 - width), 0);
    updateAddress({ [key]: formatRange(from, from + width) });
  }

  const view = chart(label, buildOption, { ...listeners, datazoom: storeRange });
  watchAddress(view.element, () => readRange(key), ({ start, end }) => isDragging || view.zoom(start, end));
  const buttons = [
    button({}, () => moveRange(1, -0.5), "Earlier"),
    button({}, () => moveRange(0.5, 0), "Zoom in"),
    button({}, () => moveRange(2, 0), "Zoom out"),
    button({}, () => moveRange(1, 0.5), "Later"),
  ];
  return { element: view.element, buttons };
}

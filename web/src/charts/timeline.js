// Jobs or spans in their lanes, with the critical path and the memory in use, along a time axis that zooms.
import { element, note } from "../base/dom.js";
import { figure, formatNumber, shorten } from "../base/format.js";
import { HUES, colourOf, themed, tintLegend } from "../base/theme.js";
import { axis, box, tooltip } from "./chart.js";
import { createZoomedChart } from "./zoom.js";

/** @import { Row, Subjects } from "../widgets/table.js" */

// In pixels.
const AXIS_HEIGHT = 70;
const MEMORY_HEIGHT = 70;
const MEMORY_GAP = 18;

/** @param {number} time */
const formatTime = (time) => formatNumber("microseconds", time);

/** @param {Row} row */
function describeJob({ name, step, function: subject, length, start, peak_rss_bytes: memory, critical }) {
  return [
    ...[name, step, subject].filter(Boolean).map((text) => shorten(text, 200)),
    `${formatTime(length)}, from ${formatTime(start)}`,
    memory == null ? "" : `Peak RSS ${formatNumber("bytes", memory)}`,
    critical ? "On the critical path" : "",
  ];
}

/**
 * @param {Row[]} rows each with a name, tint, lane, start and length; the longest first
 * @param {Subjects} subjects
 * @param {Row[]} levels the memory in use, each with its start and bytes
 */
export function timeline(rows, subjects, levels = []) {
  const lanes = 1 + rows.reduce((most, row) => Math.max(most, row.lane), 0);
  const end = rows.reduce((last, row) => Math.max(last, row.start + row.length), 1);
  const laneHeight = Math.max(Math.min(Math.floor(300 / lanes), 44), 4);
  const peakBytes = levels.reduce((most, level) => Math.max(most, level.bytes), 0);
  const hasCriticalPath = rows.some((row) => row.critical);

  /** The part of an interval that is in view, or null. @param {any} item @param {any} api @param {number} from @param {number} to */
  function clipInterval({ coordSys }, api, from, to) {
    const x = Math.max(api.coord([from, 0])[0], coordSys.x);
    const right = Math.min(api.coord([to, 0])[0], coordSys.x + coordSys.width);
    return right < x ? null : { x, width: right - x };
  }

  function option() {
    const outline = { stroke: themed("text"), lineWidth: laneHeight > 12 ? 2 : 1 };

    /** @param {any} item @param {any} api */
    function renderJob(item, api) {
      const row = rows[item.dataIndex];
      const interval = clipInterval(item, api, row.start, row.start + row.length);
      if (!interval) return null;
      const shape = { ...interval, y: item.coordSys.y + row.lane * laneHeight + 1, height: laneHeight - 2 };
      // Its parts are drawn over it, with their own captions.
      const caption = row.part_count ? "" : shorten(row.name, 40).replace(/^[^\s<]*\//, "");
      const drawn = box(shape, colourOf(row.tint), caption);
      return row.critical ? { ...drawn, style: { ...drawn.style, ...outline } } : drawn;
    }

    /** @param {any} item @param {any} api */
    function renderLevel(item, api) {
      const { start, bytes } = levels[item.dataIndex];
      const interval = clipInterval(item, api, start, levels[item.dataIndex + 1]?.start ?? start);
      if (!interval) return null;
      const height = (MEMORY_HEIGHT * bytes) / peakBytes;
      const shape = { x: interval.x, width: interval.width + 0.5, y: item.coordSys.y + MEMORY_HEIGHT - height, height };
      return { type: "rect", shape, style: { fill: HUES.teal } };
    }

    /** @param {Row} level */
    const describeLevel = ({ bytes, start }) => [`${formatNumber("bytes", bytes)} of memory`, `from ${formatTime(start)}`];
    const grid = { left: 64, right: 24, outerBoundsMode: "none" };
    const timeAxis = { min: 0, max: end, ...axis(formatTime) };
    const memoryAxis = { gridIndex: 1, min: 0, max: peakBytes, interval: peakBytes, ...axis((bytes) => formatNumber("bytes", bytes)) };
    /** @param {number} index @param {Row[]} items @param {typeof renderJob | typeof renderLevel} renderItem */
    const buildSeries = (index, items, renderItem) => ({
      type: "custom",
      xAxisIndex: index,
      yAxisIndex: index,
      renderItem,
      data: items.map((item) => [item.start, 0]),
    });
    const gridCount = peakBytes ? 2 : 1;
    return {
      tooltip: tooltip(({ seriesIndex, dataIndex }) => (seriesIndex ? describeLevel(levels[dataIndex]) : describeJob(rows[dataIndex]))),
      grid: [
        { ...grid, left: peakBytes ? grid.left : 24, top: 0, height: lanes * laneHeight },
        { ...grid, top: lanes * laneHeight + MEMORY_GAP, height: MEMORY_HEIGHT },
      ].slice(0, gridCount),
      xAxis: peakBytes ? [{ ...timeAxis, axisLabel: { show: false } }, { ...timeAxis, gridIndex: 1 }] : timeAxis,
      yAxis: [{ show: false }, memoryAxis].slice(0, gridCount),
      series: [buildSeries(0, rows, renderJob), buildSeries(1, levels, renderLevel)].slice(0, gridCount),
    };
  }

  const view = createZoomedChart(`${subjects.prefix}timeline.zoom`, "Timeline. A table has the same figures.", option, "none", {
    click({ seriesIndex, dataIndex }) {
      if (seriesIndex) return;
      const { function: subject, name, context } = rows[dataIndex];
      if (subjects.knows(subject ?? name)) subjects.open(subject ?? name, context);
    },
  });
  view.element.style.height = `${lanes * laneHeight + (peakBytes ? MEMORY_GAP + MEMORY_HEIGHT : 0) + AXIS_HEIGHT}px`;

  const legend = tintLegend(new Set(rows.map((row) => row.tint)));
  if (hasCriticalPath) legend.append(element("li", {}, element("i", { class: "critical" }), "on the critical path"));
  return element(
    "div",
    {},
    view.element,
    element("div", { class: "toolbar" }, legend, ...view.buttons),
    peakBytes > 0 &&
      element("p", { class: "note", "data-memory": "" }, "The lower chart sums the peak RSS of the steps that ran at once: up to ", figure("bytes", peakBytes), "."),
    note("Ctrl and the wheel zoom too, and dragging moves along."),
  );
}

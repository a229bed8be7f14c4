// An ECharts chart that follows its element's size and the theme.
import { CustomChart, LineChart, TreemapChart } from "echarts/charts";
import { DataZoomComponent, GridComponent, TooltipComponent } from "echarts/components";
import { init, use } from "echarts/core";
import { CanvasRenderer } from "echarts/renderers";
import { element } from "../base/dom.js";
import { INK, themed } from "../base/theme.js";

/** @import { ECharts, EChartsCoreOption } from "echarts/core" */

use([CustomChart, LineChart, TreemapChart, DataZoomComponent, GridComponent, TooltipComponent, CanvasRenderer]);

export const FONT = "system-ui, sans-serif";

/**
 * @param {string} label what it shows, for a screen reader
 * @param {() => EChartsCoreOption} option called for each drawing
 * @param {Record<string, (event: any) => void>} listeners by the name of an event of ECharts
 */
export function chart(label, option, listeners = {}) {
  const holder = element("div", { class: "chart", role: "img", "aria-label": label });
  /** @type {ECharts | undefined} */
  let instance;

  function redraw() {
    if (!holder.clientWidth) return;
    if (!instance) {
      instance = init(holder);
      for (const [name, listener] of Object.entries(listeners)) instance.on(name, listener);
    }
    instance.clear();
    instance.resize();
    instance.setOption({ animation: false, textStyle: { fontFamily: FONT }, ...option() });
  }

  const observer = new ResizeObserver(() => {
    if (holder.isConnected) return redraw();
    observer.disconnect();
    removeEventListener("themechange", redraw);
    instance?.dispose();
  });
  observer.observe(holder);
  addEventListener("themechange", redraw);
  return {
    element: holder,
    redraw,
    /** @param {number} start @param {number} end in percent of the axis */
    zoom: (start, end) => instance?.dispatchAction({ type: "dataZoom", start, end }, { silent: true }),
  };
}

/** ECharts would read a string as markup, so it gets elements. @param {(item: any) => string[]} linesOf */
export function tooltip(linesOf) {
  return {
    confine: true,
    transitionDuration: 0,
    backgroundColor: themed("card"),
    borderColor: themed("line"),
    textStyle: { color: themed("text") },
    formatter: (/** @type {any} */ item) =>
      element("div", { class: "tooltip" }, ...linesOf(item).map((line) => element("div", {}, line))),
  };
}

/** @param {(value: any) => string} [formatter] */
export function axis(formatter) {
  const lineStyle = { color: themed("line") };
  return {
    axisLabel: { color: themed("muted"), hideOverlap: true, formatter },
    axisLine: { lineStyle },
    axisTick: { show: false },
    splitLine: { lineStyle },
  };
}

/**
 * A labelled box, for a custom series.
 * @param {{x: number, y: number, width: number, height: number}} shape
 * @param {string} fill
 * @param {string} text
 */
export function box(shape, fill, text) {
  const labelled = shape.width > 36 && shape.height >= 13;
  return {
    type: "rect",
    shape: { ...shape, width: shape.width > 4 ? shape.width - 1 : Math.max(shape.width, 0.5), r: labelled ? 2 : 0 },
    style: { fill },
    textConfig: { position: "insideLeft", distance: 4 },
    textContent: {
      style: { text: labelled ? text : "", fill: INK, font: `12px ${FONT}`, lineHeight: 15, width: shape.width - 8, overflow: "truncate", ellipsis: "…" },
    },
  };
}

// The include graph around one file: what includes it and what it includes, with the saving of each
// directive and the cost of editing each header. The parameter `file` names the file in the middle.
import { TARGET_KEY, formatAddress, getParameter, updateAddress, watchAddress } from "../base/address.js";
import { button, card, element, fill, note } from "../base/dom.js";
import { figure, formatCount, formatLocation, shorten } from "../base/format.js";
import { sortRows } from "../widgets/rows.js";
import { formatTableAddress } from "../widgets/table.js";
import { getRows } from "./document.js";

/** @import { Row, Subjects } from "../widgets/table.js" */
/** @import { Report } from "./document.js" */

export const GRAPH_KEY = "include_graph";
const MAX_NEIGHBOUR_COUNT = 7;
const MAX_EDGE_PIXELS = 12;

/** @param {string} file */
export const formatGraphAddress = (file, parameters = {}) => formatAddress("headers", { file, ...parameters, [TARGET_KEY]: GRAPH_KEY });

/** @param {Report} report @param {string} file */
export function drawGraphLink(report, file) {
  const isInGraph = getRows(report, "includes").some((row) => row.name === file || row.file === file);
  return isInGraph && element("p", { class: "note" }, element("a", { href: formatGraphAddress(file) }, "Show it in the include graph"));
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Element[]} children */
function createSvgElement(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return fill(made, ...children);
}

/** A curve from each directive's row to the middle. @param {Row[]} directives @param {number} maxWork @param {boolean} isIncoming */
function drawEdges(directives, maxWork, isIncoming) {
  const [outerX, innerX] = isIncoming ? [0, 1] : [1, 0];
  const paths = directives.map((row, index) => {
    const y = (index + 0.5) / directives.length;
    const width = 1 + (MAX_EDGE_PIXELS * (row.work ?? 0)) / maxWork;
    return createSvgElement("path", { d: `M${outerX},${y} C.5,${y} .5,.5 ${innerX},.5`, "stroke-width": width });
  });
  const attributes = { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true", style: `--rows:${directives.length}` };
  return createSvgElement("svg", attributes, ...paths);
}

/** @param {Report} report @param {Subjects} subjects */
export function drawIncludeGraph(report, subjects) {
  const directives = getRows(report, "includes");
  if (!directives.length) return null;
  const costs = new Map(getRows(report, "files").map((row) => [row.name, row]));
  const graph = element("div", { class: "graph", tabindex: -1 });
  const links = element("div", { class: "toolbar" });

  /** @param {string} file */
  function drawRebuildCost(file) {
    const { rebuild_units: unitCount, rebuild_seconds: time } = costs.get(file) ?? {};
    if (unitCount == null) return null;
    return element("small", { class: "rebuild" }, `An edit rebuilds ${formatCount(unitCount, "unit")}`, time != null && " in ", time != null && figure("microseconds", time));
  }

  /** @param {Row} row @param {string} file at its other end @param {string} label */
  function drawNeighbour(row, file, label) {
    function select() {
      updateAddress({ file });
      graph.focus({ preventScroll: true });
    }
    const saving = row.work == null ? ["saving unavailable"] : ["saves ", figure("work", row.work), " work"];
    const time = row.seconds == null ? [] : [" (", figure("microseconds", row.seconds), ")"];
    return element(
      "li",
      {},
      button({ class: "name", title: `${row.location} includes ${row.name}` }, select, shorten(label, 44)),
      element("small", {}, ...saving, ...time, ` in ${formatCount(row.count, "unit")}`),
    );
  }

  /** @param {string} file */
  function draw(file) {
    const [incoming, outgoing] = ["name", "file"].map((column) => sortRows(directives.filter((row) => row[column] === file), "work"));
    const [left, right] = [incoming, outgoing].map((rows) => rows.slice(0, MAX_NEIGHBOUR_COUNT));
    const maxWork = Math.max(...[...left, ...right].map((row) => row.work ?? 0)) || 1;
    const details = subjects.knows(file) && button({}, () => subjects.open(file), "Details");
    fill(
      graph,
      element("ul", { "aria-label": "Included by" }, ...left.map((row) => drawNeighbour(row, row.file, formatLocation(row.file, row.line) ?? ""))),
      drawEdges(left, maxWork, true),
      element("div", { class: "selected" }, element("strong", { title: file }, shorten(file, 28)), drawRebuildCost(file), details),
      drawEdges(right, maxWork, false),
      element("ul", { "aria-label": "Includes" }, ...right.map((row) => drawNeighbour(row, row.name, row.name))),
    );
    /** @param {Row[]} rows @param {string} column @param {string} text */
    const drawLink = (rows, column, text) => {
      const href = `${formatTableAddress("headers", "includes", { [column]: file })}&${new URLSearchParams({ file })}`;
      return element("span", {}, rows.length > MAX_NEIGHBOUR_COUNT && element("a", { href }, `All ${rows.length} ${text}`));
    };
    fill(links, drawLink(incoming, "name", "directives that include it"), drawLink(outgoing, "file", "of its directives"));
  }

  const defaultFile = (directives.find((row) => costs.get(row.name)?.origin === "project") ?? directives[0]).name;
  watchAddress(graph, () => getParameter("file") ?? defaultFile, draw);
  const remarks = [
    "Each file includes those to its right. A line's width is the work that the build saves without that one directive. Click a file to move to it.",
    report.tables.get("includes")?.folded && "The directives that were folded away are not drawn.",
  ];
  return card("Include graph", note(remarks.filter(Boolean).join(" ")), graph, links);
}

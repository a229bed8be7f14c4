// Why a symbol is in its image, and how full the image's memory regions are.
import { card, element, note } from "../base/dom.js";
import { figure, formatCount, formatShare } from "../base/format.js";
import { HUES } from "../base/theme.js";
import { meter, nameLink, tableCard } from "../widgets/table.js";
import { getRows } from "./document.js";

/** @import { Column, Row, Subjects, Table } from "../widgets/table.js" */
/** @import { Report } from "./document.js" */

const MAX_CHAIN_COUNT = 4;
const NEARLY_FULL = 0.9;

/** @type {Column[]} */
const CHAIN_COLUMNS = [
  { key: "name", title: "symbol", type: "symbol" },
  { key: "unit", title: "from", type: "text" },
  { key: "keeper", title: "kept because", type: "prose" },
  { key: "reference_location", title: "at", type: "text" },
  { key: "bytes", title: "size", type: "bytes" },
  { key: "retained_bytes", title: "retained", type: "bytes" },
];

/** A card for each of the first few symbols, with its shortest chain from a root. @param {Report} report @param {Row[]} symbols @param {Subjects} subjects */
export function drawChains(report, symbols, subjects) {
  const traced = symbols.filter((symbol) => symbol.keeper).slice(0, MAX_CHAIN_COUNT);
  if (!traced.length) return [];
  const rowsById = new Map([...getRows(report, "symbols"), ...getRows(report, "referrers")].map((row) => [row.id, row]));
  return traced.map((symbol, index) => {
    // A set ends a cycle in a damaged report.
    const chain = new Set([symbol]);
    for (const row of chain) if (row.referrer != null) chain.add(rowsById.get(row.referrer) ?? row);
    const rows = [...chain].reverse();
    const title = `Why it is in ${symbol.image ?? "the image"}${symbols.length > 1 && symbol.unit ? `, from ${symbol.unit}` : ""}`;
    const remarks = [
      "The shortest chain of references. The retained size is what leaves the image if nothing refers to the symbol. Without --gc-sections, only whole archive members can leave.",
      rows[0].referrer != null && "The start of the chain was folded away.",
    ];
    const table = { key: `chain${index || ""}`, title, columns: CHAIN_COLUMNS, rows, main: "retained_bytes", note: remarks.filter(Boolean).join(" ") };
    return tableCard(table, subjects, rows.length);
  });
}

/** @param {Row} region @param {boolean} namesImage @param {Subjects} subjects */
function drawGauge({ name, image, bytes, capacity_bytes: capacity, headroom_bytes: headroom }, namesImage, subjects) {
  const heading = element("h3", {}, name, namesImage && " of ", namesImage && nameLink(image, subjects));
  if (bytes == null || !capacity) return element("div", { "data-region": name }, heading, note("Its use or its capacity is unavailable."));
  const gauge = meter(bytes / capacity, bytes / capacity > NEARLY_FULL ? HUES.orange : HUES.blue);
  Object.assign(gauge, { role: "meter", ariaLabel: name, ariaValueMax: capacity, ariaValueNow: Math.min(bytes, capacity) });
  const rest = headroom < 0 ? element("strong", { class: "warning" }, "over by ", figure("bytes", -headroom)) : element("span", {}, figure("bytes", headroom), " free");
  const figures = element("p", {}, figure("bytes", bytes), " of ", figure("bytes", capacity), ` (${formatShare(bytes, capacity)}), `, rest);
  return element("div", { class: "gauge", "data-region": name }, heading, gauge, figures);
}

/** @param {Table} regions @param {Subjects} subjects */
export function drawRegions(regions, subjects) {
  const namesImage = new Set(regions.rows.map((row) => row.image)).size > 1;
  const gauges = element("div", { class: "multiples" }, ...regions.rows.map((row) => drawGauge(row, namesImage, subjects)));
  return card(regions.title, gauges, note(!!regions.folded && `Folded away, and not in this file: ${formatCount(regions.folded, "region")}.`));
}

// The first tab: what to do, where the time went, and where the bytes went.
import { card, columns, element, markCard } from "../base/dom.js";
import { figure, shorten } from "../base/format.js";
import { colourOf } from "../base/theme.js";
import { bars, tiles } from "../widgets/bars.js";
import { formatTableAddress, nameLink } from "../widgets/table.js";
import { drawAdvice } from "./advice.js";
import { getRows } from "./document.js";
import { drawRegions } from "./references.js";

/** @import { Subjects, Table } from "../widgets/table.js" */
/** @import { Report } from "./document.js" */

const LEADERS = 5;

/**
 * The parts of a whole, each in its colour.
 * @param {Report} report
 * @param {Table} table
 * @param {string} type
 * @param {[tab: string, table: string, column: string]} target the table that a bar filters
 */
function parts(report, table, type, [tab, key, column]) {
  const share = table.share ?? "";
  const list = table.rows.map(({ name, [share]: value }) => ({
    label: name,
    value,
    colour: colourOf(name),
    href: getRows(report, key).some((row) => row[column] === name) ? formatTableAddress(tab, key, { [column]: name }) : undefined,
  }));
  return element("div", { "data-parts": table.key }, bars(list, type, table.total));
}

/** @param {Table | undefined} table @param {string} type @param {Subjects} subjects */
function leaders(table, type, subjects) {
  const share = table?.share ?? "";
  const rows = table?.rows.filter((row) => subjects.knows(row.name) && row[share]).slice(0, LEADERS) ?? [];
  const list = rows.map((row) => ({
    label: nameLink(row.name, subjects, shorten(row.name, 36) + (row.image ? ` in ${row.image}` : ""), row.context),
    value: row[share],
  }));
  return table && list.length ? [element("h3", {}, table.title), bars(list, type, table.total)] : [];
}

/** @param {Report} report @param {Subjects} subjects */
export function summary(report, subjects) {
  const { figures, tables } = report;
  const [stages, areas, regions] = [tables.get("stages"), tables.get("areas"), tables.get("regions")];
  return [
    markCard("advice", drawAdvice(report, subjects)),
    regions && drawRegions(regions, subjects),
    tiles(figures.map(({ label, type, value }) => [label, figure(type, value)])),
    columns(
      stages &&
        card(
          "Where the time went",
          parts(report, stages, "microseconds", ["time", "passes", "stage"]),
          ...leaders(tables.get("units"), "microseconds", subjects),
        ),
      areas &&
        card(
          "Where the bytes went",
          parts(report, areas, "bytes", ["size", "sections", "area"]),
          ...leaders(tables.get("unit_sizes"), "bytes", subjects),
          ...leaders(tables.get("symbols"), "bytes", subjects),
        ),
    ),
  ];
}

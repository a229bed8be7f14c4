// The recommendations, each with a link to its evidence.
import { card, element, note } from "../base/dom.js";
import { figure, shorten } from "../base/format.js";
import { getLabel } from "../base/labels.js";
import { formatTableAddress, nameLink } from "../widgets/table.js";
import { getRows } from "./document.js";

/** @import { Subjects } from "../widgets/table.js" */
/** @import { Report } from "./document.js" */
/** @typedef {[tab: string, table: string, text: string, filter?: Record<string, string | undefined>]} Evidence */

const MAX_LABEL_WIDTH = 200;

/** By the kind of recommendation. @type {Record<string, (subject: string, report: Report) => Evidence>} */
const EVIDENCE = {
  precompile: () => ["headers", "headers", "See the costliest headers"],
  trim: (subject, report) => {
    const directive = getRows(report, "includes").find((row) => subject.endsWith(` at ${row.location}`));
    return ["headers", "includes", "See the directive", { location: directive?.location }];
  },
  extern_template: (name) => ["functions", "duplicates", "See its copies", { name }],
  split: () => ["timeline", "critical_path", "See the critical path"],
  reorder: () => ["timeline", "critical_path", "See the critical path"],
  jobs: () => ["timeline", "forecast", "See the forecast"],
  gc_sections: (image, report) => {
    const hasManyImages = getRows(report, "symbols").some((row) => row.image);
    return ["size", "symbols", "See the symbols", { state: "unreferenced", image: hasManyImages ? image : undefined }];
  },
  final: (name) => ["checks", "sites", "See the calls", { kind: getLabel("kind", "virtual_call"), class: name }],
};

/** @param {Report} report @param {string} kind @param {string} subject */
function drawEvidenceLink(report, kind, subject) {
  if (!Object.hasOwn(EVIDENCE, kind)) return null;
  const [tab, table, text, filter] = EVIDENCE[kind](subject, report);
  return report.tables.has(table) && element("a", { class: "evidence", href: formatTableAddress(tab, table, filter) }, text);
}

/** @param {Report} report @param {Subjects} subjects */
export function drawAdvice(report, subjects) {
  const advice = report.tables.get("advice");
  if (!advice) return report.tables.has("units") && card("What to do", note("Nothing stands out."));
  const gains = advice.columns.filter((column) => ["microseconds", "bytes", "count"].includes(column.type));
  const items = advice.rows.map((row) => {
    const gain = gains.find((column) => row[column.key] != null);
    const label = shorten(row.name.replace(row.subject, () => shorten(row.subject)), MAX_LABEL_WIDTH);
    const action = nameLink(row.subject, subjects, label);
    return element(
      "li",
      { "data-advice": row.kind },
      element("span", { class: "gain" }, gain && figure(gain.type, row[gain.key]), gain && element("small", {}, gain.type === "count" ? gain.title : "to save")),
      element("div", {}, element("strong", {}, action), element("p", { class: "note" }, row.evidence, " ", drawEvidenceLink(report, row.kind, row.subject))),
    );
  });
  return card("What to do", element("ol", { class: "advice" }, ...items));
}

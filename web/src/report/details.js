// All that the report holds on one unit, header, symbol or other name, within a unit or an image.
import { card, element, note } from "../base/dom.js";
import { figure, formatShare, shorten } from "../base/format.js";
import { toWords } from "../base/labels.js";
import { flameGraph } from "../charts/flame.js";
import { timeline } from "../charts/timeline.js";
import { treemap } from "../charts/treemap.js";
import { descendants, explorer } from "../widgets/explorer.js";
import { isText, sortRows } from "../widgets/rows.js";
import { drawCell, tableCard } from "../widgets/table.js";
import { getRows, hasContext } from "./document.js";
import { drawGraphLink } from "./includes.js";
import { drawChains } from "./references.js";

/** @import { Child } from "../base/dom.js" */
/** @import { Column, Context, Row, Subjects, Table } from "../widgets/table.js" */
/** @import { Report } from "./document.js" */

/** What a row of each table is about. Their names have details. @type {Record<string, string>} */
const SUBJECTS = {
  images: "Image",
  units: "Unit",
  unit_sizes: "Its share of the images",
  unit_facts: "Compilation",
  headers: "Header",
  files: "Rebuild cost",
  templates: "Template instance",
  template_sets: "Template",
  symbols: "Symbol",
  referrers: "Symbol",
  functions: "Compiling it, over all its copies",
  duplicates: "Its surplus copies",
  discarded: "Thrown away by the linker",
  hot_spots: "Surviving checks and virtual calls",
  passes: "Pass",
  sections: "Section",
  steps: "Step",
};

/** Columns that a subject's facts leave out: internal ones, and those that another card has. @type {Record<string, RegExp>} */
const OMITTED_FACTS = {
  units: /^(code_|data_|bss_)?bytes$/,
  unit_sizes: /seconds$|^(peak_rss_bytes|object|state)$/,
  headers: /^rebuild_/,
  symbols: /^(id|referrer|keeper|reference_location)$/,
  referrers: /^(id|referrer|keeper|reference_location)$/,
};

/** Titles for the columns that have none. @type {Record<string, string>} */
const FACT_TITLES = {
  bss_bytes: ".bss",
  count: "in all",
  cpu_seconds: "CPU time",
  dependency_wait_seconds: "waited for its inputs",
  program_name: "program run",
  slot_wait_seconds: "waited for a slot",
  start_seconds: "started at",
  unit: "slowest in",
  work: "own work",
};

/** Titles for the rows that name the subject, by table and column. @type {Record<string, string>} */
const MENTIONS = {
  "advice.subject": "Recommendations",
  "unit_facts.source": "Units compiled from it",
  "unit_headers.unit": "Its headers",
  "unit_headers.name": "Units that parse it",
  "unit_headers.parent": "Headers that it includes",
  "includes.name": "Directives that include it",
  "includes.file": "Its #include directives",
  "unit_templates.unit": "Its template instances",
  "unit_templates.name": "Units that instantiate it",
  "unit_functions.unit": "Its functions",
  "unit_functions.name": "Units that compile it",
  "unit_functions.pass": "Functions on which it is the slowest pass",
  "functions.pass": "Functions on which it is the slowest pass",
  "unit_sizes.image": "Its units",
  "symbols.unit": "Its symbols",
  "symbols.section": "Its symbols",
  "symbols.image": "Its symbols",
  "sites.name": "Its checks and virtual calls",
  "sites.file": "Checks and virtual calls in this file",
  "remarks.name": "Its loops and calls",
  "remarks.file": "Loops and calls in this file",
  "jobs.name": "When it ran",
  "jobs.step": "When it ran",
  "unit_spans.unit": "Its spans",
};

/** Tables whose rows are source lines, which belong to no one unit. */
const BY_SOURCE_LINE = ["includes", "sites", "remarks"];

/** @type {Record<string, [title: string, makeChart: typeof treemap]>} */
const TREE_CARDS = { microseconds: ["Its time", flameGraph], bytes: ["Its bytes", treemap] };

/** A noun for each name that has details. @param {Report} report */
export function listSubjects(report) {
  /** @type {Map<string, string>} */
  const nouns = new Map();
  /** @param {string} key @param {string} column @param {string} noun */
  function addNames(key, column, noun) {
    for (const { [column]: name } of getRows(report, key)) {
      // Brackets mark a remainder, except around work outside the compiler's passes.
      if (name && !nouns.has(name) && (key === "passes" || !name.startsWith("["))) nouns.set(name, noun);
    }
  }
  for (const key of [...Object.keys(SUBJECTS), "unit_functions", "unit_templates", "unit_headers", ...BY_SOURCE_LINE]) {
    addNames(key, "name", report.tables.get(key)?.columns.find(isText)?.title ?? "");
  }
  addNames("unit_facts", "source", "source file");
  for (const key of BY_SOURCE_LINE) addNames(key, "file", "source file");
  return nouns;
}

/** @param {Column} column */
const getFactTitle = ({ title, key }) => title || (FACT_TITLES[key] ?? toWords(key.replace(/_bytes$/, "")));

/** @param {string} key @param {[title: string, value: Child, column: string][]} facts */
function drawFacts(key, facts) {
  const items = facts.map(([title, value, column]) => element("div", {}, element("dt", {}, title), element("dd", { "data-column": column }, value)));
  return element("dl", { class: "facts", "data-facts": key }, ...items);
}

/** One row as facts, and several as a table. @param {Table} table @param {Row[]} rows @param {Subjects} subjects */
function drawSubjectRows(table, rows, subjects) {
  const [{ key }, [row]] = [table, rows];
  const columns = table.columns.filter((column) => !OMITTED_FACTS[key]?.test(column.key));
  if (rows.length > 1) return tableCard({ key: `${key}.name`, title: SUBJECTS[key], columns, rows, main: table.share }, subjects, 8);
  const shown = columns.filter((column) => ![undefined, null, row.name, ""].includes(row[column.key]));
  const facts = drawFacts(key, shown.map((column) => [getFactTitle(column), drawCell(column, row, subjects), column.key]));
  return shown.length > 0 && card(SUBJECTS[key], facts, note(table.note));
}

/** @param {{context?: Context}} item a row or a node @param {Context} context */
function isWithin({ context: own = {} }, { unit, image }) {
  return (!unit || own.unit === unit) && (!image || !own.image || own.image === image);
}

/** @param {Report} report @param {string} name @param {Context} context @param {Subjects} subjects */
function drawTrees(report, name, context, subjects) {
  return report.trees
    .filter((tree) => tree.key.endsWith("_by_unit") && TREE_CARDS[tree.type])
    .flatMap((tree) => {
      const [title, makeChart] = TREE_CARDS[tree.type];
      const roots = descendants(tree.root).filter((node) => node.name === name && node.children.length > 0 && isWithin(node, context));
      return [...roots.take(8)].map((root, index) => {
        const image = root.context?.image;
        const chart = explorer(`${tree.key}${index || ""}`, [{ ...tree, root, folded: 0 }], makeChart, subjects);
        return card(image ? `${title} in ${image}` : title, chart);
      });
    });
}

/** @param {Report} report @param {string} name @param {string} unit */
function drawPassInUnit(report, name, unit) {
  const root = report.trees.find((tree) => tree.key === "time_by_unit")?.root;
  const leaves = root ? [...descendants(root).filter((node) => node.context?.unit === unit && !node.children.length)] : [];
  const sum = (/** @type {typeof leaves} */ nodes) => nodes.reduce((total, node) => total + node.value, 0);
  const time = sum(leaves.filter((node) => node.name === name));
  if (!time) return null;
  const facts = drawFacts("unit_passes", [
    ["time", figure("microseconds", time), "seconds"],
    ["share of the unit's time", formatShare(time, sum(leaves)), "share"],
  ]);
  return card("Pass", facts);
}

/** @param {Report} report @param {string} name @param {Context} context @param {Subjects} subjects */
function drawMentions(report, name, context, subjects) {
  return Object.entries(MENTIONS).map(([mention, title]) => {
    const [key, column] = mention.split(".");
    const table = report.tables.get(key);
    const isBySourceLine = BY_SOURCE_LINE.includes(key);
    if (!table || (context.unit ? !hasContext(key) && !isBySourceLine : mention === "unit_functions.pass")) return null;
    let rows = table.rows.filter((row) => row[column] === name && (!hasContext(key) || isWithin(row, context)));
    if (mention === "unit_facts.source") rows = rows.filter((row) => row.name !== name);
    if (!rows.length) return null;
    const columns = table.columns.filter((each) => each.key !== column);
    const cost = columns.find((each) => ["inclusive", "time", "length"].includes(each.key))?.key;
    if (cost) rows = sortRows(rows, cost);
    if (context.unit && isBySourceLine) title += ", in the whole build";
    else if (context.unit && column === "name") title = `In ${shorten(context.unit)}`;
    const remarks = [table.note, table.folded && "Others may be among the rows that were folded away."].filter(Boolean).join(" ");
    return tableCard({ key: mention, title, columns, rows, note: remarks, main: cost ?? table.main ?? table.share }, subjects, 8);
  });
}

/** @param {Report} report @param {string} name @param {Context} context @param {Subjects} subjects @returns {Child[]} */
export function drawDetails(report, name, context, subjects) {
  /** A sum over the build is no fact about one unit, or about one image's section. @param {string} key */
  function findRows(key) {
    const rows = getRows(report, key).filter((row) => row.name === name);
    if (hasContext(key)) return rows.filter((row) => isWithin(row, context));
    return context.unit || (context.image && key === "sections") ? [] : rows;
  }
  const facts = Object.keys(SUBJECTS).map((key) => {
    const [table, rows] = [report.tables.get(key), findRows(key)];
    return table && rows.length > 0 && drawSubjectRows(table, rows, subjects);
  });
  const spans = getRows(report, "unit_spans").filter((row) => row.unit === name && row.start != null);
  const cards = [
    ...facts,
    !!context.unit && drawPassInUnit(report, name, context.unit),
    ...drawChains(report, [...findRows("symbols"), ...findRows("referrers")], subjects),
    ...drawTrees(report, name, context, subjects),
    spans.length > 0 && card("Its timeline", note(report.tables.get("unit_spans")?.note), timeline(spans, subjects)),
    ...drawMentions(report, name, context, subjects),
  ];
  return cards.some(Boolean) ? [drawGraphLink(report, name), ...cards] : [note("This file holds nothing on that name here.")];
}

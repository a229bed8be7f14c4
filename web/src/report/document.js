// Unpacks what cli/output/html/report_document.c wrote.
import { addSystemHeader, formatLocation, formatNumber } from "../base/format.js";
import { addCheckTitles, getLabel, isEnumerated } from "../base/labels.js";
import { titleOf } from "../base/theme.js";
import { isText } from "../widgets/rows.js";

/** @import { Tree, TreeNode } from "../widgets/explorer.js" */
/** @import { Line } from "../widgets/shell.js" */
/** @import { Context, Row, Table } from "../widgets/table.js" */
/** @typedef {[name: number | null, value: number, tint: number | null, children?: PackedNode[] | number]} PackedNode */
/** @typedef {Omit<Table, "rows" | "share"> & {share: number, rows: (number | null)[][]}} PackedTable */
/** @typedef {{name: string, title: string, type: string, value: number | null, lower_bound: boolean, reason: string | null}} Metric */
/** @typedef {{title: string, lines: Line[], figures: {label: string, type: string, value: number}[], metrics: Metric[]}} Heading */
/** @typedef {Omit<Tree, "root"> & {directory: string, root: PackedNode}} PackedTree */
/** @typedef {Heading & {names: string[], check_titles: Record<string, string>, tables: PackedTable[], trees: PackedTree[]}} Packed */
/** @typedef {Heading & {tables: Map<string, Table>, trees: Tree[], unitNames: Set<string>}} Report */

/** Whether each row of the table is about one unit or one image, and so has a `context`. @param {string} key */
export const hasContext = (key) => /^(symbols|referrers|unit_(sizes|headers|templates|functions|spans))$/.test(key);

/** The figure that ranks a table, where that is neither its share nor its first. @type {Record<string, string>} */
const MAIN_COLUMNS = {
  headers: "inclusive_seconds",
  templates: "inclusive_seconds",
  template_sets: "inclusive_seconds",
  includes: "work",
  rebuilds: "rebuild_seconds",
  images: "bytes",
  blockers: "seconds",
  jobs: "length",
  unit_spans: "length",
  sites: "outcome",
  remarks: "outcome",
};

/** Replaces the columns `file` and `line` with one, as "main.c:12". @param {Table} table */
function mergeLocation({ columns, rows }) {
  const index = columns.findIndex((column) => column.key === "file");
  if (index < 0 || !columns.some((column) => column.key === "line")) return;
  for (const column of columns) if (["file", "line"].includes(column.key)) column.title = null;
  if (columns.some((column) => column.key === "location")) return;
  columns.splice(index, 0, { key: "location", title: "at", type: "text" });
  for (const row of rows) row.location = formatLocation(row.file, row.line);
}

/** @param {PackedTable} packed @param {string[]} names @returns {Table} */
function unpackTable(packed, names) {
  const { key, columns } = packed;
  const texts = columns.map(isText);
  const enumerated = columns.filter((column) => key !== "advice" && isText(column) && isEnumerated(column.key));
  const rows = packed.rows.map((cells) => {
    /** @type {Row} */
    const row = {};
    cells.forEach((cell, index) => (row[columns[index].key] = cell != null && texts[index] ? names[cell] : cell));
    row.tint = row.kind;
    for (const column of enumerated) row[column.key] &&= getLabel(column.key, row[column.key]);
    row.name ??= key === "unit_spans" ? titleOf(row.tint) : "[unnamed]";
    if (hasContext(key)) row.context = { unit: row.unit, image: row.image };
    return row;
  });
  const rest = packed.folded ? rows.pop() : undefined;
  const table = { ...packed, rows, rest, share: packed.share ? columns[packed.share].key : undefined, main: MAIN_COLUMNS[key] };
  mergeLocation(table);
  return table;
}

/** @param {PackedTree} tree @param {string[]} names @param {Set<string>} unitNames @param {boolean} hasManyImages @returns {Tree} */
function unpackTree(tree, names, unitNames, hasManyImages) {
  /** @param {PackedNode} packed @param {string} directory @param {Context} context @param {TreeNode} [parent] */
  function unpackNode([name, value, tint, children = []], directory, context, parent) {
    /** @type {TreeNode} */
    const node = { name: names[name ?? 0], value, tint: tint == null ? null : names[tint], directory, context, parent, children: [] };
    if (typeof children === "number") return Object.assign(node, { name: `[${formatNumber("count", children)} folded]` });
    if (node.name.endsWith("/")) directory = node.name;
    if (hasManyImages && tree.type === "bytes" && parent && !parent.parent) context = { image: node.name };
    else if (parent && tree.key.endsWith("_by_unit") && unitNames.has(node.name)) context = { ...context, unit: node.name };
    node.children = children.map((child) => unpackNode(child, directory, context, node));
    return node;
  }
  return { ...tree, root: unpackNode(tree.root, tree.directory, {}) };
}

/** Tables with no row of their own are left out. @param {Packed} packed @returns {Report} */
export function unpack({ names, tables: packedTables, trees, check_titles, ...heading }) {
  addCheckTitles(check_titles);
  const tables = new Map(
    packedTables.filter((table) => table.rows.length > (table.folded ? 1 : 0)).map((table) => [table.key, unpackTable(table, names)]),
  );
  for (const row of tables.get("files")?.rows ?? []) if (row.short_name) addSystemHeader(row.name, row.short_name);
  const unitRows = ["unit_facts", "units", "unit_sizes"].flatMap((key) => tables.get(key)?.rows ?? []);
  const unitNames = new Set(unitRows.map((row) => row.name).filter((name) => !name.startsWith("[")));
  const hasManyImages = trees.some((tree) => tree.type === "bytes" && names[tree.root[0] ?? 0] === "all images");
  return { ...heading, tables, unitNames, trees: trees.map((tree) => unpackTree(tree, names, unitNames, hasManyImages)) };
}

/** @param {Report} report @param {string} key */
export const getRows = (report, key) => report.tables.get(key)?.rows ?? [];

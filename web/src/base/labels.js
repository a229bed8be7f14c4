// Plain words for the identifiers that documents hold in their enumerated columns.
import { titleOf } from "./theme.js";

/** By column, then by identifier. Any other identifier loses its underscores. @type {Record<string, Record<string, string>>} */
const LABELS = {
  kind: { lto: "link-time optimization", gc: "garbage collection", graalvm: "GraalVM image", relocatable: "relocatable object" },
  role: {
    object: "an object file",
    lto_object: "an object file for LTO",
    assembly: "an assembly file",
    precompiled: "a precompiled header",
    link_time: "machine code at link time",
  },
  outcome: {
    unknown: "not followed through LTO",
    bound: "bound by the front end",
    direct: "made direct",
    guarded: "made direct behind a guard",
    partial: "made direct in some copies",
    virtual: "still virtual",
  },
  keeper: {
    reference: "the symbol above refers to it",
    section: "the symbol above keeps its section",
    object: "the symbol above keeps its object",
    operand: "its object is linked whole",
    initializer: "start-up code, or marked as retained",
    export: "it is exported",
    entry: "it is the entry point",
    script: "a linker script or option keeps it",
    lto: "loaded for a reference that LTO removed",
  },
  category: {},
  event: {},
  family: {},
  stage: {},
};

/** @param {Record<string, string>} titles by the identifier of a kind of check */
export function addCheckTitles(titles) {
  Object.assign(LABELS.kind, titles);
}

/** @param {string} identifier */
export const toWords = (identifier) => identifier.replaceAll("_", " ");

/** @param {string} column */
export const isEnumerated = (column) => Object.hasOwn(LABELS, column);

/** @param {string} column an enumerated one @param {string} identifier */
export function getLabel(column, identifier) {
  if (column === "stage") return titleOf(identifier);
  return Object.hasOwn(LABELS[column], identifier) ? LABELS[column][identifier] : toWords(identifier);
}

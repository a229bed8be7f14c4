// Numbers and names as people read them. Numbers read as they do in the text report.
import { element } from "./dom.js";

const grouped = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

/** Three significant digits. @param {number} number @param {string} unit */
function withUnit(number, unit) {
  const size = Math.abs(number);
  return `${number.toFixed(size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2)} ${unit}`;
}

/** @param {string} type @param {number} number @returns {string} */
export function formatNumber(type, number) {
  const size = Math.abs(number);
  switch (type) {
    case "bytes": {
      const power = [1, 2, 3].findLast((each) => size >= 1024 ** each);
      return power ? withUnit(number / 1024 ** power, `${"KMG"[power - 1]}iB`) : `${number.toFixed(0)} B`;
    }
    case "microseconds":
      return size < 999_500 ? withUnit(number / 1e3, "ms") : withUnit(number / 1e6, "s");
    case "milliseconds":
      return formatNumber("microseconds", number * 1e3);
    case "seconds":
      return formatNumber("microseconds", number * 1e6);
    case "work":
      return size < 99.95 ? number.toFixed(1) : grouped.format(number);
    case "ratio":
      return number.toFixed(2);
    default:
      return grouped.format(number);
  }
}

/** @param {number} part @param {number} whole */
export function formatShare(part, whole) {
  return whole ? `${((100 * part) / whole).toFixed(1)}%` : "";
}

/** As "1 row" or "1,200 rows". @param {number} count @param {string} noun */
export function formatCount(count, noun) {
  return `${grouped.format(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** A formatted number that keeps its exact value. @param {string} type @param {number} number */
export function figure(type, number) {
  const title = type === "bytes" ? formatCount(number, "byte") : null;
  return element("data", { value: number, title }, formatNumber(type, number));
}

/** Drops template arguments and parameters, the innermost first, until it fits. @param {string} name @param {number} width */
function collapse(name, width) {
  // Stand-ins, so that brackets that have been emptied do not match again.
  const [angles, parentheses] = ["\uf8f0", "\uf8f1"];
  let short = name;
  for (let before = ""; short.length > width && short !== before; ) {
    before = short;
    short = short.replace(/<[^<>]*>/g, angles);
    if (short === before) short = short.replace(/\((?!anonymous namespace)[^()]+\)/g, parentheses);
  }
  return short.replaceAll(angles, "<…>").replaceAll(parentheses, "(…)");
}

/** As "main.c:12". @param {string | null | undefined} file @param {number | null | undefined} line */
export const formatLocation = (file, line) => (file && line ? `${file}:${line}` : file);

/** By path. @type {Map<string, string>} */
const systemHeaderNames = new Map();

/** From now on the header is shown by its short name. @param {string} path @param {string} shortName as "<string>" */
export function addSystemHeader(path, shortName) {
  systemHeaderNames.set(path, shortName);
}

/** "<string>" for a system header, alone or in a chain such as "a.h:2 → /usr/include/stdio.h:7". @param {string} text */
export function abbreviateHeaders(text) {
  if (!text.includes("/include")) return text;
  return text.replace(/(?<=^| → ).+?(?=(:\d+)?($| → ))/g, (path) => systemHeaderNames.get(path) ?? path);
}

/** Near to `width`, where there is something to spare. @param {string} fullName @returns {string} */
export function shorten(fullName, width = 70) {
  // An archive's file name and member identify it.
  const name = abbreviateHeaders(fullName).replace(/^\/\S*\/(?=[^/\s]+\.a\()/, "");
  if (name.length <= width) return name;
  if (name.includes(" → ")) return name.split(" → ").map((part) => shorten(part, width / 2)).join(" → ");
  if (name !== fullName) return name;
  // A path's end says the most. A unit's object may follow it in parentheses.
  const [, path, object = ""] = name.match(/^([^\s<(]*\/[^\s<(]*)( \(.*\))?$/) ?? [];
  if (!path) return collapse(name, width);
  const cut = path.indexOf("/", Math.min(path.length - width * 0.6, path.lastIndexOf("/")));
  return (cut > 0 && path.length > width * 0.6 ? `…${path.slice(cut)}` : path) + object;
}

/** A C++ name's last part: "at" of "std::vector<int>::at(unsigned long)". @param {string} name */
export function unqualified(name) {
  const bare = collapse(name, 0).replace(/<…>|\(anonymous namespace\)::/g, "").replace(/\(…?\).*/, "");
  const kind = bare.match(/^[a-z ]+ (for|to) /)?.[0] ?? "";
  return kind + bare.slice(kind.length).split("::").at(-1);
}

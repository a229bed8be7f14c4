// enlarge.mjs REPORT UNITS SYMBOLS: prints a report of that size, made of copies of a real one's units.
import { readFileSync } from "node:fs";

const report = JSON.parse(readFileSync(process.argv[2], "utf8"));
const [unitCount, symbolCount] = process.argv.slice(3).map(Number);
const [image] = report.images;
// A stored name is its position in the list, from 1.
const named = (text) => report.names.push(text);
const upTo = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const counted = (word) => `${word.length}${word}`;

const originals = report.units;
const LANES = 16;
const free = upTo(LANES, () => originals[0].process.start_us);
report.units = upTo(unitCount, (index) => {
  const unit = originals[index % originals.length];
  const path = `src/component${index % 40}/part${index % 7}/unit${index}`;
  const start_us = free[index % LANES];
  free[index % LANES] += unit.process.wall_us;
  const object = { ...unit.object, path: `${path}.o`, digest: index + 1 };
  return { ...unit, source: `${path}.cpp`, process: { ...unit.process, start_us }, object };
});
image.process.start_us = Math.max(...free);
image.inputs = {
  rows: unitCount,
  path: report.units.map((unit) => named(unit.object.path)),
  digest: report.units.map((unit) => unit.object.digest),
  origin: upTo(unitCount, () => report.names.indexOf("compiled") + 1),
};

const text = image.sections.name.indexOf(report.names.indexOf(".text") + 1);
const sizes = upTo(symbolCount, (index) => 16 + Math.floor(400_000 / (1 + ((index * 7919) % symbolCount)) ** 0.7));
const mangled = (index) =>
  `_ZN${counted(`component${index % 40}`)}${counted(`Class${index % 5000}`)}${counted(`operation${index}`)}` +
  "ERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE";
image.symbols = {
  rows: symbolCount,
  name: upTo(symbolCount, (index) => named(mangled(index))),
  bytes: sizes,
  section: upTo(symbolCount, () => text),
  input: upTo(symbolCount, (index) => index % unitCount),
};
const added = sizes.reduce((sum, size) => sum + size);
image.sections.bytes[text] += added;
image.sections.memory_bytes[text] += added;
image.total_bytes += added;
console.log(JSON.stringify(report));

#!/usr/bin/env node
// Measures `buildstats run --remarks` on a project, and prints one JSON object.
//
//     remarks.mjs agreement COMPILER FLAG... -- SOURCE...    against the compiler's own remarks
//     remarks.mjs cost COMPILER FLAG... -- SOURCE...         CPU time, in seconds
//
// docs/remarks.md has the method.
import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";

const [mode, compiler, ...operands] = process.argv.slice(2);
const flags = operands.slice(0, operands.indexOf("--"));
const sources = operands.slice(operands.indexOf("--") + 1);
const isClang = execFileSync(compiler, ["--version"], { encoding: "utf8" }).includes("clang");
const directory = mkdtempSync(join(tmpdir(), "remarks-"));
const MAX_OUTPUT_BYTES = 2 ** 28;

const ORACLE_FLAGS = isClang
  ? ["-fno-caret-diagnostics", "-Rpass=^(inline|loop-vectorize|loop-unroll)$", "-Rpass-missed=^(inline|loop-vectorize)$"]
  : ["-fopt-info-loop-inline-vec-optimized-missed"];

/** The kind and outcome of each message. The first match counts, and one without a kind is ignored. */
const MESSAGE_PATTERNS = isClang
  ? [
      [/^remark: '.*' inlined into/, "inlining", "applied"],
      [/^remark: '.*' (not inlined into|is not inlined into)/, "inlining", "missed"],
      [/^remark: vectorized loop/, "vectorization", "applied"],
      [/^remark: (interleaved loop|loop not vectorized [[(]|.*vectorization is not beneficial)/, "vectorization", "missed"],
      [/^remark: (completely )?unrolled loop/, "unrolling", "applied"],
    ]
  : [
      [/^optimized: +Inlin(ed|ing) /, "inlining", "applied"],
      [/^missed: .*function body not available$/],
      [/^missed: +(not inlinable|will not early inline):/, "inlining", "missed"],
      [/^optimized: .*loop vectorized/, "vectorization", "applied"],
      [/^missed: couldn't vectorize loop/, "vectorization", "missed"],
      [/^optimized: loop .*unrolled/, "unrolling", "applied"],
    ];

const quoteArgument = (argument) => `'${argument.replaceAll("'", String.raw`'\''`)}'`;
const getObjectPath = (name, index) => join(directory, name, `${index}.o`);
const getOutputDirectory = (name) => join(directory, name, "out");

/** The launcher and the extra flags of each configuration. */
const CONFIGURATIONS = {
  plain: [[], []],
  messages: [[], ORACLE_FLAGS],
  optimization_record: [[], ["-fsave-optimization-record"]],
  run: [["buildstats", "run", "--out", getOutputDirectory("run"), "--"], []],
  remarks: [["buildstats", "run", "--out", getOutputDirectory("remarks"), "--remarks", "--"], []],
};

/** Compiles every source. Returns standard error, and the CPU time of all processes in seconds. */
async function compileSources(name, prefix = []) {
  const [launcher, extraFlags] = CONFIGURATIONS[name];
  mkdirSync(join(directory, name));
  const script = join(directory, name, "build.sh");
  const commands = sources.map((source, index) => [compiler, ...flags, ...extraFlags, "-c", source, "-o", getObjectPath(name, index)]);
  writeFileSync(script, commands.map((command) => command.map(quoteArgument).join(" ")).join("\n"));
  const shellArguments = ["-ec", '"$@"; times', "bash", ...prefix, ...launcher, "sh", "-e", script];
  const { stdout, stderr } = await promisify(execFile)("bash", shellArguments, { maxBuffer: MAX_OUTPUT_BYTES });
  const times = [...stdout.matchAll(/(\d+)m([\d.]+)s/g)].slice(-2);
  return { stderr, seconds: times.reduce((sum, match) => sum + 60 * Number(match[1]) + Number(match[2]), 0) };
}

/** A site is one kind at one location. It is applied if any copy of it is. */
function addSite(sites, { kind, file, line, column, outcome }) {
  const key = `${kind} ${resolve(file)}:${line}:${column || 0}`;
  if (sites.get(key) !== "applied") sites.set(key, outcome);
}

async function readCompilerSites() {
  const sites = new Map();
  for (const message of (await compileSources("messages")).stderr.split("\n")) {
    const [, file, line, column, text] = message.match(/^(.+?):(\d+):(\d+): (.*)/) ?? [];
    const [, kind, outcome] = MESSAGE_PATTERNS.find(([pattern]) => text && pattern.test(text)) ?? [];
    if (kind) addSite(sites, { kind, file, line, column, outcome });
  }
  return sites;
}

function readRecordedSites() {
  const sites = new Map();
  const csv = execFileSync("buildstats", ["export", "csv", "--table", "remarks", getOutputDirectory("remarks")], { maxBuffer: MAX_OUTPUT_BYTES });
  const json = execFileSync("mlr", ["--icsv", "--ojson", "cut", "-x", "-f", "name,callee"], { input: csv, encoding: "utf8", maxBuffer: MAX_OUTPUT_BYTES });
  for (const row of JSON.parse(json)) if (row.line) addSite(sites, row);
  return sites;
}

/** The configurations run at once on one core, so that the machine's noise affects all alike. */
async function measureCost() {
  const core = readFileSync("/proc/self/status", "utf8").match(/^Cpus_allowed_list:\s*(\d+)/m)[1];
  const names = ["plain", "optimization_record", "run", "remarks"];
  const results = await Promise.all(names.map((name) => compileSources(name, ["taskset", "--cpu-list", core])));
  return Object.fromEntries(names.map((name, index) => [name, results[index].seconds]));
}

async function measureAgreement() {
  await compileSources("plain");
  await compileSources("remarks");
  const recordedSites = readRecordedSites();
  const compilerSites = await readCompilerSites();
  return {
    site_count: compilerSites.size,
    differences: [...compilerSites]
      .filter(([site, outcome]) => recordedSites.get(site) !== outcome)
      .map(([site, outcome]) => ({ site, compiler: outcome, recorded: recordedSites.get(site) ?? null })),
    extra_sites: [...recordedSites].filter(([site]) => !compilerSites.has(site)).map(([site, outcome]) => ({ site, recorded: outcome })),
    changed_sources: sources.filter((_, index) => !readFileSync(getObjectPath("plain", index)).equals(readFileSync(getObjectPath("remarks", index)))),
  };
}

try {
  const measure = { agreement: measureAgreement, cost: measureCost }[mode];
  if (!measure) throw new Error(`the mode is agreement or cost, not "${mode}"`);
  console.log(JSON.stringify(await measure()));
} finally {
  rmSync(directory, { recursive: true });
}

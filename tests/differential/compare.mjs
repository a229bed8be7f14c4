// Runs random builds with and without `buildstats run`, and compares every file that they write,
// stdout, stderr and the exit status. Usage: node compare.mjs FIRST_SEED COUNT
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { generateBuild } from "./commands.mjs";

const fixture = path.join(import.meta.dirname, "../fixtures/differential");
const scratch = fs.mkdtempDisposableSync(path.join(os.tmpdir(), "differential-"));
const [buildDirectory, temporaryDirectory, outputDirectory] = ["build", "tmp", "out"].map((name) => path.join(scratch.path, name));

// The tools' temporary files have random names, which their diagnostics show.
const maskTemporaryNames = (text) => text.replace(/\bcc\w{6}\b/g, "ccXXXXXX").replace(/-[0-9a-f]{6}\.(?=\w)/g, "-XXXXXX.");

// The one change that is allowed. `run` with a report prints it at the end instead.
const ourWarning = /^buildstats: warning: .*; not recording\n/m;

/** Returns a map from each output's name to its text or digest. */
function runBuild(script, prefix = []) {
  for (const directory of [buildDirectory, temporaryDirectory, outputDirectory]) fs.rmSync(directory, { recursive: true, force: true });
  fs.cpSync(fixture, buildDirectory, { recursive: true, preserveTimestamps: true });
  fs.mkdirSync(temporaryDirectory);
  fs.writeFileSync(path.join(buildDirectory, "value.txt"), "");
  const [program, ...rest] = [...prefix, "sh", "-c", script];
  const result = spawnSync(program, rest, {
    cwd: buildDirectory,
    env: { ...process.env, TMPDIR: temporaryDirectory, SOURCE_DATE_EPOCH: "1" },
    stdio: ["ignore", "pipe", "pipe"],
    encoding: "latin1",
    maxBuffer: 1 << 28,
    timeout: 60_000,
  });
  const outputs = new Map([
    ["exit status", String(result.status ?? result.signal)],
    ["stdout", maskTemporaryNames(result.stdout)],
    ["stderr", maskTemporaryNames(result.stderr).replace(ourWarning, "")],
  ]);
  outputs.hasWarning = ourWarning.test(result.stderr);
  for (const entry of fs.readdirSync(buildDirectory, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const file = path.join(entry.parentPath, entry.name);
    const digest = createHash("sha256").update(maskTemporaryNames(fs.readFileSync(file, "latin1"))).digest("hex");
    outputs.set(`file ${maskTemporaryNames(path.relative(buildDirectory, file))}`, `${digest} ${fs.statSync(file).mode}`);
  }
  return outputs;
}

const runRecordedBuild = (script) => runBuild(script, ["buildstats", "run", "--records-only", "--out", outputDirectory, "--"]);

/** Returns how the link was recorded: its "tie", "unrecorded" or "nothing". */
function readLinkResult() {
  const records = fs.globSync(path.join(outputDirectory, "records/*.json")).map((file) => JSON.parse(fs.readFileSync(file)));
  const link = records.find((record) => record.images.length || record.unrecorded_steps.length);
  return link ? (link.images[0]?.tie ?? "unrecorded") : "nothing";
}

// Some options print times or addresses, or make random output. A difference counts if no plain run
// gives that output, and the plain runs agree with each other.
function findDifferences(script, expected, actual) {
  let names = [...new Set([...expected.keys(), ...actual.keys()])].filter((name) => expected.get(name) !== actual.get(name));
  const differed = names.length > 0;
  for (let attempt = 0; attempt < 8 && names.length; attempt++) {
    const repeated = runBuild(script);
    const recorded = runRecordedBuild(script);
    names = names.filter((name) => repeated.get(name) === expected.get(name) && recorded.get(name) !== expected.get(name));
  }
  return { names, isNondeterministic: differed && !names.length };
}

const [firstSeed, count] = process.argv.slice(2).map(Number);
const tallies = new Map();
const tally = (name) => tallies.set(name, (tallies.get(name) ?? 0) + 1);
for (let seed = firstSeed; seed < firstSeed + count; seed++) {
  const { label, script } = generateBuild(seed);
  const expected = runBuild(script);
  const actual = runRecordedBuild(script);
  const hasImage = expected.get("exit status") === "0" && (expected.has("file program") || expected.has("file program.exe"));
  const linkResult = readLinkResult();
  const { names, isNondeterministic } = findDifferences(script, expected, actual);
  if (hasImage && linkResult === "nothing") names.push("the link, which is not listed");
  tally(label);
  tally(hasImage ? `linked, recorded as: ${linkResult}` : "did not link");
  if (actual.hasWarning) tally("warned once and disabled recording");
  if (isNondeterministic) tally("some output varies between plain runs");
  if (!names.length) continue;
  process.exitCode = 1;
  tally("DIFFERENT");
  console.log(`seed ${seed} differs in: ${names.join(", ")}\n${script}`);
  for (const name of names.filter((name) => name.startsWith("std"))) {
    console.log(`--- plain ${name}\n${expected.get(name).slice(-600)}\n--- recorded ${name}\n${actual.get(name).slice(-600)}`);
  }
}
scratch.remove();
for (const [name, total] of [...tallies].sort()) console.log(`${String(total).padStart(6)} ${name}`);

// Crosses planted regressions with disguises and setups, and checks the verdict of the default rules:
// no regression passes, and no unchanged build breaks a limit. Usage: node gate.mjs SEED [NAME_PATTERN]
// Every disguise and every setup is used; the seed decides which go together.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createRandom } from "../differential/random.mjs";
import { disguises } from "./disguises.mjs";
import { setups } from "./setups.mjs";

const regressions = ["CODE", "DATA", "BSS", "INCLUDE", "CHECK", "LOST_FINAL"];
const fixture = path.join(import.meta.dirname, "../fixtures/mutation");
const scratch = fs.mkdtempDisposableSync(path.join(os.tmpdir(), "mutation-"));
const workspace = path.join(scratch.path, "workspace");
const snapshot = path.join(scratch.path, "snapshot");
const tree = path.join(workspace, "tree");

function runProgram(setup, program, ...programArguments) {
  const env = { ...process.env, CCACHE_DIR: path.join(workspace, "cache"), ...setup.environment };
  return spawnSync(program, programArguments, { cwd: tree, env, encoding: "utf8", timeout: 120_000 });
}

function runScript(setup, script, { prefix = [], mayFail = false } = {}) {
  const result = runProgram(setup, ...prefix, "sh", "-c", script);
  if (result.status !== 0 && !mayFail) throw new Error(`${setup.name}: \`${script}\` failed: ${result.stderr}`);
}

const recordScript = (setup, script, { output = "buildstats-out", mayFail = false } = {}) =>
  runScript(setup, script, { prefix: ["buildstats", "run", "--out", output, "--"], mayFail });

function replaceDirectory(target, source) {
  fs.rmSync(target, { recursive: true, force: true });
  fs.cpSync(source, target, { recursive: true, preserveTimestamps: true });
}

function recordBaseline(setup, disguise) {
  fs.rmSync(workspace, { recursive: true, force: true });
  fs.mkdirSync(path.join(workspace, "cache"), { recursive: true });
  fs.cpSync(fixture, tree, { recursive: true });
  recordScript(setup, disguise.before);
  fs.copyFileSync(path.join(tree, "buildstats-out/build.buildstats.json"), path.join(workspace, "baseline.buildstats.json"));
  replaceDirectory(snapshot, workspace);
}

/** Returns "passed", "broken", "unproven" or "refused", and the output of `check`. */
function getVerdict({ setup, disguise, isIncremental }, regression) {
  replaceDirectory(workspace, snapshot);
  if (!isIncremental) replaceDirectory(tree, fixture);
  const plant = () => regression && fs.appendFileSync(path.join(tree, "planted.h"), `#define PLANT_${regression}\n`);
  const mayFail = disguise.isRefused;
  if (!disguise.isPlantedOutside) plant();
  if (setup.isPrimed) recordScript(setup, disguise.after, { output: "../primed", mayFail });
  recordScript(setup, disguise.after, { mayFail });
  if (disguise.isPlantedOutside) plant();
  if (disguise.outside) runScript(setup, disguise.outside);
  const input = disguise.input ?? "buildstats-out";
  const result = runProgram(setup, "buildstats", "check", input, "--baseline", "../baseline.buildstats.json", "--format", "json");
  if (result.status === 2) return { verdict: "refused", detail: result.stderr };
  const failures = JSON.parse(result.stdout).limits.filter((limit) => limit.result !== "held");
  const verdict = result.status === 0 ? "passed" : failures.some((limit) => limit.result === "broken") ? "broken" : "unproven";
  return { verdict, detail: failures.map((limit) => `${limit.result} ${limit.image} ${limit.name}: ${limit.cause}\n`).join("") };
}

function getAllowedVerdicts(disguise, regression) {
  if (disguise.isRefused) return ["refused"];
  return regression ? ["broken", "unproven"] : ["passed", "unproven"];
}

const random = createRandom(process.argv[2]);
const namePattern = new RegExp(process.argv[3] ?? "");
const successfulDisguises = disguises.filter((disguise) => !disguise.isRefused);
const scenarios = [
  ...disguises.map((disguise) => ({ disguise, setup: random.choose(setups) })),
  ...setups.map((setup) => ({ disguise: random.choose(successfulDisguises), setup })),
].map((scenario) => ({ ...scenario, isIncremental: random.isChosen(50) }));

const tallies = new Map();
for (const scenario of scenarios) {
  const name = `${scenario.setup.name} / ${scenario.disguise.name} / ${scenario.isIncremental ? "incremental" : "clean"}`;
  if (!namePattern.test(name)) continue;
  recordBaseline(scenario.setup, scenario.disguise);
  for (const regression of [null, ...regressions.filter((name) => name !== scenario.disguise.invisibleRegression)]) {
    const { verdict, detail } = getVerdict(scenario, regression);
    const key = `${regression ? "with a regression" : "with no regression"}: ${verdict}`;
    tallies.set(key, (tallies.get(key) ?? 0) + 1);
    const isAllowed = getAllowedVerdicts(scenario.disguise, regression).includes(verdict);
    if (!isAllowed) process.exitCode = 1;
    if (!isAllowed || verdict === "unproven") console.log(`${isAllowed ? "" : "WRONG: "}${name} / ${regression ?? "unchanged"}: ${verdict}`);
    if (!isAllowed) process.stdout.write(detail);
  }
}
scratch.remove();
for (const [key, total] of [...tallies].sort()) console.log(`${String(total).padStart(6)} ${key}`);

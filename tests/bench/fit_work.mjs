#!/usr/bin/env node
// Fits the weights of common/model/work.c to recorded builds, or tests them on others.
//
//     fit_work.mjs fit DIRECTORY...     prints the tables of weights
//     fit_work.mjs test DIRECTORY...    prints each build's error of work against CPU time
//
// Each DIRECTORY is the output of `buildstats run`. docs/work.md has the method.
import { execFileSync } from "node:child_process";

const FRONTEND_COUNTERS = ["frontend_memory", "scanned_input", "constant_operations"];
const BACKEND_COUNTERS = [ "lowered_size", "pass_runs", "optimizer_size", "codegen_size", "debug_size", "debug_input"];

/** @param {string[]} commandArguments */
const runBuildstats = (...commandArguments) => JSON.parse(execFileSync("buildstats", commandArguments, { encoding: "utf8", maxBuffer: 2 ** 30 }));

const sumValues = (values) => values.reduce((sum, value) => sum + value, 0);

/** A stored column is an array, or one number for all rows. */
const getCell = (column, row) => (Array.isArray(column) ? column[row] : (column ?? 0));

/** The units of a build, with their CPU time split by the shares of their stages. */
function readUnits(directory) {
  const report = runBuildstats("report", directory, "--format", "json");
  return report.units.map(({ toolchain, counters, passes, process: usage, role }) => {
    let frontendUs = 0;
    for (let row = 0; row < passes.rows; row++) {
      if (["setup", "frontend"].includes(report.names[getCell(passes.stage, row) - 1])) frontendUs += getCell(passes.us, row);
    }
    const totalMs = usage.cpu_us / 1000;
    const isLinkTime = role === "link_time";
    const frontendMs = isLinkTime ? 0 : (totalMs * frontendUs) / usage.wall_us;
    return {
      compiler: toolchain.compiler.toUpperCase(),
      language: isLinkTime ? null : toolchain.standard.includes("++") ? "CXX" : "C",
      level: toolchain.optimization === "0" ? "UNOPTIMIZED" : "OPTIMIZED",
      counters,
      totalMs,
      frontendMs,
      backendMs: totalMs - frontendMs,
    };
  });
}

/** Non-negative least squares, by coordinate descent. Each row has `values` and a `target`. */
function solveWeights(rows) {
  const weights = rows[0].values.map(() => 0);
  const residuals = rows.map((row) => row.target);
  for (let round = 0; round < 20000; round++) {
    weights.forEach((weight, column) => {
      const norm = sumValues(rows.map(({ values }) => values[column] ** 2));
      const slope = sumValues(rows.map(({ values }, index) => values[column] * residuals[index]));
      weights[column] = norm ? Math.max(0, weight + slope / norm) : 0;
      rows.forEach(({ values }, index) => (residuals[index] -= (weights[column] - weight) * values[column]));
    });
  }
  return weights;
}

/** Each error is relative to the unit's whole time. The last weight is that of start-up. */
function printWeights(units, groupKey, counterNames, timeKey) {
  const groups = Map.groupBy(units.filter((unit) => unit[groupKey]), (unit) => `[${unit.compiler}][${unit[groupKey]}]`);
  for (const [designator, group] of groups) {
    const rows = group.map((unit) => ({
      values: [...counterNames.map((name) => unit.counters[name]), 1].map((value) => value / unit.totalMs),
      target: unit[timeKey] / unit.totalMs,
    }));
    const weights = solveWeights(rows).map((weight) => Number(weight.toPrecision(3)));
    console.log(`    ${designator} = {{${weights.slice(0, -1).join(", ")}}, ${weights.at(-1)}},`);
  }
}

function printErrors(directory) {
  const { analysis } = runBuildstats("report", directory, "--format", "json", "--top", "0");
  const units = analysis.tables.units.filter((unit) => unit.work && unit.cpu_seconds);
  const errors = units.map((unit) => Math.abs(unit.work / (1000 * unit.cpu_seconds) - 1)).sort((left, right) => left - right);
  const ratio = sumValues(units.map((unit) => unit.work)) / sumValues(units.map((unit) => 1000 * unit.cpu_seconds));
  const formatPercent = (share) => `${(100 * share).toFixed(1)}%`;
  console.log(`${directory}: ${units.length} units, median error ${formatPercent(errors[errors.length >> 1])}, worst ${formatPercent(errors.at(-1))}, total ${formatPercent(ratio - 1)}`);
}

const [mode, ...directories] = process.argv.slice(2);
if (mode === "fit") {
  const units = directories.flatMap(readUnits);
  printWeights(units, "language", FRONTEND_COUNTERS, "frontendMs");
  printWeights(units, "level", BACKEND_COUNTERS, "backendMs");
} else if (mode === "test") {
  directories.forEach(printErrors);
} else {
  console.error("Usage: fit_work.mjs fit|test DIRECTORY...");
  process.exitCode = 2;
}

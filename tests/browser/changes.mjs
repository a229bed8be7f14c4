// changes.mjs PAGE JSON: the page of a diff or a trend shows the figures of its JSON.
import assert from "node:assert/strict";
import { assertPresentable } from "./presentation.mjs";
import { chartsDrawn, openEveryTab, openTab, readJson, rowsOf, withPage } from "./page.mjs";

const [file, json] = process.argv.slice(2);
const expected = readJson(json);
const figuresOf = (row) => [row.name, row.old ?? "n/a", row.new ?? "n/a", row.change ?? null];

async function checkDiff(page) {
  const causes = expected.causes.filter((list) => list.rows.length);
  assert.ok(causes.some((list) => list.kind === "symbols"));
  for (const { kind, rows } of causes) {
    const card = page.locator(`[data-tab]:not([data-tab="summary"]) [data-table="${kind}"]`);
    // The page has plain words for the names of stages and families.
    const select = (row) => [...figuresOf(row), row.decisions ?? null].slice(["stages", "families"].includes(kind) ? 1 : 0);
    assert.deepEqual((await rowsOf(card)).map(select), rows.map(select), kind);
    const colours = await card.locator(".change-bar i").evaluateAll((bars) => bars.map((bar) => bar.className));
    const expectedColours = rows.map((row) => (row.within_noise || !row.change ? "steady" : row.change > 0 ? "grew" : "shrank"));
    assert.deepEqual(colours, expectedColours, kind);
    assert.equal(await card.locator(".change-bar b").count(), rows.filter((row) => row.margin > 0).length);
  }
  for (const [verdict, metrics] of Map.groupBy(expected.metrics, (metric) => metric.verdict)) {
    const rows = await rowsOf(page.locator(`[data-table="${verdict}"]`));
    assert.deepEqual(rows.map(figuresOf), metrics.map(figuresOf), verdict);
  }
}

async function checkTrend(page) {
  const steps = expected.series.flatMap(({ name, steps }) => steps.map((step) => ({ ...step, name })));
  assert.ok(steps.length > 0);
  const shownSteps = await rowsOf(page.locator('[data-table="steps"]'));
  assert.deepEqual(shownSteps.map((row) => figuresOf({ ...row, name: row.title })), steps.map(figuresOf));
  const panel = await openTab(page, "metrics");
  for (const name of ["image_details.total_bytes", "resource_usage.total_secs"]) {
    await panel.getByLabel("Metric", { exact: true }).selectOption(name);
    await chartsDrawn(panel);
    const rows = await rowsOf(panel.locator('[data-table="values"]'));
    const all = expected.series.filter((series) => series.name === name);
    assert.deepEqual(all.map((_, column) => rows.map((row) => row[column])), all.map((series) => series.values));
    assert.deepEqual(rows.map((row) => row.toolchain ?? null), expected.points.map((point) => point.toolchain));
  }
}

await withPage(file, async (page) => {
  await openEveryTab(page);
  await (expected.format === "buildstats-diff" ? checkDiff : checkTrend)(page);
  await assertPresentable(page);
});

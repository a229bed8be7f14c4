// report_views.mjs PAGE JSON: the views of the page of fixtures/page/store show the JSON's figures.
import assert from "node:assert/strict";
import { getCard, goBack, openDetails, openTab, readJson, rowsOf, runCases, valuesIn } from "./page.mjs";
import { assertMainFiguresInView, assertPresentable, assertReadable } from "./presentation.mjs";

const [file, json] = process.argv.slice(2);
const { tables, metrics } = readJson(json).analysis;

async function showEveryStepOnTimeline(page) {
  const panel = await openTab(page, "timeline");
  const jobs = await rowsOf(getCard(page, "jobs"));
  const listLengths = (steps) => steps.filter((step) => step.kind !== "build_tool").map((step) => Math.round(step.seconds * 1e6)).sort();
  assert.deepEqual(jobs.map((job) => job.length).sort(), listLengths(tables.steps));
  assert.ok(jobs.some((job) => job.name.includes("version.c") && job.kind === "generate"));
  assert.deepEqual(jobs.filter((job) => job.critical).map((job) => job.length).sort(), listLengths(tables.critical_path));
  assert.match(await panel.locator(".legend").textContent(), /on the critical path/);
  assert.deepEqual(await valuesIn(panel.locator("[data-memory]")), [metrics["build.peak_memory_bytes"]]);
}

async function walkIncludeGraph(page) {
  await openTab(page, "headers");
  const graph = getCard(page, "include_graph");
  const selected = graph.locator(".selected");
  assert.equal(await selected.locator("strong").textContent(), "store.hpp");
  const cost = tables.rebuilds.find((row) => row.name === "store.hpp");
  assert.match(await selected.textContent(), /An edit rebuilds 2 units/);
  assert.deepEqual(await valuesIn(selected), [Math.round(cost.rebuild_seconds * 1e6)]);
  assert.deepEqual((await graph.getByLabel("Included by").getByRole("button").allTextContents()).sort(), ["main.cpp:1", "store.cpp:1"]);
  const directive = tables.includes.find((row) => row.location === "store.hpp:2");
  assert.deepEqual(await valuesIn(graph.getByLabel("Includes")), [directive.work, Math.round(directive.seconds * 1e6)]);
  assert.equal(await graph.locator("path").count(), 3);

  await graph.getByRole("button", { name: "<string>" }).press("Enter");
  assert.equal(await selected.locator("strong").textContent(), "<string>");
  await goBack(page);
  assert.equal(await selected.locator("strong").textContent(), "store.hpp");
}

async function rankByWork(page) {
  const panel = await openTab(page, "work");
  const totals = await valuesIn(panel.locator(".tiles"));
  assert.deepEqual(totals, [metrics["work.total"], metrics["work.frontend"], metrics["work.backend"]]);
  assert.ok(Math.abs((await valuesIn(panel.locator(".trail")))[0] - totals[0]) < 1);
  const expected = tables.units.map(({ name, work }) => ({ name, work })).sort((left, right) => right.work - left.work);
  assert.deepEqual(await rowsOf(getCard(page, "units_work")), expected);
}

async function keepUnitOfPass(page) {
  const dialog = await openDetails(page, { details: "store.cpp" });
  const card = dialog.locator('[data-table="unit_functions.unit"]');
  const functions = await rowsOf(card);
  const { pass } = functions.find((row) => row.pass);
  await card.locator('[data-column="pass"] button').first().click();
  assert.equal(await page.locator("#subject").textContent(), pass);
  assert.equal(await dialog.locator(".context p").textContent(), "In store.cpp");
  const shown = await rowsOf(dialog.locator('[data-table="unit_functions.pass"]'));
  assert.deepEqual(shown.map((row) => [row.name, row.unit]), functions.filter((row) => row.pass === pass).map((row) => [row.name, "store.cpp"]));
  assert.equal(await dialog.locator('[data-table="functions.pass"], [data-facts="passes"]').count(), 0);

  // The same from the unit's flame graph, where the figure is the unit's own.
  await goBack(page);
  const flame = dialog.locator(".explorer").first();
  await flame.locator(".children").getByRole("button", { name: "code generation" }).click();
  const item = flame.locator(".children li:has(button)").first();
  const [time] = await valuesIn(item);
  await item.getByRole("button").click();
  assert.equal(await dialog.locator(".context p").textContent(), "In store.cpp");
  assert.ok((await valuesIn(dialog.locator('[data-facts="unit_passes"]')))[0] >= time);
}

async function fitPhoneWithPlainWords(page) {
  await assertPresentable(page, async () => {
    const dialog = await openDetails(page, { details: "store.cpp" });
    const spans = await rowsOf(dialog.locator('[data-table="unit_spans.unit"]'));
    assert.ok(spans.some((row) => row.name === "front end"));
    await assertReadable(dialog);
    await assertMainFiguresInView(dialog);
  });
}

await runCases(file, [showEveryStepOnTimeline, walkIncludeGraph, rankByWork, keepUnitOfPass, fitPhoneWithPlainWords]);

// firmware.mjs PAGE CUT_PAGE JSON WHY_JSON: the gauges equal the report's regions, and a chain that of
// `buildstats why`, even in a page whose table of symbols was cut to the last symbol of the chain.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { find, readJson, rowsOf, valuesIn, withPage } from "./page.mjs";

const [file, cutFile, json, whyJson] = process.argv.slice(2);
const { regions } = readJson(json).analysis.tables;
const { chain } = readJson(whyJson).tables;
const selectFigures = (row) => [row.name, row.bytes, row.retained_bytes];

async function assertChain(page) {
  const dialog = await find(page, chain.at(-1).name);
  const rows = await rowsOf(dialog.locator('[data-table="chain"]'));
  assert.deepEqual(rows.slice(-chain.length).map(selectFigures), chain.map(selectFigures));
  assert.deepEqual([rows[0].name, rows[0].keeper], ["handle_reset", "it is the entry point"]);
  assert.equal(rows.find((row) => row.name === "pow").reference_location, "board.c:16");
}

await withPage(file, async (page) => {
  assert.equal(regions.length, 3);
  for (const { name, bytes, capacity_bytes: capacity } of regions) {
    const gauge = page.locator(`[data-region="${name}"]`);
    assert.deepEqual(await valuesIn(gauge), [bytes, capacity, capacity - bytes]);
    const filled = await gauge.getByRole("meter").evaluate((meter) => meter.firstChild.offsetWidth / meter.offsetWidth);
    assert.ok(Math.abs(filled - bytes / capacity) < 0.01, name);
  }
  await assertChain(page);
  await page.goto(pathToFileURL(cutFile).href);
  await assertChain(page);
});

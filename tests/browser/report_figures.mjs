// report_figures.mjs PAGE JSON IMAGE: what the page shows equals the JSON report and the file on disk.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { openEveryTab, openTab, readJson, rowsOf, valuesIn, withPage } from "./page.mjs";

const [file, json, image] = process.argv.slice(2);
const { tables, metrics } = readJson(json).analysis;
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const microseconds = (seconds) => Math.round(seconds * 1e6);

function assertSameRows(shown, expected, key) {
  assert.equal(shown.length, expected.length, key);
  shown.forEach((row, index) => {
    for (const [column, value] of Object.entries(row)) {
      const expectedValue = expected[index][column] ?? null;
      // The page has plain words for these identifiers.
      if (["kind", "family"].includes(column)) assert.equal(value, expectedValue.replaceAll("_", " "), `${key}.${column}`);
      else assert.equal(value, expectedValue != null && column.endsWith("seconds") ? microseconds(expectedValue) : expectedValue, `${key}.${column}`);
    }
  });
}

// Under each grouping the parts add up to the whole, at the top and down the largest branch.
async function assertAddsUp(panel, whole, rounding) {
  for (const grouping of await panel.locator(".choice button").all()) {
    await grouping.click();
    const [total] = await valuesIn(panel.locator(".trail"));
    assert.ok(Math.abs(total - whole) <= rounding * 10, `${total} is not ${whole}`);
    for (let depth = 1; (await panel.locator(".trail .name").count()) === depth; depth++) {
      const [value] = await valuesIn(panel.locator(".trail"));
      const parts = await valuesIn(panel.locator(".children"));
      assert.ok(Math.abs(sum(parts) - value) <= rounding * parts.length, `${parts} do not add up to ${value}`);
      await panel.locator(".children li:first-child .name").click();
    }
    await panel.page().keyboard.press("Escape");
  }
}

await withPage(file, async (page) => {
  const compared = [];
  await openEveryTab(page, async (panel) => {
    for (const card of await panel.locator("[data-table]").all()) {
      const key = await card.getAttribute("data-table");
      if (!tables[key]) continue;
      // The page ranks symbols itself, so those of equal size may differ in order.
      const order = (rows) => (key === "symbols" ? rows.toSorted((left, right) => left.name.localeCompare(right.name) || left.bytes - right.bytes) : rows);
      assertSameRows(order(await rowsOf(card)), order(tables[key]), key);
      compared.push(key);
    }
  });
  for (const key of ["units", "passes", "headers", "symbols", "sections"]) assert.ok(compared.includes(key), key);

  const stages = tables.stages.map((row) => microseconds(row.seconds));
  assert.deepEqual(await valuesIn(page.locator('[data-parts="stages"]')), stages);
  assert.deepEqual(await valuesIn(page.locator('[data-parts="areas"]')), tables.areas.map((row) => row.bytes));
  assert.deepEqual(await valuesIn(page.locator('[data-parts="virtual_calls"]')), tables.virtual_calls.map((row) => row.count));
  const calls = tables.checks.find((row) => row.name === "virtual_call");
  assert.deepEqual(await valuesIn(page.locator('[data-check="virtual_call"]')), Object.values(calls).filter(Number.isInteger));
  assert.match(await page.locator('[data-tab="checks"]').textContent(), /Not instrumented:.*shift/);
  assert.ok((await valuesIn(page.locator('[data-tab="summary"] .tiles'))).includes(statSync(image).size));

  const shown = await rowsOf(page.locator('[data-table="metrics"]'));
  assert.ok(shown.some((row) => row.name === "image_details.total_bytes"));
  for (const { name, value } of shown) assert.equal(value, metrics[name] ?? "unavailable", name);
  const jobNames = (await rowsOf(page.locator('[data-table="jobs"]'))).map((row) => row.name);
  for (const name of ["main.cpp", "shapes.cpp", "program"]) assert.ok(jobNames.includes(name), name);

  await assertAddsUp(await openTab(page, "size"), statSync(image).size, 0);
  await assertAddsUp(await openTab(page, "time"), sum(stages), 1);
});

// large_report.mjs PAGE JSON UNITS SYMBOLS: what was folded away is counted, and still in the totals.
import assert from "node:assert/strict";
import { find, openEveryTab, openTab, readJson, valuesIn, withPage } from "./page.mjs";

const [file, json, units, symbols] = process.argv.slice(2);
const bytes = readJson(json).images[0].total_bytes;
const numbersIn = (text) => text.match(/\d[\d,]*/g).map((digits) => Number(digits.replaceAll(",", "")));

await withPage(file, async (page) => {
  await openEveryTab(page);
  const [, listedUnits] = numbersIn(await page.locator('[data-table="units"] [role=status]').textContent());
  assert.equal(listedUnits, Number(units));

  const panel = await openTab(page, "size");
  const status = await panel.locator('[data-table="symbols"] [role=status]').textContent();
  assert.match(status, /Folded away/);
  const [, listed, folded] = numbersIn(status);
  // Each section adds a row for the bytes that no symbol names.
  assert.ok(listed >= 5000 && listed + folded >= symbols && listed + folded < Number(symbols) + 50, status);
  assert.match(await panel.locator(".explorer").textContent(), /folded away/);
  assert.deepEqual(await valuesIn(panel.locator(".trail")), [bytes]);
  assert.equal((await valuesIn(panel.locator(".children"))).reduce((sum, part) => sum + part), bytes);

  assert.match(await (await find(page, `unit${units - 1}.cpp`)).textContent(), /Its time/);
  assert.ok((await page.locator("*").count()) < 10_000, "rows are drawn only as they are asked for");
});

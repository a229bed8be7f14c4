// images.mjs PAGE: in the page of fixtures/page/images, each figure belongs to one object and one image.
import assert from "node:assert/strict";
import { getCard, openDetails, openTab, rowsOf, runCases, valuesIn } from "./page.mjs";
import { assertReadable } from "./presentation.mjs";

const [WIDE, NARROW] = ["codec.c (wide.o)", "codec.c (narrow.o)"];
const selectTables = (rows) => rows.filter((row) => row.name === "table").map(({ image, unit, bytes }) => [image, unit, bytes]).sort();

async function listEachCopy(page) {
  await openTab(page, "size");
  assert.deepEqual(selectTables(await rowsOf(getCard(page, "symbols"))), [["both", NARROW, 3000], ["both", WIDE, 50000], ["single", NARROW, 3000]]);
  const units = (await rowsOf(getCard(page, "unit_sizes"))).filter((row) => row.name === NARROW);
  assert.deepEqual(units.map((row) => [row.image, row.bytes >= 3000 && row.bytes < 4000]).sort(), [["both", true], ["single", true]]);
}

async function showOnlyOwnSymbols(page) {
  const dialog = await openDetails(page, { details: WIDE });
  const symbols = await rowsOf(dialog.locator('[data-table="symbols.unit"]'));
  assert.deepEqual(symbols.map((row) => [row.name, row.image]), [["table", "both"], ["encode_wide", "both"]]);
  await dialog.locator('[data-table="symbols.unit"]').getByRole("button", { name: "table", exact: true }).click();
  assert.deepEqual(await valuesIn(dialog.locator('[data-facts="symbols"] [data-column="bytes"]')), [50000]);

  await openDetails(page, { details: NARROW });
  const headings = await dialog.locator("h2").allTextContents();
  assert.deepEqual(headings.filter((text) => text.startsWith("Its bytes")).sort(), ["Its bytes in both", "Its bytes in single"]);
  assert.equal(await dialog.locator('[data-facts="units"] [data-column="bytes"]').count(), 0);
}

async function keepImageOfTreemap(page) {
  const panel = await openTab(page, "size");
  const open = (name) => panel.locator(".children").getByRole("button", { name, exact: true }).click();
  for (const name of ["single", NARROW, "table"]) await open(name);
  const dialog = page.locator("dialog");
  assert.equal(await dialog.locator(".context p").textContent(), `In ${NARROW}, in single`);
  assert.deepEqual(await valuesIn(dialog.locator('[data-facts="symbols"] [data-column="bytes"]')), [3000]);
  await dialog.getByRole("button", { name: "Close" }).click();

  await panel.getByRole("button", { name: "By section" }).click();
  for (const name of ["both", ".rodata"]) await open(name);
  assert.deepEqual((await valuesIn(panel.locator(".children"))).slice(0, 2), [50000, 3000]);
}

async function describeRoleInWords(page) {
  const dialog = await openDetails(page, { details: "unlinked.c" });
  assert.equal(await dialog.locator('[data-column="role"]').textContent(), "an object file for LTO");
  await assertReadable(dialog);
}

await runCases(process.argv[2], [listEachCopy, showOnlyOwnSymbols, keepImageOfTreemap, describeRoleInWords]);

// remarks.mjs PAGE CUT_PAGE JSON: the bars count the JSON's remarks and filter their table. They count
// them all even in a page whose table was cut.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { find, getCard, navigate, openTab, readJson, rowsOf, valuesIn, withPage } from "./page.mjs";
import { assertPresentable } from "./presentation.mjs";

const [file, cutFile, json] = process.argv.slice(2);
const groups = Map.groupBy(readJson(json).analysis.tables.remarks, (row) => `${row.kind} ${row.outcome}`);
const getBar = (page, { kind, outcome }) => page.locator(`[data-remarks="${kind}"] li`, { hasText: outcome });

await withPage(file, async (page) => {
  assert.ok(groups.has("vectorization applied") && groups.has("inlining applied"));
  await openTab(page, "remarks");
  const areInlined = (await rowsOf(getCard(page, "remarks"))).map((row) => row.kind === "inlining" && row.outcome === "applied");
  assert.deepEqual(areInlined, areInlined.toSorted(), "inlined calls come last, to be folded first");
  for (const rows of groups.values()) {
    await navigate(page, () => getBar(page, rows[0]).getByRole("link").click());
    const shown = await rowsOf(getCard(page, "remarks"));
    assert.deepEqual(shown.map((row) => [row.name, row.location, row.reason]), rows.map((row) => [row.name, `${row.file}:${row.line}`, row.reason]));
  }
  await find(page, "loops.c:3");
  assert.ok((await rowsOf(getCard(page, "remarks"))).some((row) => row.kind === "vectorization" && row.outcome === "applied"));
  await assertPresentable(page);

  await page.goto(pathToFileURL(cutFile).href);
  await openTab(page, "remarks");
  assert.match(await getCard(page, "remarks").textContent(), /Folded away/);
  for (const rows of groups.values()) assert.deepEqual(await valuesIn(getBar(page, rows[0])), [rows.length]);
});

// commits.mjs PAGE JSON: a trend names its commits, and its address holds the chosen metric.
import assert from "node:assert/strict";
import { getCard, goBack, navigate, openTab, readJson, rowsOf, withPage } from "./page.mjs";
import { assertPresentable } from "./presentation.mjs";

const [file, json] = process.argv.slice(2);
const { points } = readJson(json);
const METRIC = "image_details.image_heap.bytes";

await withPage(file, async (page) => {
  const builds = await rowsOf(getCard(page, "points"));
  assert.deepEqual(builds.map((row) => [row.label, row.subject]), points.map((point) => [point.label, point.subject]));

  await openTab(page, "steps");
  const step = (await rowsOf(getCard(page, "steps"))).find((row) => row.title === METRIC);
  assert.deepEqual([step.label, step.subject], [points[2].label, "Grow the <b>table</b>"]);
  assert.match(step.cause, /table/);

  await navigate(page, () => getCard(page, "steps").locator(`a[title="${METRIC}"]`).first().click());
  const select = page.getByLabel("Metric", { exact: true });
  assert.equal(await select.inputValue(), METRIC);
  await select.selectOption("work.total");
  await page.reload();
  assert.equal(await select.inputValue(), "work.total");
  await goBack(page);
  assert.equal(await select.inputValue(), METRIC);
  await assertPresentable(page);
});

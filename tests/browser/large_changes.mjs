// large_changes.mjs DIFF_PAGE DIFF_JSON TREND_PAGE TREND_JSON: pages that were cut to fit count what they lost.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { getCard, openTab, readJson, rowsOf, withPage } from "./page.mjs";

const [diffFile, diffJson, trendFile, trendJson] = process.argv.slice(2);
const parseNumbers = (text) => text.match(/\d[\d,]*/g).map((digits) => Number(digits.replaceAll(",", "")));

await withPage(diffFile, async (page) => {
  await openTab(page, "size");
  const { rows } = readJson(diffJson).causes.find((list) => list.kind === "symbols");
  const [, listedCount, foldedCount] = parseNumbers(await getCard(page, "symbols").getByRole("status").textContent());
  assert.ok(foldedCount > 0);
  assert.equal(listedCount + foldedCount, rows.length);

  await page.goto(pathToFileURL(trendFile).href);
  const { points, series } = readJson(trendJson);
  const [omittedPointCount, omittedSeriesCount] = parseNumbers(await page.locator(".warning", { hasText: "Folded away" }).textContent());
  const [, pointCount] = parseNumbers(await getCard(page, "points").getByRole("status").textContent());
  assert.equal(omittedPointCount + pointCount, points.length);
  assert.equal(omittedSeriesCount, series.length - 12);
  await openTab(page, "steps");
  const step = (await rowsOf(getCard(page, "steps"))).find((row) => row.title === "image_details.total_bytes");
  assert.deepEqual([step.number, step.label], [points.length - 9, points.at(-10).label]);
});

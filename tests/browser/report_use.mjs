// report_use.mjs PAGE: the page of fixtures/page serves a mouse, a keyboard and the dark.
import assert from "node:assert/strict";
import { find, navigate, openTab, rowsOf, waitForFrames, withPage } from "./page.mjs";

async function sortAndSearch(page) {
  const symbols = (await openTab(page, "size")).locator('[data-table="symbols"]');
  await symbols.getByRole("button", { name: "size", exact: true }).press("Enter");
  await page.keyboard.press("Enter");
  const sizes = (await rowsOf(symbols)).map((row) => row.bytes);
  assert.deepEqual(sizes, sizes.toSorted((left, right) => left - right));
  await symbols.getByRole("searchbox").fill("SHAPES::Lookup");
  assert.deepEqual((await rowsOf(symbols)).map((row) => [row.name, row.bytes]), [["shapes::lookup", 60000]]);
}

async function zoom(page) {
  const panel = await openTab(page, "size");
  const trail = () => panel.locator(".trail .name").allTextContents();
  // The largest unit is at the top left, under its heading.
  await panel.locator(".chart").click({ position: { x: 60, y: 10 } });
  assert.deepEqual(await trail(), ["program", "shapes.cpp"]);
  await panel.locator(".chart").click({ position: { x: 60, y: 60 } });
  assert.equal(await page.locator("#subject").textContent(), "shapes::lookup");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Backspace");
  assert.deepEqual(await trail(), ["program"]);
  await panel.locator(".children").getByRole("button", { name: "shapes.cpp" }).press("Enter");
  assert.deepEqual(await trail(), ["program", "shapes.cpp"]);

  const jobs = await openTab(page, "timeline");
  const picture = () => jobs.locator("canvas").first().evaluate((canvas) => canvas.toDataURL());
  const before = await picture();
  await jobs.getByRole("button", { name: "Zoom in" }).press("Enter");
  await waitForFrames(page);
  assert.notEqual(await picture(), before);

  // The axis is zoomed to one job, whatever its length.
  const rows = await rowsOf(jobs.locator('[data-table="jobs"]'));
  const end = Math.max(...rows.map((row) => row.start + row.length));
  const { start, length } = rows.find((row) => row.name === "program");
  const range = [0.4, 0.6].map((part) => (100 * (start + part * length)) / end).join("-");
  await navigate(page, () => page.evaluate((hash) => (location.hash = hash), `timeline?timeline.zoom=${range}`));
  await jobs.locator(".chart").click({ position: { x: 400, y: 10 } });
  assert.equal(await page.locator("#subject").textContent(), "program");
  await page.keyboard.press("Escape");
}

async function details(page) {
  const dialog = await find(page, "main.cpp");
  const headings = await dialog.locator("h2").allTextContents();
  for (const title of ["main.cpp", "Compilation", "Its time", "Its bytes", "Its timeline", "Its headers", "Its symbols"]) {
    assert.ok(headings.includes(title), `${title} is not among ${headings}`);
  }
  assert.match(await dialog.locator('[data-column="flags"]').textContent(), /-O2/);
  await dialog.getByRole("button", { name: "shapes.hpp", exact: true }).first().press("Enter");
  await dialog.getByRole("button", { name: "Show for the whole build" }).press("Enter");
  const units = await rowsOf(dialog.locator('[data-table="unit_headers.name"]'));
  assert.deepEqual(units.map((row) => row.unit).sort(), ["main.cpp", "shapes.cpp"]);
  for (let count = 0; count < 2; count++) await navigate(page, () => dialog.getByRole("button", { name: "Back" }).press("Enter"));
  assert.equal(await page.locator("#subject").textContent(), "main.cpp");
  await page.keyboard.press("Escape");
}

async function themes(page) {
  const brightness = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)));
  assert.ok((await brightness()) < 50);
  await page.getByRole("button", { name: "Dark" }).press("Enter");
  assert.ok((await brightness()) > 200);
}

async function keepFocusOnShowMore(page) {
  const card = (await openTab(page, "time")).locator('[data-table="passes"]');
  const more = card.getByRole("button", { name: "Show more" });
  await more.focus();
  let rowCount = 0;
  while (await more.isVisible()) {
    assert.equal(await card.locator(":focus").textContent(), "Show more");
    rowCount = await card.locator("tbody tr").count();
    await page.keyboard.press("Enter");
  }
  assert.equal(await card.locator("tr:focus").evaluate((row) => row.sectionRowIndex), rowCount);
}

await withPage(
  process.argv[2],
  async (page) => {
    for (const use of [sortAndSearch, zoom, details, themes, keepFocusOnShowMore]) await use(page);
  },
  { colorScheme: "dark" },
);

// navigation.mjs PAGE: the address, the search and the links of the page of fixtures/page/store.
import assert from "node:assert/strict";
import { chartsDrawn, find, getCard, goBack, navigate, openTab, rowsOf, runCases, valuesIn, waitForFrames } from "./page.mjs";

const getOpenTab = (page) => page.locator("nav [aria-current]").textContent();
const getHash = (page) => page.evaluate(() => location.hash);
const isInViewport = (locator) => locator.evaluate((element) => element.getBoundingClientRect().top >= 0 && element.getBoundingClientRect().top < innerHeight);

const readView = (page) =>
  page.evaluate(() => {
    const panel = document.querySelector("[data-tab]:not([hidden])");
    const readTexts = (root, selector) => [...root.querySelectorAll(selector)].map((element) => element.value ?? element.textContent);
    return {
      tab: panel.dataset.tab,
      tree: panel.querySelector('.choice [aria-pressed="true"]')?.textContent,
      trail: [...panel.querySelectorAll(".trail .name")].map((step) => step.textContent),
      searches: readTexts(panel, "input").filter(Boolean),
      cells: readTexts(panel, '[data-table="symbols"] td:first-child'),
      subject: document.querySelector("dialog[open] #subject")?.textContent,
    };
  });

async function restoreViewFromAddress(page) {
  await navigate(page, () => page.getByRole("link", { name: "Size", exact: true }).click());
  const views = [await readView(page)];
  const panel = page.locator('[data-tab="size"]');
  await panel.getByRole("button", { name: "By section" }).click();
  views.push(await readView(page));
  await panel.locator(".children").getByRole("button", { name: ".rodata", exact: true }).click();
  await getCard(page, "symbols").getByRole("searchbox").fill("store");
  await getCard(page, "symbols").getByRole("button", { name: "symbol", exact: true }).click();
  views.push(await readView(page));
  await getCard(page, "symbols").getByRole("button", { name: "open_store()" }).click();
  const view = await readView(page);
  assert.deepEqual(
    { ...view, cells: view.cells.includes("open_store()") && !view.cells.includes("main") },
    { tab: "size", tree: "By section", trail: ["program", ".rodata"], searches: ["store"], cells: true, subject: "open_store()" },
  );

  await page.reload();
  await page.locator("dialog[open]").waitFor();
  assert.deepEqual(await readView(page), view);
  const linked = await page.context().browser().newPage();
  await linked.goto(await page.evaluate(() => location.href));
  await linked.locator("dialog[open]").waitFor();
  assert.deepEqual(await readView(linked), view);
  await linked.close();

  // The first step back closes the dialog, and leaves the tab.
  for (const expected of views.toReversed()) {
    await goBack(page);
    assert.deepEqual(await readView(page), expected);
  }
  await goBack(page);
  assert.equal(await getOpenTab(page), "Summary");
}

async function restoreTimelineZoom(page) {
  const panel = await openTab(page, "timeline");
  // A box under the pointer is highlighted.
  await page.mouse.move(0, 0);
  const readPicture = async () => {
    await chartsDrawn(panel);
    await waitForFrames(page);
    return panel.locator("canvas").first().evaluate((canvas) => {
      const strip = Object.assign(document.createElement("canvas"), { width: canvas.width, height: 40 });
      strip.getContext("2d").drawImage(canvas, 0, 0);
      return strip.toDataURL();
    });
  };
  const whole = await readPicture();
  await panel.getByRole("button", { name: "Zoom in" }).press("Enter");
  assert.equal(await getHash(page), "#timeline?timeline.zoom=25-75");
  const zoomed = await readPicture();
  assert.ok(zoomed !== whole);
  await page.reload();
  assert.ok((await readPicture()) === zoomed);
  await goBack(page);
  assert.ok((await readPicture()) === whole);

  await panel.locator(".chart").hover({ position: { x: 600, y: 20 } });
  await page.keyboard.down("Control");
  await navigate(page, () => page.mouse.wheel(0, -200));
  await page.keyboard.up("Control");
  assert.match(await getHash(page), /^#timeline\?timeline\.zoom=[\d.]+-[\d.]+$/);
}

async function findWhatThePageShows(page) {
  const dialog = await find(page, "<string>");
  assert.match(await page.locator("#subject").textContent(), /\/string$/);
  await goBack(page);
  assert.equal(await dialog.getByRole("searchbox").inputValue(), "<string>");
  await dialog.getByRole("button", { name: "Close" }).click();

  for (const [query, column] of [["main.cpp:4", "location"], ["still virtual", "outcome"], ["length_error", "kind"]]) {
    await find(page, query);
    const card = getCard(page, "sites");
    assert.ok(await isInViewport(card), query);
    assert.ok((await rowsOf(card)).some((row) => row[column] === query), query);
    assert.equal(await card.getByRole("searchbox").inputValue(), query);
  }
  await navigate(page, () => page.getByRole("link", { name: "Summary" }).click());
  assert.equal(await page.locator("dialog[open]").count(), 0);
}

async function filterTablesByBars(page) {
  await navigate(page, () => page.locator('[data-parts="areas"]').getByRole("link", { name: "code" }).click());
  assert.deepEqual([...new Set((await rowsOf(getCard(page, "sections"))).map((row) => row.area))], ["code"]);

  const panel = await openTab(page, "checks");
  const sites = getCard(page, "sites");
  const siteCount = (await rowsOf(sites)).length;
  await navigate(page, () => panel.locator('[data-check="illegal_argument_exception_negative_length"] .meter').first().click());
  assert.deepEqual([...new Set((await rowsOf(sites)).map((row) => row.kind))], ["length_error"]);
  await sites.getByRole("button", { name: "Remove the filter" }).click();
  assert.equal((await rowsOf(sites)).length, siteCount);

  const bar = panel.locator('[data-parts="virtual_calls"] li', { hasText: "still virtual" });
  await navigate(page, () => bar.getByRole("link").press("Enter"));
  assert.deepEqual((await rowsOf(sites)).map((row) => row.outcome), Array((await valuesIn(bar))[0]).fill("still virtual"));
}

// Which recommendations about time appear depends on the measured times; these two do not.
async function followEvidenceLinks(page) {
  assert.equal(await page.locator('[data-tab="summary"] > :first-child h2').textContent(), "What to do");
  assert.ok(await page.locator(".advice li").first().evaluate((item) => item.getBoundingClientRect().bottom + scrollY <= 768));
  const evidence = {};
  for (const item of await page.locator("[data-advice]").all()) {
    const kind = await item.getAttribute("data-advice");
    await navigate(page, () => item.locator(".evidence").click());
    const card = page.locator("[data-table]:focus");
    assert.ok(await isInViewport(card), kind);
    evidence[kind] = await rowsOf(card);
    assert.ok(evidence[kind].length > 0, kind);
    await openTab(page, "summary");
  }
  assert.deepEqual(evidence.gc_sections.map((row) => row.name), ["unused_table", "version"]);
  assert.deepEqual(evidence.final.map((row) => [row.location, row.class]), [["main.cpp:4", "Store"]]);
}

await runCases(process.argv[2], [restoreViewFromAddress, restoreTimelineZoom, findWhatThePageShows, filterTablesByBars, followEvidenceLinks]);

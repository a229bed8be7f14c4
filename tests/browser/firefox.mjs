// firefox.mjs PAGE: the main flows of the page of fixtures/page/store, in the Firefox that FIREFOX names.
// Puppeteer drives it, since Playwright needs commands that Firefox ESR does not have.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { TIMEOUT_MILLISECONDS, goBack, navigate, waitForFrames } from "./page.mjs";

const puppeteer = createRequire(`${resolve(process.env.PAGE_MODULES)}/`)("puppeteer-core");

const PANEL = "[data-tab]:not([hidden])";

/** @param {string} selector @returns {Promise<string[]>} */
const readTexts = (page, selector) => page.$$eval(selector, (elements) => elements.map((element) => element.textContent));

/** Clicks something that changes the address. @param {string} selector */
const follow = (page, selector) => navigate(page, () => page.click(selector));

/** @param {string} query */
async function openFirstResult(page, query) {
  await page.keyboard.press("/");
  await page.keyboard.type(query);
  await navigate(page, () => page.keyboard.press("Enter"));
}

async function drawEveryTab(page) {
  const addresses = await page.$$eval("nav a", (links) => links.map((link) => link.hash));
  for (const address of addresses.toReversed()) {
    await follow(page, `nav a[href="${address}"]`);
    assert.equal(await page.$eval(PANEL, (panel) => `#${panel.dataset.tab}`), address);
    await page.waitForFunction((selector) => [...document.querySelectorAll(selector)].every((chart) => chart.querySelector("canvas")), {}, `${PANEL} .chart`);
  }
  assert.ok(addresses.includes("#timeline") && addresses.includes("#work"));
}

async function restoreView(page) {
  await follow(page, 'nav a[href="#size"]');
  await follow(page, `${PANEL} .children button[title="store.cpp"]`);
  await follow(page, `${PANEL} .children button`);
  const readView = async () => [await readTexts(page, `${PANEL} .trail .name`), await readTexts(page, "dialog[open] #subject")];
  assert.deepEqual(await readView(), [["program", "store.cpp"], ["unused_table"]]);
  await page.reload();
  await waitForFrames(page);
  assert.deepEqual(await readView(), [["program", "store.cpp"], ["unused_table"]]);
  await goBack(page);
  assert.deepEqual(await readView(), [["program", "store.cpp"], []]);
  await goBack(page);
  assert.deepEqual(await readView(), [["program"], []]);
}

async function search(page) {
  await openFirstResult(page, "<string>");
  assert.match((await readTexts(page, "#subject"))[0], /\/string$/);
  await navigate(page, () => page.keyboard.press("Escape"));
  await openFirstResult(page, "still virtual");
  assert.deepEqual(await readTexts(page, '[data-table="sites"] td[data-column="location"]'), ["main.cpp:4"]);
}

async function followBarAndEvidence(page) {
  await follow(page, '[data-check="illegal_argument_exception_negative_length"] a');
  assert.deepEqual([...new Set(await readTexts(page, '[data-table="sites"] td[data-column="kind"]'))], ["length_error"]);
  await follow(page, 'nav a[href="#summary"]');
  await follow(page, '[data-advice="gc_sections"] .evidence');
  assert.deepEqual(await readTexts(page, '[data-table="symbols"] td[data-column="name"]'), ["unused_table", "version"]);
}

async function fitPhone(page) {
  await page.setViewport({ width: 390, height: 800 });
  await waitForFrames(page);
  const edges = await page.$$eval(`${PANEL} td[data-main]:not(:empty)`, (cells) => cells.map((cell) => cell.getBoundingClientRect().right));
  assert.ok(edges.length > 0 && edges.every((right) => right > 0 && right <= 390), String(edges));
}

const browser = await puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX, timeout: TIMEOUT_MILLISECONDS });
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(TIMEOUT_MILLISECONDS);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  await page.setViewport({ width: 1366, height: 768 });
  await page.goto(pathToFileURL(process.argv[2]).href);
  for (const runCase of [drawEveryTab, restoreView, search, followBarAndEvidence, fitPhone]) {
    console.log(runCase.name);
    await runCase(page);
  }
  assert.deepEqual(errors, []);
} finally {
  await browser.close();
}

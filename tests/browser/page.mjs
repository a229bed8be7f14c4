// Opens a page of ours in Chromium. Any error, dialog or request for another resource fails the test.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const { chromium } = createRequire(`${resolve(process.env.PAGE_MODULES)}/`)("playwright-core");

// Long enough for a machine under load.
export const TIMEOUT_MILLISECONDS = 120_000;

export const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));

export async function withPage(file, drive, options = {}) {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
  try {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, offline: true, ...options });
    page.setDefaultTimeout(TIMEOUT_MILLISECONDS);
    const address = pathToFileURL(file).href;
    const faults = [];
    page.on("console", (message) => faults.push(`console: ${message.text()}`));
    page.on("pageerror", (error) => faults.push(`error: ${error.message}`));
    page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
    page.on("request", (request) => (request.isNavigationRequest() && request.url().startsWith("file:")) || faults.push(`request: ${request.url()}`));
    await page.goto(address);
    try {
      await drive(page);
    } finally {
      assert.deepEqual(faults, []);
    }
  } finally {
    await browser.close();
  }
}

/** Runs each case from the page's first view. @param {string} file @param {((page: any) => Promise<void>)[]} cases */
export function runCases(file, cases, options = {}) {
  return withPage(
    file,
    async (page) => {
      for (const runCase of cases) {
        console.log(runCase.name);
        await openTab(page, "summary");
        await runCase(page);
      }
    },
    options,
  );
}

export const waitForFrames = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/** Runs `action`, and waits until the page has handled the change of address that it causes. */
export async function navigate(page, action) {
  const before = await page.evaluate(() => location.href);
  await action();
  const deadline = performance.now() + TIMEOUT_MILLISECONDS;
  while ((await page.evaluate(() => location.href)) === before) {
    assert.ok(performance.now() < deadline, `the address is still ${before}`);
    await waitForFrames(page);
  }
  await waitForFrames(page);
}

export const goBack = (page) => navigate(page, () => page.evaluate(() => history.back()));

/** The card of a table in the open tab. */
export const getCard = (page, key) => page.locator(`[data-tab]:not([hidden]) [data-card="${key}"]`);

/** Opens a subject's details by its address, and returns the dialog. @param {Record<string, string>} parameters */
export async function openDetails(page, parameters) {
  await navigate(page, () => page.evaluate((hash) => (location.hash = hash), `summary?${new URLSearchParams(parameters)}`));
  await chartsDrawn(page.locator("dialog"));
  return page.locator("dialog");
}

// Returns the tab's panel, once its charts are drawn.
export async function openTab(page, key) {
  await page.evaluate((hash) => (location.hash = hash), key);
  const panel = page.locator(`[data-tab="${key}"]`);
  await panel.waitFor();
  await waitForFrames(page);
  await chartsDrawn(panel);
  return panel;
}

export async function chartsDrawn(within) {
  for (const chart of await within.locator(".chart").all()) await chart.locator("canvas").first().waitFor();
}

export async function openEveryTab(page, inspect = () => {}) {
  const keys = await page.locator("nav a").evaluateAll((links) => links.map((link) => link.hash.slice(1).split("?")[0]));
  for (const key of keys) await inspect(await openTab(page, key), key);
  return keys;
}

export const valuesIn = (within) => within.locator("data").evaluateAll((all) => all.map((data) => Number(data.value)));

// Every row of a table, with exact numbers and whole names.
export function rowsOf(card) {
  return card.evaluate((section) => {
    const more = section.querySelector(".scroller + .toolbar button");
    while (!more.hidden) more.click();
    const read = (cell) => {
      const data = cell.querySelector("data");
      return data ? Number(data.value) : cell.querySelector("[title]")?.title || cell.textContent || null;
    };
    return [...section.querySelectorAll("tbody tr")].map((row) =>
      Object.fromEntries([...row.querySelectorAll("[data-column]")].reverse().map((cell) => [cell.dataset.column, read(cell)])),
    );
  });
}

// Opens the first result of a search for `text`, with the keyboard alone.
export async function find(page, text) {
  await page.keyboard.press("/");
  await page.locator("dialog > input:focus").fill(text);
  await navigate(page, () => page.keyboard.press("Enter"));
  const dialog = page.locator("dialog");
  await chartsDrawn(dialog);
  return dialog;
}

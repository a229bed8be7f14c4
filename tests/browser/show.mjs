// show.mjs PAGE [NAME]: prints the text of every tab, of the tooltips over its charts, and of NAME's
// details. Fails if any of it became an element that only markup in a name could make.
import assert from "node:assert/strict";
import { find, openEveryTab, waitForFrames, withPage } from "./page.mjs";

const [file, name] = process.argv.slice(2);

await withPage(file, async (page) => {
  const assertNoMarkup = async () => assert.equal(await page.locator("img, body script:not(#document)").count(), 0);
  console.log(await page.locator("header").innerText());
  await openEveryTab(page, async (panel) => {
    console.log(await panel.innerText());
    for (const chart of (await panel.locator(".chart").all()).slice(0, 1)) {
      const { width } = await chart.boundingBox();
      // The second row of a flame graph, and the first tile of a treemap.
      for (const y of [30, 80]) {
        await chart.hover({ position: { x: width / 5, y } });
        await waitForFrames(page);
        for (const text of await chart.locator(".tooltip").allTextContents()) console.log(`tooltip: ${text}`);
      }
    }
    await assertNoMarkup();
  });
  if (name) console.log(`details: ${await (await find(page, name)).innerText()}`);
  await assertNoMarkup();
});

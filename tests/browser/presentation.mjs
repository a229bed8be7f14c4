// What every tab and dialog must satisfy.
import assert from "node:assert/strict";
import { openEveryTab } from "./page.mjs";

const PHONE = { width: 390, height: 800 };
const RAW_IDENTIFIERS = /\b(lto_object|link_time|build_tool|shared_library|virtual_call|out_of_bounds|register_allocation|instruction_selection|^frontend|undefined|NaN|null(?! pointer))\b/;

/** No row is blank, and no cell or label is a raw identifier. Names in rules and from the compiler are exempt. */
export async function assertReadable(within) {
  const { blankCount, text } = await within.evaluate((root) => {
    const labels = root.querySelectorAll('h2, h3, th, dt, dd, .legend, .trail, .bars, td:not([data-column="name"], [data-column="pass"])');
    return {
      blankCount: [...root.querySelectorAll("tbody tr")].filter((row) => !row.cells[0].textContent.trim()).length,
      text: [...labels].map((label) => label.textContent).join("\n"),
    };
  });
  assert.equal(blankCount, 0);
  assert.deepEqual(text.split("\n").filter((line) => RAW_IDENTIFIERS.test(line)), []);
}

/** Each table's main figure is inside the viewport, on the first line of its row. */
export async function assertMainFiguresInView(within) {
  const faults = await within.evaluate((root) =>
    [...root.querySelectorAll("[data-table]")].flatMap((card) => {
      const rows = [...card.querySelectorAll("tbody tr")];
      const isInView = (row) => {
        const cell = row.querySelector("[data-main]");
        if (!cell) return !row.querySelector("data");
        const { left, right, top } = cell.getBoundingClientRect();
        return !cell.textContent || (left >= 0 && right > left && right <= innerWidth && Math.abs(top - row.cells[0].getBoundingClientRect().top) < 2);
      };
      const scroller = card.querySelector(".scroller");
      return rows.every(isInView) && scroller.scrollWidth <= scroller.clientWidth ? [] : card.dataset.table;
    }),
  );
  assert.deepEqual(faults, []);
}

/** Checks every tab at the width of a phone, and runs `inspect` at that width. */
export async function assertPresentable(page, inspect = async () => {}) {
  const size = page.viewportSize();
  await page.setViewportSize(PHONE);
  await openEveryTab(page, async (panel, key) => {
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width, key);
    await assertMainFiguresInView(panel);
    await assertReadable(panel);
  });
  await inspect();
  await page.setViewportSize(size);
}

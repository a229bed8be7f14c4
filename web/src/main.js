// Draws the document that the command put into this file.
import { showDiff } from "./diff.js";
import { showReport } from "./report/view.js";
import { showTrend } from "./trend.js";

/** @type {Record<string, (data: any) => void>} */
const views = { report: showReport, diff: showDiff, trend: showTrend };

const holder = /** @type {HTMLElement} */ (document.getElementById("document"));
views[holder.dataset.view ?? "report"](JSON.parse(holder.textContent));

// measure.mjs PAGE: prints how long a report takes to show and to answer. It is no test.
// The CPU time of the page's thread says more than the wall time on a busy machine.
import { withPage } from "./page.mjs";

const drawn = () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
const click = (element) => element.click();
const search = (input) => Object.assign(input, { value: "12" }).dispatchEvent(new Event("input"));

await withPage(process.argv[2], async (page) => {
  const address = page.url();
  const fresh = await page.context().browser().newPage({ viewport: page.viewportSize(), offline: true });
  const session = await fresh.context().newCDPSession(fresh);
  await session.send("Performance.enable");
  const cpuSeconds = async () => (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime").value;

  async function time(what, act) {
    const [cpu, wall] = [await cpuSeconds(), performance.now()];
    await act();
    await fresh.evaluate(drawn);
    console.log(`${what}: ${((await cpuSeconds()) - cpu).toFixed(2)} s of CPU, ${((performance.now() - wall) / 1000).toFixed(2)} s of wall time`);
  }

  await time("show the summary", () => fresh.goto(address));
  for (const tab of ["time", "timeline", "size"]) await time(`open ${tab}`, () => fresh.$eval(`nav [href="#${tab}"]`, click));
  await time("zoom", () => fresh.$eval('[data-tab="size"] .children button', click));
  await time("sort", () => fresh.$eval('[data-table="symbols"] th button', click));
  await time("search", () => fresh.$eval('[data-table="symbols"] input', search));
  await time("open details", () => fresh.$eval('[data-table="unit_sizes"] button.name', click));
  await fresh.keyboard.press("Escape");
  await fresh.keyboard.press("/");
  await time("search the report", () => fresh.$eval("dialog > input", search));
});

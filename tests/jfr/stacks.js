// Prints the stack of each sample in a recording as JSON, as jfrview's parser reads it.
import { readFileSync } from "node:fs";
import { initSync, interpret_jfr } from "jfrview";

initSync({ module: readFileSync(new URL("jfrview_bg.wasm", import.meta.resolve("jfrview"))) });
const samples = interpret_jfr(readFileSync(process.argv[2]), false);
console.log(JSON.stringify(samples.map((sample) => sample.frames.map((frame) => frame.name))));

// node bundle.js FILE: writes the page up to where its document goes.
// The libraries come from the node_modules of the current directory, which CMake keeps in the build tree.
import { createHash } from "node:crypto";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";

const esbuild = createRequire(resolve("package.json"))("esbuild");
const source = join(import.meta.dirname, "src");

function bundle(entry) {
  const { outputFiles, metafile } = esbuild.buildSync({
    entryPoints: [join(source, entry)],
    // An alias is resolved from the current directory, not from beside the source.
    alias: { echarts: "echarts" },
    bundle: true,
    minify: true,
    format: "esm",
    legalComments: "none",
    metafile: true,
    write: false,
  });
  return { text: outputFiles[0].text, inputs: Object.keys(metafile.inputs) };
}

// The licence and notice files of each package that has code in the bundle.
function licences(inputs) {
  const directories = new Set(inputs.flatMap((input) => input.match(/^.*node_modules\/[^/]+/) ?? []));
  return [...directories].sort().flatMap((directory) => {
    const { name, version } = JSON.parse(readFileSync(join(directory, "package.json"), "utf8"));
    return readdirSync(directory, { recursive: true })
      .filter((file) => /^(licenses\/)?(LICENSE|NOTICE)[^/]*$/.test(file))
      .sort()
      .map((file) => `${name} ${version}: ${file}\n\n${readFileSync(join(directory, file), "utf8")}`);
  });
}

const script = bundle("main.js");
const parts = {
  script: script.text,
  hash: createHash("sha256").update(script.text).digest("base64"),
  style: bundle("style.css").text,
  licences: licences(script.inputs).join("\n\n").replaceAll("&", "&amp;").replaceAll("<", "&lt;"),
};
const template = readFileSync(join(source, "page.html"), "utf8");
writeFileSync(process.argv[2], template.replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]));

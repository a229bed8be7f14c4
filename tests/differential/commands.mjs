// Generates a random build from a seed.
import { execFileSync } from "node:child_process";
import { readOptions, spellOption } from "./options.mjs";
import { createRandom } from "./random.mjs";

const quote = (argument) => `'${argument.replaceAll("'", "'\\''")}'`;
const gcc16Linker = execFileSync("gcc", ["-print-prog-name=ld"], { encoding: "utf8" }).trim();

function getLinkerProgram(driver, linker) {
  if (linker === "lld") return driver === "clang-19" ? "ld.lld-19" : "ld.lld-22";
  return linker === "bfd" && driver === "gcc" ? gcc16Linker : `ld.${linker}`;
}

function chooseOptions(random, count, isForLinker, ...helpCommand) {
  const options = readOptions(...helpCommand);
  return Array.from({ length: count }, () => spellOption(random.choose(options), random, isForLinker)).flat();
}

function chooseDriverOptions(random, driver, count) {
  const help = driver.startsWith("clang") ? "--help" : random.choose(["--help", "--help=common", "--help=common", "--help=optimizers", "--help=c"]);
  return chooseOptions(random, count, false, driver, help);
}

// Each gives the compiler's flags, the link's flags and the command that lists the linker's options.
const otherTargets = {
  "mingw-lld": [["--target=x86_64-w64-mingw32"], ["-fuse-ld=lld", "-Wl,-e,main"], ["ld.lld-22", "-m", "i386pep", "--help"]],
  "mingw-bfd": [["--target=x86_64-w64-mingw32"], ["-fuse-ld=bfd", "-Wl,-e,main"], ["x86_64-w64-mingw32-ld", "--help"]],
  coff: [["--target=x86_64-pc-windows-msvc"], ["-fuse-ld=lld", "-Wl,-entry:main"], ["lld-link-22", "-help"]],
  wasm: [["--target=wasm32"], ["-Wl,--no-entry", "-Wl,--export-all"], ["wasm-ld-22", "--help"]],
  macho: [["--target=arm64-apple-macos12"], ["-fuse-ld=lld"], ["ld64.lld-22", "--help"]],
  aarch64: [["--target=aarch64-linux-gnu"], ["-fuse-ld=lld", "-static", "-Wl,-e,main"], ["ld.lld-22", "--help"]],
};

/** Returns {label, script}. The script runs in a copy of the fixture, and writes only there. */
export function generateBuild(seed) {
  const random = createRandom(seed);
  const driver = random.choose(["gcc", "gcc-12", "clang-19", "clang-22"]);
  const isClang = driver.startsWith("clang");
  const target = isClang && random.isChosen(25) ? random.choose(Object.keys(otherTargets)) : null;
  const linker = random.choose(["bfd", "gold", "lld", "mold"]);
  // GCC's LTO needs a plugin interface that lld lacks.
  const ltoModes = isClang ? ["-flto", "-flto=thin"] : linker === "lld" ? ["-flto -ffat-lto-objects"] : ["-flto", "-flto=2"];
  const lto = random.isChosen(40) && target !== "mingw-bfd" ? random.choose(ltoModes) : "";
  const [targetFlags, targetLinkFlags, linkerHelp] = otherTargets[target] ?? [[], [], [getLinkerProgram(driver, linker), "--help"]];
  const flags = [random.choose(["-O0", "-O2", "-O2 -g"]), lto, "-fPIC -ffreestanding -fno-rtti -w", isClang ? "" : "-frandom-seed=1", ...targetFlags].join(" ");
  const compileOptions = chooseDriverOptions(random, driver, random.choose([0, 0, 1, 2]));
  const linkerOptions = chooseOptions(random, random.choose([1, 1, 2, 3]), true, ...linkerHelp);
  const source = random.choose(["scale.c", "shapes.cpp"]);
  const lines = [
    `${driver} ${flags} -c main.c unused.c`,
    `${driver} ${flags} -c ${source} -o scale.o ${compileOptions.map(quote).join(" ")}`,
    'echo "compile: $?"',
    `[ -s scale.o ] || ${driver} ${flags} -c ${source} -o scale.o`,
    `${isClang ? "llvm-ar-22" : "ar"} rcD${random.isChosen(15) ? "T" : ""} libscale.a scale.o unused.o`,
  ];
  const usesResponseFile = random.isChosen(15);
  if (usesResponseFile) lines.push(`printf '%s\\n' ${linkerOptions.map(quote).join(" ")} >options.rsp`);
  const passed = usesResponseFile ? ["@options.rsp"] : linkerOptions;
  const isDirect = !target && !lto && random.isChosen(25);
  if (isDirect) {
    lines.push(`${linkerHelp[0]} -e main -o program main.o libscale.a ${passed.map(quote).join(" ")}`);
  } else {
    const linkFlags = target
      ? ["-nostdlib", ...targetLinkFlags]
      : [`-fuse-ld=${linker}`, linker === "lld" && !isClang ? "-B/usr/lib/llvm-22/bin" : "", random.choose(["", "", "-shared", "-s"])];
    const driverOptions = chooseDriverOptions(random, driver, random.choose([0, 0, 0, 1]));
    const options = [...driverOptions, ...passed.map((argument) => `-Wl,${argument}`)];
    lines.push(`${driver} ${flags} ${linkFlags.join(" ")} -o program main.o libscale.a ${options.map(quote).join(" ")}`);
  }
  return { label: `${driver} ${target ?? linker} ${lto ? "LTO" : "no LTO"}`, script: lines.join("\n") };
}

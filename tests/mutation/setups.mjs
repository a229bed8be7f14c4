// The toolchains and caches under which the gate is tried. A setup is a set of environment variables
// for the scripts in disguises.mjs.

const linkers = ["bfd", "gold", "lld", "mold"];

function createSetup(compiler, linker, lto, { name = "", linkFlags = "", launcher = "", ...rest } = {}) {
  return {
    name: [compiler, linker, lto, name].filter(Boolean).join(" "),
    environment: {
      COMPILE: `${launcher} ${compiler} -O2 -fPIC ${lto} -c`,
      LINK: `${compiler} -O2 -fuse-ld=${linker} ${lto} ${linkFlags}`,
      ARCHIVE: !lto ? "ar" : compiler === "g++" ? "gcc-ar" : "llvm-ar-22",
      ...rest.environment,
    },
    isPrimed: rest.isPrimed,
  };
}

/** `isPrimed` builds the changed sources once before the recorded build, so that every step hits. */
function createCachedSetups(compiler, linker, lto, options) {
  return [
    createSetup(compiler, linker, lto, { ...options, name: `${options.name}, partly warm` }),
    createSetup(compiler, linker, lto, { ...options, name: `${options.name}, warm`, isPrimed: true }),
  ];
}

const ccache = { name: "ccache", launcher: "ccache" };
const embeddingCcache = { name: "ccache with embed", launcher: "ccache", environment: { BUILDSTATS_EMBED: "1" } };

export const setups = [
  ...linkers.map((linker) => createSetup("g++", linker, "")),
  // lld cannot load GCC's LTO plugin.
  ...linkers.filter((linker) => linker !== "lld").map((linker) => createSetup("g++", linker, "-flto")),
  ...linkers.flatMap((linker) => ["", "-flto", "-flto=thin"].map((lto) => createSetup("clang++-22", linker, lto))),
  ...createCachedSetups("g++", "bfd", "", ccache),
  ...createCachedSetups("clang++-22", "lld", "", embeddingCcache),
  ...createCachedSetups("g++", "mold", "", embeddingCcache),
  ...createCachedSetups("g++", "bfd", "-flto", { name: "LTO cache", linkFlags: "-flto-incremental=../cache" }),
  ...createCachedSetups("clang++-22", "lld", "-flto=thin", { name: "LTO cache", linkFlags: "-Wl,--thinlto-cache-dir=../cache" }),
];

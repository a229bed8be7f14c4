// Ways in which a build can change beside a regression. `before` and `after` are shell scripts that
// run under `buildstats run`. Optional fields:
//   outside            runs after `after`, unrecorded
//   isPlantedOutside   the regression is planted only before `outside`
//   input              what `check` is given, if not the output directory
//   isRefused          the build did not succeed, so `check` must exit with 2

const compile = "$COMPILE main.cc && $COMPILE measure.cc && $COMPILE scale.cc";
const link = (output) => `$LINK main.o measure.o scale.o -o ${output}`;
const build = `${compile} && ${link("app")}`;
const linkTool = (output) => `echo 'int main() {}' >tool.cc && $COMPILE tool.cc && $LINK tool.o -o ${output}`;
const archive = `${compile} && rm -f libshapes.a && $ARCHIVE rcs libshapes.a measure.o scale.o`;

function linkSharedLibrary(version) {
  const library = `libshapes.so.${version}.0`;
  return `${compile} && $LINK -shared measure.o scale.o -Wl,-soname,libshapes.so.${version} -o ${library} && $LINK main.o ${library} -o app`;
}

const createUnchanged = (name, script) => ({ name, before: script, after: script });

export const disguises = [
  createUnchanged("none", build),
  { name: "version bump", before: linkSharedLibrary(1), after: linkSharedLibrary(2) },
  {
    name: "renamed image",
    before: `${build} && ${linkTool("tool")}`,
    after: `rm -f app && ${compile} && ${link("server")} && ${linkTool("tool")}`,
  },
  {
    name: "renamed image and sources",
    before: `${build} && ${linkTool("tool")}`,
    after:
      `rm -f app main.o measure.o scale.o && for name in main measure scale; do cp $name.cc new_$name.cc && $COMPILE new_$name.cc; done && ` +
      `$LINK new_*.o -o server && ${linkTool("tool")}`,
  },
  { name: "moved after its link", before: build, after: `rm -f app && ${compile} && ${link("app.tmp")} && mkdir -p bin && mv app.tmp bin/app` },
  createUnchanged("installed and stripped", `${build} && install -D -s app stage/bin/app && rm app`),
  createUnchanged("objcopy", `${compile} && ${link("app.full")} && objcopy --strip-debug app.full app && rm app.full`),
  { name: "second image of one name", before: build, after: `${build} && mkdir -p other && ${linkTool("other/app")}` },
  createUnchanged("static library alone", archive),
  createUnchanged("static library beside an image", `${archive} && ${linkTool("tool")}`),
  createUnchanged("linked static library", `${archive} && $LINK main.o libshapes.a -o app`),
  { ...createUnchanged("baseline in the tree", build), outside: "mkdir saved && cp ../baseline.buildstats.json saved", input: "." },
  { name: "relinked outside run", before: build, after: compile, outside: link("app") },
  // An include changes no byte of any output, so nothing shows that the recorded build is outdated.
  { ...createUnchanged("rebuilt outside run", build), outside: build, isPlantedOutside: true, invisibleRegression: "INCLUDE" },
  {
    name: "failed, zipped and unzipped",
    before: build,
    after: `${compile} && false`,
    outside: "zip -qr out.zip buildstats-out && unzip -qDD out.zip -d copy",
    input: "copy/buildstats-out",
    isRefused: true,
  },
  { name: "interrupted", before: build, after: `${compile} && kill -TERM $PPID && sleep 10`, isRefused: true },
  { name: "killed", before: build, after: `${compile} && kill -KILL $PPID`, isRefused: true },
];

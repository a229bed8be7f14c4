// Reads a tool's options from its --help, and spells them in the ways that users may.
import { spawnSync } from "node:child_process";

const optionsByCommand = new Map();

/** Returns [{name, separator, placeholder}]. The separator is null for an option without a value. */
export function readOptions(...command) {
  return optionsByCommand.getOrInsertComputed(command.join(" "), () => {
    const help = spawnSync(command[0], command.slice(1), { encoding: "utf8", maxBuffer: 1 << 24 })
      // lld-link takes "-" for its "/".
      .stdout.replace(/^ {2}\//gm, "  -");
    const options = [];
    for (const [, synopsis] of help.matchAll(/^ {2,4}(-\S+(?: ?[^\s-]\S*)?(?:, -\S+(?: [^\s-]\S*)?)*)/gm)) {
      for (const spelling of synopsis.split(/, (?=-)/)) {
        const [, name, separator, placeholder] = spelling.match(/^(--?[^=[<\s,]*)(\[?[= ]\[?|(?=<))?(.*)/s);
        // Where the option is long, the description follows after a single space.
        const isDescription = separator === " " && /^[A-Z(][a-z]/.test(placeholder);
        if (/^--?[^-]/.test(name)) {
          options.push({ name, separator: isDescription ? null : (separator?.replaceAll("[", "") ?? null), placeholder });
        }
      }
    }
    return options;
  });
}

function chooseValue({ name, placeholder }, random) {
  if (name === "-z") return placeholder.replace(/[[=].*/, "");
  const alternatives = placeholder.match(/[a-z][\w-]*(?:[|,][\w-]+)+/)?.[0].split(/[|,]/);
  if (alternatives) return random.choose(alternatives);
  if (/num|count|size|addr|level|<n>|^n$/i.test(placeholder)) return random.choose(["0", "1", "2", "4096"]);
  if (/sym/i.test(placeholder)) return random.choose(["main", "scale", "unused", "counter=main"]);
  return random.choose(["value.txt", "value.txt", "new.txt", "-", "1", "main", "all", "none", "."]);
}

/** Returns the arguments for one option. For a linker, it varies the hyphens, the length and the "=". */
export function spellOption(option, random, isForLinker) {
  let { name, separator } = option;
  if (isForLinker && name.startsWith("--")) {
    if (random.isChosen(15)) name = name.slice(0, Math.max(4, name.length - 1 - random.getInteger(3)));
    if (random.isChosen(25)) name = name.slice(1);
    if (separator && random.isChosen(25)) separator = separator === "=" ? " " : "=";
  } else if (isForLinker && separator === " " && name.length === 2 && random.isChosen(40)) {
    separator = "";
  }
  if (separator === null) return [name];
  const value = chooseValue(option, random);
  return separator === " " ? [name, value] : [name + separator + value];
}

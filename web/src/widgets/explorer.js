// Zooms through a tree. A chart draws the node in view, and a list beside it serves the keyboard.
import { getParameter, updateAddress, watchAddress } from "../base/address.js";
import { button, element, fill, note } from "../base/dom.js";
import { formatCount, formatNumber, formatShare, shorten, unqualified } from "../base/format.js";
import { colourOf, tintLegend, titleOf } from "../base/theme.js";
import { bars } from "./bars.js";
import { nameLink } from "./table.js";

/** @import { Context, Subjects } from "./table.js" */
/** @typedef {{name: string, value: number, tint: string | null, directory?: string, context?: Context, parent?: TreeNode, children: TreeNode[]}} TreeNode */
/** @typedef {{key: string, title: string, type: string, folded: number, root: TreeNode}} Tree */
/** @typedef {{element: HTMLElement, show: (root: TreeNode, type: string) => void}} TreeChart */

const LISTED = 200;
const PATH_SEPARATOR = " › ";

/** A node that stands for the children of `parent` from `firstIndex` on. @param {TreeNode} parent @param {number} firstIndex @returns {TreeNode} */
function createRestNode(parent, firstIndex) {
  const children = parent.children.slice(firstIndex);
  const value = children.reduce((sum, child) => sum + child.value, 0);
  return { name: `[${formatNumber("count", children.length)} smaller]`, value, tint: children[0].tint, parent, children };
}

/** The nodes below `root`, down to `node`. @param {TreeNode} root @param {TreeNode} node */
function listPath(root, node) {
  const path = [];
  for (let step = node; step !== root && step.parent; step = step.parent) path.unshift(step);
  return path;
}

/** The deepest node on `path` that exists and has children. @param {TreeNode} root @param {string | null} path */
function findNode(root, path) {
  let node = root;
  for (const name of path?.split(PATH_SEPARATOR) ?? []) {
    const restCount = Number(name.match(/^\[([\d,]+) smaller\]$/)?.[1].replaceAll(",", ""));
    const child = restCount > 0 ? createRestNode(node, -restCount) : node.children.find((each) => each.name === name && each.children.length);
    if (!child) break;
    node = child;
  }
  return node;
}

/** The name, less the directory that it is shown in. @param {TreeNode} node */
export function labelOf({ name, tint, directory = "" }) {
  return name === tint ? titleOf(name) : shorten(name.startsWith(directory) ? name.slice(directory.length) : name, 40);
}

/** For a box in a chart, which has room for a word or two. @param {TreeNode} node */
export function captionOf(node) {
  return node.name.includes("::") ? unqualified(node.name) : labelOf(node).replace(/^\[section (.*)\]$/, "$1");
}

/** @param {TreeNode} node @param {TreeNode} root @param {string} type */
export function describe(node, root, type) {
  const share = node === root ? "" : `, ${formatShare(node.value, root.value)} of ${labelOf(root)}`;
  return [node.name === node.tint ? labelOf(node) : shorten(node.name, 200), formatNumber(type, node.value) + share];
}

/**
 * The children of at least `least`, and one node that zooms into the rest.
 * @param {TreeNode} node
 * @param {number} least
 * @param {boolean} inView shows some children however small, or zooming into the rest would lead nowhere
 */
export function visibleChildren(node, least, inView) {
  const count = node.children.findIndex((child, index) => (inView && index < LISTED ? false : child.value < least));
  if (count < 0 || count === node.children.length - 1) return node.children;
  return [...node.children.slice(0, count), createRestNode(node, count)];
}

/** @param {TreeNode} node @returns {Generator<TreeNode>} */
export function* descendants(node) {
  yield node;
  for (const child of node.children) yield* descendants(child);
}

/**
 * @param {string} key its parameters in the address are KEY.tree and KEY.zoom
 * @param {Tree[]} trees several ways to split one total
 * @param {(pick: (node: TreeNode) => void) => TreeChart} makeChart
 * @param {Subjects} subjects
 */
export function explorer(key, trees, makeChart, subjects) {
  const [treeKey, zoomKey] = ["tree", "zoom"].map((name) => `${subjects.prefix}${key}.${name}`);
  const chart = makeChart(pick);
  const trail = element("div", { class: "trail", tabindex: -1 });
  const list = element("div", { class: "children" });
  const foot = element("div");
  const choices = trees.map((each) => button({}, () => updateAddress({ [treeKey]: each.key, [zoomKey]: null }), each.title));
  let [tree, current] = [trees[0], trees[0].root];

  /** @param {TreeNode} node */
  function pick(node) {
    if (node.children.length && node !== current) zoom(node);
    else if (subjects.knows(node.name)) subjects.open(node.name, node.context);
  }

  /** @param {TreeNode} node */
  function zoom(node) {
    updateAddress({ [zoomKey]: listPath(tree.root, node).map((step) => step.name).join(PATH_SEPARATOR) || null });
  }

  /** @param {TreeNode} node */
  function drawNode(node) {
    const hadFocus = made.contains(document.activeElement) && !document.activeElement?.closest(".choice");
    current = node;
    fill(
      trail,
      ...[tree.root, ...listPath(tree.root, node)].map((step) =>
        button({ class: "name", "aria-current": step === node }, () => zoom(step), labelOf(step)),
      ),
      element("data", { value: node.value }, formatNumber(tree.type, node.value)),
      node !== tree.root && subjects.knows(node.name) && button({}, () => subjects.open(node.name, node.context), "Details"),
    );
    const entries = visibleChildren(node, Infinity, true).map((child) => ({
      label: child.children.length
        ? button({ class: "name", title: child.name }, () => zoom(child), labelOf(child))
        : nameLink(child.name === child.tint ? labelOf(child) : child.name, subjects, labelOf(child), child.context),
      value: child.value,
      colour: child.tint ? colourOf(child.tint) : undefined,
    }));
    fill(list, bars(entries, tree.type, node.value)).scrollTop = 0;
    chart.show(node, tree.type);
    if (hadFocus) trail.focus({ preventScroll: true });
  }

  /** @param {string | null} selectedKey */
  function selectTree(selectedKey) {
    tree = trees.find((each) => each.key === selectedKey) ?? trees[0];
    choices.forEach((choice, index) => (choice.ariaPressed = String(trees[index] === tree)));
    const folded = tree.folded > 0 && ` ${formatCount(tree.folded, "small part")} folded away, in those marked “folded”.`;
    fill(
      foot,
      tintLegend(new Set(descendants(tree.root).map((node) => node.tint))),
      note(`Click to zoom in; Backspace zooms out.${folded || ""}`),
    );
  }

  const made = element(
    "div",
    { class: "explorer", tabindex: -1 },
    element("div", { class: "toolbar" }, trail, trees.length > 1 && element("div", { class: "choice", role: "group" }, ...choices)),
    element("div", { class: "beside" }, chart.element, list),
    foot,
  );
  made.addEventListener("keydown", (event) => {
    if (event.key === "Backspace" && current !== tree.root && current.parent) zoom(current.parent);
  });
  watchAddress(made, () => getParameter(treeKey), selectTree);
  watchAddress(made, () => [getParameter(treeKey), getParameter(zoomKey)], ([, path]) => drawNode(findNode(tree.root, path)));
  return made;
}

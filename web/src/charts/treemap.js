// A tree as nested areas.
import { formatNumber } from "../base/format.js";
import { INK, colourOf, themed } from "../base/theme.js";
import { captionOf, describe, visibleChildren } from "../widgets/explorer.js";
import { chart, tooltip } from "./chart.js";

/** @import { TreeChart, TreeNode } from "../widgets/explorer.js" */

// In square pixels.
const LEAST_TILE = 120;
const LEAST_NAMED = 1800;
const LEAST_GROUP = 5000;
// Below these, a figure would lose digits.
const LEAST_TILE_WITH_FIGURE = 5500;
const LEAST_GROUP_WITH_FIGURE = 36000;

/** A closed group takes the colour of its largest part. @param {TreeNode} node @returns {string | null} */
const tintOf = (node) => node.tint ?? (node.children.length ? tintOf(node.children[0]) : null);

/** @param {(node: TreeNode) => void} pick @returns {TreeChart} */
export function treemap(pick) {
  /** @type {TreeNode} */
  let root;
  /** @type {TreeNode[]} */
  let drawn = [];
  let type = "";

  function option() {
    const pixel = root.value / (view.element.clientWidth * view.element.clientHeight);
    const frames = [themed("frame"), themed("inner-frame")];
    drawn = [];
    /** @param {TreeNode} node @param {number} depth @returns {object[]} */
    const tilesIn = (node, depth) =>
      visibleChildren(node, LEAST_TILE * pixel, !depth).map((child) => {
        const isOpen = child.children.length > 0 && child.value >= LEAST_GROUP * pixel && child.children[0].parent === child;
        return {
          id: String(drawn.push(child) - 1),
          value: child.value,
          children: isOpen ? tilesIn(child, depth + 1) : undefined,
          label: { show: child.value >= LEAST_NAMED * pixel },
          itemStyle: isOpen ? { borderColor: frames[depth % 2], borderWidth: 3, gapWidth: 1 } : { color: colourOf(tintOf(child)) },
        };
      });
    /** @param {string} separator @param {number} least */
    const caption = (separator, least) => (/** @type {any} */ item) => {
      const node = drawn[item.data?.id];
      if (!node) return "";
      return captionOf(node) + (node.value >= least * pixel ? separator + formatNumber(type, node.value) : "");
    };
    const upperLabel = { show: true, height: 20, color: themed("text"), fontWeight: 600, formatter: caption("  ", LEAST_GROUP_WITH_FIGURE), ellipsis: "…" };
    return {
      tooltip: tooltip((item) => describe(drawn[item.data?.id] ?? root, root, type)),
      series: {
        type: "treemap",
        left: 0,
        right: 0,
        top: 0,
        bottom: 0,
        roam: false,
        nodeClick: false,
        breadcrumb: { show: false },
        visibleMin: 0,
        label: { color: INK, position: "insideTopLeft", padding: 2, lineHeight: 15, ellipsis: "…", formatter: caption("\n", LEAST_TILE_WITH_FIGURE) },
        upperLabel,
        emphasis: { disabled: true },
        levels: [{ upperLabel: { show: false }, itemStyle: { borderColor: themed("card"), gapWidth: 3 } }],
        data: tilesIn(root, 0),
      },
    };
  }

  const view = chart("Treemap of sizes. The list beside it has the same figures.", option, {
    click: (event) => drawn[event.data?.id] && pick(drawn[event.data.id]),
  });
  view.element.classList.add("treemap");
  return {
    element: view.element,
    show(node, nodeType) {
      [root, type] = [node, nodeType];
      view.redraw();
    },
  };
}

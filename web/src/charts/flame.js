// A tree as a flame graph, with its root at the top.
import { formatNumber } from "../base/format.js";
import { HUES, colourOf } from "../base/theme.js";
import { captionOf, describe, visibleChildren } from "../widgets/explorer.js";
import { box, chart, tooltip } from "./chart.js";

/** @import { TreeChart, TreeNode } from "../widgets/explorer.js" */

// In pixels.
const LEAST_WIDTH = 3;
const FIGURE_WIDTH = 60;
const TWO_LINES = 32;
const TALLEST_ROW = 56;

/** @param {(node: TreeNode) => void} pick @returns {TreeChart} */
export function flameGraph(pick) {
  /** @type {TreeNode} */
  let root;
  /** @type {{node: TreeNode, x: number, depth: number}[]} */
  let frames = [];
  let type = "";

  function option() {
    const scale = view.element.clientWidth / root.value;
    frames = [];
    /** @param {TreeNode} node @param {number} x @param {number} depth */
    function place(node, x, depth) {
      frames.push({ node, x, depth });
      if (node.value * scale < LEAST_WIDTH || (depth && node.children[0]?.parent !== node)) return;
      for (const child of visibleChildren(node, LEAST_WIDTH / scale, !depth)) {
        if (child.value * scale >= 1) place(child, x, depth + 1);
        x += child.value * scale;
      }
    }
    place(root, 0, 0);
    const rows = 1 + frames.reduce((deepest, frame) => Math.max(deepest, frame.depth), 0);
    const row = Math.min(view.element.clientHeight / rows, TALLEST_ROW);
    return {
      tooltip: tooltip((item) => describe(frames[item.dataIndex].node, root, type)),
      series: {
        type: "custom",
        coordinateSystem: "none",
        progressive: 0,
        data: frames.map((frame) => frame.node.value),
        renderItem(/** @type {{dataIndex: number}} */ { dataIndex }) {
          const { node, x, depth } = frames[dataIndex];
          const shape = { x, y: depth * row, width: node.value * scale, height: row - 1 };
          const amount = row > TWO_LINES && shape.width > FIGURE_WIDTH ? `\n${formatNumber(type, node.value)}` : "";
          return box(shape, node.tint ? colourOf(node.tint) : HUES.mist, captionOf(node) + amount);
        },
      },
    };
  }

  const view = chart("Flame graph. The list beside it has the same figures.", option, {
    click: (event) => pick(frames[event.dataIndex].node),
  });
  view.element.classList.add("flame");
  return {
    element: view.element,
    show(node, nodeType) {
      [root, type] = [node, nodeType];
      view.redraw();
    },
  };
}

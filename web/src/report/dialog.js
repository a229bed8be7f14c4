// The dialog that shows a subject's details or the search. Its parameters in the address are
// `details` with `unit` and `image`, or `find`; those of the widgets inside start with "details.".
import { getParameter, getParameters, getPreviousParameters, isDialogParameter, updateAddress, watchAddress } from "../base/address.js";
import { button, element, fill } from "../base/dom.js";
import { shorten } from "../base/format.js";
import { drawDetails } from "./details.js";
import { drawSearch } from "./search.js";

/** @import { Changes } from "../base/address.js" */
/** @import { Context, Subjects } from "../widgets/table.js" */
/** @import { Report } from "./document.js" */
/** @import { SearchIndex } from "./search.js" */

const PREFIX = "details.";

/** Replaces whatever the dialog shows. @param {Changes} content empty to close it */
function setContent(content) {
  const removals = Object.fromEntries(Object.keys(getParameters()).filter(isDialogParameter).map((key) => [key, null]));
  updateAddress({ ...removals, ...content });
}

export const openSearch = () => setContent({ find: "" });

/** @param {Report} report @param {Map<string, string>} nouns by each name that has details @returns {Subjects} */
export function createSubjects(report, nouns) {
  return {
    prefix: "",
    knows: (name) => nouns.has(name),
    open(name, context = {}) {
      const isImage = nouns.get(name) === "image";
      const unit = isImage || report.unitNames.has(name) || name === context.unit ? null : context.unit;
      setContent({ details: name, unit, image: isImage ? null : context.image });
    },
  };
}

/** @param {Report} report @param {Subjects} subjects @param {SearchIndex} index */
export function addDialog(report, subjects, index) {
  const dialog = element("dialog", { closedby: "any", "aria-labelledby": "subject" });
  document.body.append(dialog);
  const close = () => setContent({});
  dialog.addEventListener("cancel", close);
  dialog.addEventListener("close", () => dialog.open || (dialog.childElementCount > 0 && close()));

  /** @param {string} name @param {Context} context */
  function drawContext(name, { unit, image }) {
    const parts = [unit, image].flatMap((part) => (part ? shorten(part) : []));
    const widen = button({}, () => subjects.open(name), "Show for the whole build");
    return parts.length > 0 && element("div", { class: "toolbar context" }, element("p", {}, `In ${parts.join(", in ")}`), widen);
  }

  const readState = () => ({
    name: getParameter("details"),
    context: { unit: getParameter("unit"), image: getParameter("image") },
    isSearch: getParameter("find") != null,
  });

  watchAddress(dialog, readState, ({ name, context, isSearch }) => {
    if (name == null && !isSearch) {
      fill(dialog).close();
      return;
    }
    const inner = { ...subjects, prefix: PREFIX };
    const heading = element("h2", { id: "subject", tabindex: -1 }, name ?? "Find");
    const previous = getPreviousParameters();
    const back = ("details" in previous || "find" in previous) && button({}, () => history.back(), "Back");
    const content = name == null ? drawSearch(index, inner) : [drawContext(name, context), ...drawDetails(report, name, context, inner)];
    fill(dialog, element("div", { class: "toolbar" }, heading, back, button({}, close, "Close")), ...content);
    if (!dialog.open) dialog.showModal();
    dialog.scrollTop = 0;
    /** @type {HTMLElement} */ (dialog.querySelector(":scope > input") ?? heading).focus();
  });
}

// Under `rulebook serve`, puts "Try a variation" on each scenario and "Add a scenario" on each feature.
import { all, make, makeButton } from "../dom.js";
import { openEditor } from "./dialog.js";
import { openSubject, saveOpenSubject } from "./drafts.js";

/** @typedef {import("./server.js").Subject} Subject */

/** @param {HTMLElement} feature */
function addButtons(feature) {
  const file = feature.dataset.source ?? "";
  addButton(feature, "Add a scenario", { file, scenario: "" });
  for (const article of all(feature, "article")) {
    const anchor = article.id.replace(/^(.*\/)?s-/, "");
    addButton(article, "Try a variation", { file, scenario: anchor });
  }

  // A reload brings the editor back, even if its scenario has another title by now.
  const subject = openSubject();
  if (subject?.file === file) openEditor(subject).catch(() => saveOpenSubject(null));
}

/**
 * @param {HTMLElement} section
 * @param {string} label
 * @param {Subject} subject
 */
function addButton(section, label, subject) {
  const button = makeButton(label, () => openFrom(button, subject), { className: "edit" });
  section.querySelector(":scope > .facts")?.append(button);
}

/**
 * @param {HTMLElement} button
 * @param {Subject} subject
 */
async function openFrom(button, subject) {
  if (button.ariaDisabled) return;
  button.ariaDisabled = "true";
  button.parentElement?.querySelector(".alert")?.remove();

  try {
    await openEditor(subject);
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    button.after(make("span", { className: "alert", role: "alert" }, message));
  }
  button.ariaDisabled = null;
}

// In another site's frame, a click could be got by a trick.
const isInFrame = self !== top;
if (!isInFrame) all(document, "[data-source]").forEach(addButtons);

// Under `rulebook serve`, puts the editor's buttons on each feature, Rule and scenario.
import { all, make, makeButton } from "../dom.js";
import { openEditor } from "./dialog.js";
import { addDraftsButton, reopenEditor } from "./draft-list.js";
import { holdReloads, releaseReloads } from "./reloading.js";
import { openRemoval } from "./removal.js";
import { wordsOf } from "./server.js";
import { showLastChange } from "./undoing.js";

/** @typedef {import("./server.js").Subject} Subject */

/** In milliseconds. */
const SLOW_OPENING = 700;

let isOpening = false;

/** @param {HTMLElement} feature */
function addFeatureButtons(feature) {
  const place = { file: feature.dataset.source ?? "", scenario: "", rule: "" };
  const ofFeature = buttonRow({
    "Add a scenario": { ...place, kind: "add" },
    "Edit feature": { ...place, kind: "introduction" },
    "New Rule": { ...place, kind: "rule" },
    "New feature": { ...place, kind: "feature" },
  });
  feature.querySelector(":scope > .facts")?.after(ofFeature);

  // No file holds a learnt exploration, or the Rule above it.
  for (const heading of all(feature, ".rule:not(:has(+ .prose + [data-learnt]))")) {
    const rule = anchorOf(heading);
    const ofRule = buttonRow({
      "Add to this Rule": { ...place, rule, kind: "add" },
      "Edit Rule": { ...place, rule, kind: "introduction" },
    });
    heading.nextElementSibling?.after(ofRule);
  }
  for (const article of all(feature, "article:not([data-learnt])")) {
    const scenario = anchorOf(article);
    const ofScenario = buttonRow({
      "Try a variation": { ...place, scenario, kind: "add" },
      Edit: { ...place, scenario, kind: "edit" },
      Remove: { ...place, scenario, kind: "remove" },
    });
    article.querySelector(":scope > .facts")?.append(ofScenario);
  }
}

/** @param {HTMLElement} list a book's list of features */
function addBookButton(list) {
  // In a single file, a page's id is its path and a slash.
  const path = list.closest(".page")?.id.slice(0, -1).replaceAll("~~", " ") || decodeURIComponent(location.pathname.slice(1));
  const folder = path.slice(0, path.lastIndexOf("/") + 1);
  list.after(buttonRow({ "New feature": { kind: "feature", folder, file: "", scenario: "", rule: "" } }));
}

/** @param {HTMLElement} element */
function anchorOf(element) {
  return element.id.replace(/^(.*\/)?s-/, "");
}

/** @param {Record<string, Subject>} subjects by the labels of their buttons */
function buttonRow(subjects) {
  const row = make("div", { className: "edits" });
  for (const [label, subject] of Object.entries(subjects)) {
    row.append(makeButton(label, () => openFrom(row, subject)));
  }
  return row;
}

/**
 * @param {HTMLElement} row
 * @param {Subject} subject
 */
async function openFrom(row, subject) {
  if (isOpening) return;
  isOpening = true;
  row.querySelector(".alert")?.remove();

  // The answer may wait for a build, whose reload would drop this click.
  holdReloads();
  const waiting = make("small", { role: "status" }, "Waiting for the steps to be ready…");
  const slowTimer = setTimeout(() => row.append(waiting), SLOW_OPENING);
  try {
    if (subject.kind === "remove") await openRemoval(subject);
    else await openEditor(subject);
  } catch (error) {
    row.append(make("span", { className: "alert", role: "alert" }, wordsOf(error)));
  }
  clearTimeout(slowTimer);
  waiting.remove();
  isOpening = false;
  releaseReloads();
}

// In another site's frame, a click could be got by a trick.
const isInFrame = self !== top;
if (!isInFrame) {
  all(document, "[data-source]").forEach(addFeatureButtons);
  all(document, ".content > .features").forEach(addBookButton);
  addDraftsButton();
  showLastChange();
  reopenEditor();
}

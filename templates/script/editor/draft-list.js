// Lists the project's unsaved drafts on every page, also those whose place in the specs is gone.
import { all, make, makeButton } from "../dom.js";
import { continueDraft } from "./dialog.js";
import { allDrafts, forgetDraft, keepDraft, latestOf, openDraft, rememberOpenDraft } from "./drafts.js";
import { holdReloads, releaseReloads, showDialog } from "./reloading.js";
import { wordsOf } from "./server.js";
import { headingFor, isOneScenario, placeOf } from "./view.js";

/** @typedef {import("./drafts.js").Draft} Draft */

export function addDraftsButton() {
  const button = makeButton("", showDraftList, { className: "drafts-button" });
  (document.querySelector("header nav") ?? document.querySelector("main"))?.prepend(button);
  countDraftsOn(button);
  for (const name of ["rulebook-drafts", "storage"]) addEventListener(name, () => countDraftsOn(button));
}

/** @param {HTMLElement} button */
function countDraftsOn(button) {
  const count = allDrafts().length;
  button.textContent = `Drafts (${count})`;
  button.hidden = count === 0;
}

/** A reload brings the editor back. If its place is gone, the list shows its text. */
export async function reopenEditor() {
  const draft = openDraft();
  if (!draft) return;
  holdReloads();
  try {
    await continueDraft(draft);
  } catch {
    rememberOpenDraft(null);
    if (allDrafts().some(({ id }) => id === draft.id)) showDraftList();
  }
  releaseReloads();
}

function showDraftList() {
  const dialog = make("dialog", { className: "draft-list" }, make("h2", {}, "Unsaved drafts"));
  const list = make("ul", {}, ...allDrafts().map((draft) => new DraftItem(draft, dialog).element));
  const note = make("p", {}, "Only this browser has them.");
  const actions = make("div", { className: "actions" }, note, makeButton("Close", () => dialog.close()));
  dialog.append(make("div", { className: "dialog-body" }, list), actions);
  showDialog(dialog);
}

class DraftItem {
  alert = make("p", { className: "alert", role: "alert" });
  buttons = make("div");

  /**
   * @param {Draft} draft
   * @param {HTMLDialogElement} list
   */
  constructor(draft, list) {
    this.draft = draft;
    this.list = list;

    const details = [placeOf(draft.subject)];
    if (draft.rule) details.push(`under “${draft.ruleTitle}”`);
    if (draft.isUndone) details.push("saved and then undone");
    details.push(new Date(draft.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }));

    const heading = make("h3", {}, headingFor(draft.subject));
    const text = make("pre", { tabIndex: 0, dir: "auto" }, draft.text);
    this.element = make("li", { className: "draft" }, heading, make("small", {}, details.join(", ")), text, this.alert, this.buttons);
    this.showButtons();
  }

  showButtons() {
    const resume = makeButton("Continue", () => this.resume(latestOf(this.draft)), { className: "save" });
    this.buttons.replaceChildren(resume, makeButton("Discard", () => this.discard()));
  }

  /** @param {Draft} draft */
  async resume(draft) {
    if (this.list.ariaBusy) return;
    this.list.ariaBusy = "true";
    try {
      await continueDraft(draft);
      this.list.close();
    } catch (error) {
      this.alert.textContent = `${wordsOf(error)} You can copy your text from here.`;
      this.offerThisFeature();
    }
    this.list.ariaBusy = null;
  }

  offerThisFeature() {
    const [feature] = all(document, ".page:not([hidden]) [data-source]");
    if (!feature || !isOneScenario(this.draft.subject.kind)) return;
    this.showButtons();
    this.buttons.append(makeButton("Add it to this feature", () => this.moveTo(feature.dataset.source ?? "")));
  }

  /** @param {string} file */
  moveTo(file) {
    const moved = { ...latestOf(this.draft), original: "", rule: "" };
    moved.subject = { kind: "add", file, scenario: "", rule: "" };
    keepDraft(moved);
    this.resume(moved);
  }

  discard() {
    this.draft = latestOf(this.draft);
    forgetDraft(this.draft);
    const keep = makeButton("Keep it after all", () => this.keep());
    this.buttons.replaceChildren("Discarded. ", keep);
    keep.focus();
  }

  keep() {
    keepDraft(this.draft);
    this.showButtons();
    this.buttons.querySelector("button")?.focus();
  }
}

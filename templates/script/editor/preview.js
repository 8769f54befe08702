// Shows what a save would change, and what would then fail. It saves only when that is confirmed.
import { make, makeButton } from "../dom.js";
import { goOnceBuilt, holdReloads, releaseReloads, showDialog } from "./reloading.js";
import { ask, isOutdated, wordsOf } from "./server.js";

/**
 * @typedef {import("./server.js").Preview} Preview
 * @typedef {import("./server.js").Saved} Saved
 *
 * @typedef {object} PreviewHost
 * @property {(saved: Saved) => void} handleSaved
 * @property {() => unknown} handleOutdated nothing was saved, because the file has changed
 */

/** @type {Record<string, "ins" | "del" | undefined>} */
const TAG_OF_SIGN = { "+": "ins", "-": "del" };

export class PreviewDialog {
  body = make("div", { className: "dialog-body", tabIndex: 0, role: "region", ariaLabel: "What would change" });
  alert = make("p", { className: "alert", role: "alert" });
  status = make("p", { role: "status" });
  back = makeButton("Go back", () => this.dialog.close());
  confirm = makeButton("", () => this.save(), { className: "save", hidden: true });
  /** @type {object} */
  request = {};

  /**
   * @param {string} question
   * @param {string} verb
   * @param {PreviewHost} host
   */
  constructor(question, verb, host) {
    this.verb = verb;
    this.host = host;
    const actions = make("div", { className: "actions" }, this.alert, this.status, this.back, this.confirm);
    this.dialog = make("dialog", { className: "preview" }, make("h2", {}, question), this.body, actions);
  }

  open() {
    showDialog(this.dialog);
  }

  /**
   * @param {object} request
   * @param {Preview} preview
   * @param {string[]} notes
   */
  show(request, preview, notes) {
    const cautions = [...notes, ...preview.cautions];
    this.request = { ...request, pending: preview.pending, previewed: true };
    this.body.replaceChildren(...cautions.map((words) => make("p", { className: "caution" }, words)));
    this.body.append(make("ul", { className: "remarks" }, ...preview.remarks.map(remarkItem)));
    this.body.append(...otherScenarios(preview), ...changedLines(preview));

    this.status.textContent = "Nothing is written yet.";
    this.confirm.hidden = preview.passages.length === 0;
    this.confirm.textContent = this.labelFor(preview);

    // One more Enter must not carry anyone past a warning.
    const warnings = cautions.length + preview.remarks.length + preview.failing.length + preview.unplayed;
    const isPlain = warnings === 0 && !this.confirm.hidden;
    (isPlain ? this.confirm : this.back).focus();
  }

  /** @param {Preview} preview */
  labelFor(preview) {
    if (preview.pending) return "Yes, save as pending";
    if (preview.failing.length > 0) return `${this.verb} anyway`;
    return `Yes, ${this.verb.toLowerCase()}`;
  }

  /** @param {string} words */
  showNoChange(words) {
    this.body.replaceChildren();
    this.confirm.hidden = true;
    this.status.textContent = words;
  }

  async save() {
    if (this.confirm.ariaDisabled) return;
    this.confirm.ariaDisabled = "true";
    this.alert.textContent = "";

    holdReloads();
    try {
      const answer = await goOnceBuilt(ask("save", this.request));
      if (isOutdated(answer)) await this.host.handleOutdated();
      else this.host.handleSaved(answer);
    } catch (error) {
      this.alert.textContent = wordsOf(error);
    }
    this.confirm.ariaDisabled = null;
    releaseReloads();
  }
}

/** @param {import("./server.js").Remark} remark */
export function remarkItem({ line, text, fails }) {
  const place = make("b", {}, line ? `Line ${line}: ` : "");
  return make("li", { className: fails ? "failed" : "" }, place, text);
}

/** @param {number} count */
function countOfOthers(count) {
  return count === 1 ? "1 other scenario" : `${count} other scenarios`;
}

/**
 * @param {Preview} preview
 * @returns {HTMLElement[]}
 */
function otherScenarios({ failing, played, unplayed }) {
  const parts = [];
  if (failing.length > 0) {
    const list = make("ul", { className: "would-fail" });
    for (const { feature, title, reason } of failing) {
      list.append(make("li", {}, make("b", {}, title), ` in ${feature}`, make("pre", { className: "message" }, reason)));
    }
    parts.push(make("h3", { className: "alert" }, `${countOfOthers(failing.length)} would now fail`), list);
  } else if (played > 0) {
    parts.push(make("p", {}, `Played again with this change: ${countOfOthers(played)}. Nothing new fails.`));
  } else if (unplayed === 0) {
    parts.push(make("p", {}, "It changes the steps of no other scenario."));
  }

  if (unplayed > 0) {
    parts.push(make("p", { className: "caution" }, `${countOfOthers(unplayed)} could not be played here, and may yet fail.`));
  }
  return parts;
}

/**
 * @param {Preview} preview
 * @returns {HTMLElement[]}
 */
function changedLines({ file, created, passages }) {
  if (passages.length === 0) return [make("p", {}, `${file} has this already, so there is nothing to save.`)];

  /** @type {HTMLElement[]} */
  const parts = [make("h3", {}, created ? `A new file, ${file}` : `In ${file}`)];
  for (const passage of passages) {
    const lines = passage.map(([sign, text]) => make(TAG_OF_SIGN[sign] ?? "span", {}, `${sign} ${text}`));
    parts.push(make("pre", { className: "passage" }, ...lines));
  }
  return parts;
}

// Removes a scenario, or one row of an Outline, after showing what would go.
import { make } from "../dom.js";
import { PreviewDialog } from "./preview.js";
import { ask, isOutdated, wordsOf } from "./server.js";
import { recordChange } from "./undoing.js";

/**
 * @typedef {import("./server.js").Opened} Opened
 * @typedef {import("./server.js").Subject} Subject
 */

const NOTHING_WAS_REMOVED = "Nothing was removed: the file has changed meanwhile. Go back, and look at it again.";

/** @param {Subject} subject */
export async function openRemoval(subject) {
  await new Removal(subject, await ask("open", subject)).open();
}

class Removal {
  /** Whether all of an Outline is to go. */
  whole = false;

  /**
   * @param {Subject} subject
   * @param {Opened} opened
   */
  constructor(subject, opened) {
    this.request = { ...subject, version: opened.version };
    this.rows = opened.rows;
    /** @type {PreviewDialog} */
    this.preview = new PreviewDialog("Remove this scenario?", "Remove", this);
  }

  async open() {
    if (this.rows > 1) {
      const choices = [this.choice("Only this row", false), this.choice(`The whole Outline, with its ${this.rows} rows`, true)];
      this.preview.body.before(make("fieldset", { className: "extent", ariaLabel: "What to remove" }, ...choices));
    }
    this.preview.open();
    await this.showPreview(false);
  }

  /**
   * @param {string} label
   * @param {boolean} whole
   */
  choice(label, whole) {
    const radio = make("input", { type: "radio", name: "extent", checked: whole === this.whole });
    radio.onchange = () => this.showPreview(whole).then(() => radio.focus());
    return make("label", {}, radio, label);
  }

  /** @param {boolean} whole */
  async showPreview(whole) {
    const { preview } = this;
    const request = { ...this.request, whole };
    this.whole = whole;
    preview.alert.textContent = "";
    preview.showNoChange("Looking…");

    try {
      const answer = await ask("preview", request);
      if (whole !== this.whole) return;
      if (isOutdated(answer)) this.handleOutdated();
      else preview.show(request, answer, []);
    } catch (error) {
      if (whole === this.whole) this.refuse(wordsOf(error));
    }
  }

  /** @param {string} reason */
  refuse(reason) {
    this.preview.showNoChange("");
    this.preview.alert.textContent = reason;
    this.preview.back.focus();
  }

  handleOutdated() {
    this.refuse(NOTHING_WAS_REMOVED);
  }

  /** @param {import("./server.js").Saved} saved */
  handleSaved(saved) {
    recordChange({ number: saved.change, words: `removed “${saved.title}”` });
    this.preview.dialog.close();
  }
}

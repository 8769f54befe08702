// The editor, which plays a scenario's text as it is typed, and saves it.
import { SuggestionList } from "./completion.js";
import { draftOf, saveDraft, saveOpenSubject } from "./drafts.js";
import { showOffers } from "./offers.js";
import { ask } from "./server.js";
import { closingThens, indentAfter, withoutThen, withStep, withStory } from "./text.js";
import { EditorView } from "./view.js";

/**
 * @typedef {import("./server.js").Opened} Opened
 * @typedef {import("./server.js").Subject} Subject
 * @typedef {import("./server.js").Trial} Trial
 */

/** These times are in milliseconds. */
const TYPING_PAUSE = 40;
const SLOW_TRIAL = 500;
const LONGEST_WAIT_FOR_BOOKS = 5000;

const VERDICTS = {
  passed: "It passes.",
  failed: "It fails. To ask for this behaviour, save it as pending.",
  unsound: "It is not a whole scenario yet.",
};
const FILE_HAS_CHANGED =
  "Nothing was saved: the file has changed since you began. Your text is kept. Check that it still fits, and save again.";
/** @type {Trial} */
const NOT_PLAYED = { verdict: "unsound", remarks: [], html: "", moves: [], facts: [] };

/** @param {Subject} subject */
export async function openEditor(subject) {
  const editor = new Editor(subject, await ask("open", subject));
  editor.listen();
  editor.open();
}

class Editor {
  trial = NOT_PLAYED;
  isTrying = false;
  isPageOutdated = false;
  typingTimer = 0;

  /**
   * @param {Subject} subject
   * @param {Opened} opened
   */
  constructor(subject, opened) {
    this.subject = subject;
    this.opened = opened;
    this.keywords = opened.keywords;
    this.view = new EditorView(subject);
    this.area = this.view.area;
    this.view.takeLanguageOf(document.querySelector(".page:not([hidden]) h1"));
  }

  listen() {
    const { view, area } = this;
    // The list listens first, so that the keys that it uses do nothing else.
    area.after(new SuggestionList(this).element);
    area.addEventListener("keydown", (event) => this.indentNewLine(event));
    area.oninput = () => this.handleInput();
    view.rule.onchange = () => this.handleInput();
    view.story.onchange = () => this.setText(withStory(area.value, view.story.value));
    view.restart.onclick = () => this.setText(this.opened.text);
    view.close.onclick = () => view.dialog.close();
    view.save.onclick = () => this.save();
    view.dialog.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.save();
    };

    const whileOpen = new AbortController();
    addEventListener("rulebook-built", (event) => this.putOffReload(event), { signal: whileOpen.signal });
    view.dialog.onclose = () => {
      whileOpen.abort();
      this.remove();
    };
  }

  open() {
    const draft = draftOf(this.subject);
    this.area.value = draft?.text ?? this.opened.text;
    this.view.showChoices(this.opened, draft?.rule ?? this.opened.rule);
    saveOpenSubject(this.subject);

    document.body.append(this.view.dialog);
    this.view.dialog.showModal();
    this.area.focus();
    if (!draft && !this.subject.scenario) {
      const endOfHeading = this.opened.text.length - 1;
      this.area.setSelectionRange(endOfHeading, endOfHeading);
    }
    this.handleChange();
  }

  remove() {
    saveOpenSubject(null);
    this.view.dialog.remove();
    if (this.isPageOutdated) location.reload();
  }

  /** @param {Event} event */
  putOffReload(event) {
    event.preventDefault();
    this.isPageOutdated = true;
  }

  /** The moves and facts of the last trial fit best, so they come before the book's sentences. */
  completions() {
    const completions = [];
    for (const [, kind, text] of this.trial.moves) completions.push({ kind, text, argument: "" });
    for (const [text] of this.trial.facts) completions.push({ kind: "Then", text, argument: "" });
    return [...completions, ...this.opened.completions];
  }

  /**
   * @param {string} text
   * @param {number} start
   * @param {number} end
   */
  replace(text, start, end) {
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    this.area.focus({ preventScroll: true });
    this.area.setSelectionRange(start, end);

    // This is the only way to make an edit that Undo takes back.
    const isInserted = document.execCommand("insertText", false, text);
    if (!isInserted) this.area.setRangeText(text, start, end, "end");

    focused.focus({ preventScroll: true });
    this.handleChange();
  }

  /** @param {string} text */
  setText(text) {
    this.replace(text, 0, this.area.value.length);
  }

  /**
   * @param {string} role
   * @param {string} sentence
   */
  addStep(role, sentence) {
    this.setText(withStep(this.area.value, role, sentence, this.keywords));
  }

  /** @param {string} sentence */
  removeThen(sentence) {
    this.setText(withoutThen(this.area.value, sentence, this.keywords));
  }

  /** @param {KeyboardEvent} event */
  indentNewLine(event) {
    const isTaken = event.defaultPrevented || event.isComposing || event.ctrlKey || event.metaKey;
    if (event.key !== "Enter" || isTaken) return;
    event.preventDefault();

    const { value, selectionStart, selectionEnd } = this.area;
    const line = value.slice(0, selectionStart).split("\n").pop() ?? "";
    this.replace("\n" + indentAfter(line), selectionStart, selectionEnd);
  }

  handleInput() {
    this.view.alert.textContent = "";
    this.handleChange();
  }

  handleChange() {
    const { text, rule } = this.request();
    this.view.fitToText();
    this.view.showStory(this.opened.inherited[rule]);
    saveDraft(this.subject, text === this.opened.text ? null : { text, rule });

    clearTimeout(this.typingTimer);
    this.typingTimer = self.setTimeout(() => this.tryOut(), TYPING_PAUSE);
  }

  request() {
    const { version } = this.opened;
    return { ...this.subject, rule: this.view.rule.value, text: this.area.value, version };
  }

  /** Plays one text at a time. If it has changed meanwhile, the new one is played at once. */
  async tryOut() {
    if (this.isTrying) return;
    this.isTrying = true;
    const sent = this.request();
    const slowTimer = setTimeout(() => this.view.showVerdict("Playing…", ""), SLOW_TRIAL);

    let trial = NOT_PLAYED;
    try {
      trial = await ask("try", sent);
    } catch (error) {
      this.showError(error);
    }
    clearTimeout(slowTimer);
    this.isTrying = false;

    const { text, rule } = this.request();
    if (text === sent.text && rule === sent.rule) this.showTrial(trial);
    else this.tryOut();
  }

  /** @param {Trial} trial */
  showTrial(trial) {
    const { view } = this;
    this.trial = trial;
    view.showVerdict(trial === NOT_PLAYED ? "It was not played." : VERDICTS[trial.verdict], trial.verdict);
    view.save.textContent = trial.verdict === "failed" ? "Save as pending" : "Save";
    view.showRemarks(trial.remarks);
    view.showPictures(trial.html);
    showOffers(view.offers, trial, closingThens(this.area.value, this.keywords), this);
  }

  /** @param {unknown} error */
  showError(error) {
    this.view.alert.textContent = /** @type {Error} */ (error).message;
  }

  async save() {
    const { view } = this;
    if (view.save.ariaDisabled) return;
    view.save.ariaDisabled = "true";
    view.alert.textContent = "";

    try {
      const built = new Promise((resolve) => addEventListener("rulebook-built", resolve));
      const saved = await ask("save", { ...this.request(), pending: this.trial.verdict === "failed" });
      if (saved.at) {
        await this.goToSaved(saved.at, built);
        return;
      }
      await this.readFileAgain();
      view.alert.textContent = FILE_HAS_CHANGED;
    } catch (error) {
      this.showError(error);
    }
    view.save.ariaDisabled = null;
  }

  async readFileAgain() {
    this.opened = await ask("open", this.subject);
    this.view.showChoices(this.opened, this.view.rule.value);
    this.handleChange();
  }

  /**
   * @param {string} address that of the saved scenario, from the site's root
   * @param {Promise<unknown>} built
   */
  async goToSaved(address, built) {
    saveDraft(this.subject, null);
    saveOpenSubject(null);
    this.area.readOnly = true;
    this.view.verdict.textContent = "Saved.";

    const timeout = new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT_FOR_BOOKS));
    await Promise.race([built, timeout]);
    // A new query makes the browser load the page, where a new anchor alone would not.
    location.assign("/" + address.replace("#", `?saved=${Date.now()}#`));
  }
}

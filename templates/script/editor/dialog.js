// The editor, which plays a text as it is typed, and has it saved.
import { SuggestionList } from "./completion.js";
import { claimDraft, draftToResume, forgetDraft, hasChanges, keepDraft, latestOf, rememberOpenDraft } from "./drafts.js";
import { showOffers } from "./offers.js";
import { newDraft, placeAgain, ruleTitleIn, wouldReplaceNewerText } from "./opening.js";
import { PreviewDialog } from "./preview.js";
import { showDialog } from "./reloading.js";
import { ask, isOutdated, wordsOf } from "./server.js";
import { closingThens, indentAfter, withBackground, withoutPendingTags, withoutThen, withStep, withStory } from "./text.js";
import { recordChange } from "./undoing.js";
import { EditorView } from "./view.js";

/**
 * @typedef {import("./drafts.js").Draft} Draft
 * @typedef {import("./opening.js").PlacedDraft} PlacedDraft
 * @typedef {import("./server.js").Trial} Trial
 */

/** These times are in milliseconds. */
const TYPING_PAUSE = 40;
const SLOW_TRIAL = 500;

const FILE_HAS_CHANGED =
  "Nothing was saved: the file has changed since you began. Your text is kept. Check that it still fits, and save again.";
const TEXT_HAS_CHANGED = "This was changed in the file after you began. Saving puts your text in the place of that change.";
const IS_RESUMED = "This is your unsaved draft. “Start again” throws it away.";
const IS_NOT_KEPT = "This browser does not keep your text. Save it or copy it before you close the editor.";
/** @type {Trial} */
const NOT_PLAYED = {
  verdict: "unsound",
  summary: "It was not played.",
  breaks: false,
  built: false,
  remarks: [],
  html: "",
  moves: [],
  facts: [],
};

/** @param {import("./server.js").Subject} subject */
export async function openEditor(subject) {
  const draft = await draftToResume(subject);
  if (draft) await continueDraft(draft);
  else await new Editor(await newDraft(subject)).open();
}

/** @param {Draft} draft */
export async function continueDraft(draft) {
  const placed = await placeAgain({ ...latestOf(draft), isUndone: false });
  if (hasChanges(placed.draft)) {
    placed.notes.unshift(IS_RESUMED);
  } else {
    Object.assign(placed.draft, { text: placed.opened.text, original: placed.opened.text });
  }
  await new Editor(placed).open();
}

class Editor {
  trial = NOT_PLAYED;
  isTrying = false;
  isSaved = false;
  typingTimer = 0;
  /** @type {PreviewDialog | undefined} */
  preview;

  /** @param {PlacedDraft} placed */
  constructor({ draft, opened, notes }) {
    this.draft = draft;
    this.opened = opened;
    this.notes = new Set(notes);
    /** It changes only when the author is told that the file has. */
    this.version = opened.version;
    this.keywords = opened.keywords;
    this.view = new EditorView();
    this.area = this.view.area;
  }

  async open() {
    const { view, area, draft } = this;
    const releaseDraft = await claimDraft(draft);
    const whileOpen = new AbortController();
    // If the file cannot be opened now, a trial says why.
    addEventListener("rulebook-built", () => this.readFileAgain().catch(() => this.tryOut()), { signal: whileOpen.signal });
    view.dialog.onclose = () => {
      whileOpen.abort();
      releaseDraft();
      rememberOpenDraft(null);
    };
    this.listen();

    area.value = draft.text;
    view.showPlace(draft, this.opened);
    showDialog(view.dialog);
    area.focus();
    const blankTitle = draft.text.indexOf(": \n");
    if (blankTitle >= 0) area.setSelectionRange(blankTitle + 2, blankTitle + 2);
    this.handleChange();
  }

  listen() {
    const { view, area } = this;
    // The list listens first, so that the keys that it uses do nothing else.
    area.after(new SuggestionList(this).element);
    area.addEventListener("keydown", (event) => this.indentNewLine(event));
    area.oninput = () => this.handleInput();
    view.rule.onchange = () => this.chooseRule(view.rule.value);
    view.story.onchange = () => this.setText(withStory(area.value, view.story.value));
    view.addBackground.onclick = () => this.addBackground();
    view.makeReal.onclick = () => this.makeReal();
    view.restart.onclick = () => this.startAgain();
    view.close.onclick = () => view.dialog.close();
    view.save.onclick = () => this.showPreview();
    view.dialog.onkeydown = (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.showPreview();
    };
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
    const restoreScroll = this.view.rememberScroll();
    this.area.focus({ preventScroll: true });
    this.area.setSelectionRange(start, end);

    // This is the only way to make an edit that Ctrl+Z takes back.
    const isInserted = document.execCommand("insertText", false, text);
    if (!isInserted) this.area.setRangeText(text, start, end, "end");

    // The browser has scrolled to the text, and so away from the button that was pressed.
    if (focused !== this.area) restoreScroll();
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

  addBackground() {
    this.area.focus();
    this.setText(withBackground(this.area.value, this.opened.background));
  }

  makeReal() {
    this.view.save.focus();
    this.setText(withoutPendingTags(this.area.value));
  }

  startAgain() {
    this.notes.delete(IS_RESUMED);
    this.draft.original = this.opened.text;
    this.draft.subject.rule = this.opened.rule;
    this.chooseRule(this.opened.rule);
    this.setText(this.opened.text);
  }

  /** @param {string} anchor */
  chooseRule(anchor) {
    this.draft.rule = anchor;
    this.view.showPlace(this.draft, this.opened);
    this.handleInput();
  }

  /** @param {KeyboardEvent} event */
  indentNewLine(event) {
    const isTaken = event.defaultPrevented || event.isComposing || event.ctrlKey || event.metaKey;
    if (event.key !== "Enter" || isTaken) return;
    event.preventDefault();

    const { value, selectionStart, selectionEnd } = this.area;
    const line = value.slice(0, selectionStart).split("\n").pop() ?? "";
    this.replace("\n" + indentAfter(line, this.keywords), selectionStart, selectionEnd);
  }

  handleInput() {
    this.view.alert.textContent = "";
    this.handleChange();
  }

  handleChange() {
    this.storeDraft();
    this.view.showText(this.draft, this.opened);
    this.view.showNotes(this.allNotes());

    clearTimeout(this.typingTimer);
    this.typingTimer = self.setTimeout(() => this.tryOut(), TYPING_PAUSE);
  }

  storeDraft() {
    const { draft } = this;
    if (draft.text !== this.area.value) draft.time = Date.now();
    draft.text = this.area.value;
    draft.ruleTitle = ruleTitleIn(this.opened, draft.rule) ?? draft.ruleTitle;

    rememberOpenDraft(draft);
    if (!hasChanges(draft)) forgetDraft(draft);
    else if (!keepDraft(draft)) this.notes.add(IS_NOT_KEPT);
  }

  allNotes() {
    const notes = [...this.notes];
    if (wouldReplaceNewerText(this.draft, this.opened)) notes.push(TEXT_HAS_CHANGED);
    return notes;
  }

  request() {
    const { subject, rule, text } = this.draft;
    return { ...subject, rule, text, version: this.version };
  }

  /** @param {object} sent */
  isStillCurrent(sent) {
    return JSON.stringify(sent) === JSON.stringify(this.request());
  }

  /** Plays one text at a time. If it has changed meanwhile, the new one is played at once. */
  async tryOut() {
    if (this.isTrying || !this.view.dialog.open) return;
    this.isTrying = true;
    const sent = this.request();
    const slowTimer = setTimeout(() => this.view.showVerdict("Playing…", ""), SLOW_TRIAL);

    let trial;
    try {
      trial = await ask("try", sent);
    } catch (error) {
      trial = { ...NOT_PLAYED, remarks: [{ line: 0, text: wordsOf(error), fails: true }] };
    }
    clearTimeout(slowTimer);
    this.isTrying = false;

    if (this.isStillCurrent(sent)) this.showTrial(trial);
    else this.tryOut();
  }

  /** @param {Trial} trial */
  showTrial(trial) {
    this.trial = trial;
    this.view.showTrial(trial, this.draft.subject.kind);
    showOffers(this.view.offers, trial, closingThens(this.area.value, this.keywords), this);
  }

  async showPreview() {
    const { view } = this;
    if (view.save.ariaDisabled) return;
    view.save.ariaDisabled = "true";
    view.alert.textContent = "";
    const slowTimer = setTimeout(() => view.showVerdict("Trying the change…", ""), SLOW_TRIAL);

    try {
      const sent = this.request();
      const answer = await ask("preview", sent);
      if (isOutdated(answer)) {
        await this.handleOutdated();
      } else if (view.dialog.open && this.isStillCurrent(sent)) {
        this.preview = new PreviewDialog("Save this change?", "Save", this);
        this.preview.open();
        this.preview.show(sent, answer, this.allNotes().filter((note) => note !== IS_RESUMED));
      }
    } catch (error) {
      view.alert.textContent = wordsOf(error);
    }
    clearTimeout(slowTimer);
    view.showVerdict(this.trial.summary, this.trial.verdict);
    view.save.ariaDisabled = null;
  }

  async handleOutdated() {
    await this.readFileAgain();
    this.version = this.opened.version;
    this.preview?.dialog.close();
    this.view.alert.textContent = FILE_HAS_CHANGED;
  }

  async readFileAgain() {
    if (this.isSaved) return;
    const { opened, notes } = await placeAgain(this.draft);
    if (this.isSaved || !this.view.dialog.open) return;

    this.opened = opened;
    for (const note of notes) this.notes.add(note);
    this.view.showPlace(this.draft, opened);
    this.handleChange();
  }

  /** @param {import("./server.js").Saved} saved */
  handleSaved(saved) {
    const { draft } = this;
    const verb = draft.subject.kind === "edit" || draft.subject.kind === "introduction" ? "changed" : "added";
    this.isSaved = true;
    recordChange({ number: saved.change, words: `${verb} “${saved.title}”`, draft });
    forgetDraft(draft);
    rememberOpenDraft(null);
    this.preview?.dialog.close();
    this.view.dialog.close();
  }
}

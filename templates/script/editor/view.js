// The editor's elements, and how a draft and the result of a trial are shown in them.
import { all, make } from "../dom.js";
import { remarkItem } from "./preview.js";
import { storyOf } from "./text.js";

/**
 * @typedef {import("./drafts.js").Draft} Draft
 * @typedef {import("./server.js").Opened} Opened
 */

const LEAST_ROWS = 5;

/**
 * @param {import("./server.js").Subject} subject
 * @returns {string} what is being done
 */
export function headingFor({ kind, scenario, rule }) {
  if (kind === "add") return scenario ? "Try a variation" : "Add a scenario";
  if (kind === "introduction") return rule ? "Edit a Rule" : "Edit a feature";
  if (kind === "rule") return "New Rule";
  if (kind === "feature") return "New feature";
  return "Edit a scenario";
}

/** @param {import("./server.js").Subject} subject */
export function placeOf({ kind, file }) {
  return kind === "feature" ? `beside ${file}` : file;
}

/** @param {import("./server.js").Kind} kind */
export function isOneScenario(kind) {
  return kind === "add" || kind === "edit";
}

export class EditorView {
  title = make("h2");
  notes = make("div", { className: "notes", ariaLive: "polite" });
  area = make("textarea", { wrap: "off", spellcheck: false, autocapitalize: "off" });
  lineNumbers = make("div", { className: "numbers", ariaHidden: "true" });
  rule = make("select");
  story = make("select");
  addBackground = make("button", { type: "button", className: "add-background" }, "Add a Background");
  makeReal = make("button", { type: "button" }, "Make it real");
  isBuilt = make("p", { className: "caution", hidden: true }, "It is still pending, so no run plays it.", this.makeReal);
  remarks = make("ul", { className: "remarks", ariaLive: "polite" });
  offers = make("div", { className: "offers" });
  pictures = make("div", { className: "pictures", tabIndex: 0, role: "region", ariaLabel: "What happens" });
  alert = make("p", { className: "alert", role: "alert" });
  verdict = make("p", { role: "status" });
  restart = make("button", { type: "button" }, "Start again");
  close = make("button", { type: "button" }, "Close");
  save = make("button", { type: "button", className: "save" }, "Save");

  constructor() {
    const choices = make("div", { className: "choices" });
    choices.append(make("label", {}, "Rule", this.rule), make("label", {}, "Story", this.story));
    const typing = make("div", { className: "typing" }, this.lineNumbers, this.area);
    const writing = make("div", { className: "writing" }, this.notes, choices, typing);
    writing.append(this.addBackground, this.isBuilt, this.remarks, this.offers);

    const actions = make("div", { className: "actions" }, this.alert, this.verdict);
    actions.append(this.restart, this.close, this.save);

    const panes = make("div", { className: "panes" }, writing, this.pictures);
    this.dialog = make("dialog", { className: "editor" }, this.title, panes, actions);
  }

  /**
   * @param {Draft} draft
   * @param {Opened} opened
   */
  showPlace({ subject, rule, ruleTitle }, opened) {
    this.title.replaceChildren(headingFor(subject), make("small", {}, placeOf(subject)));
    this.area.ariaLabel = isOneScenario(subject.kind) ? "Scenario" : "Text";
    this.takeLanguageOf(subject.file);

    // A Rule that is gone stays chosen, and nothing is played until the author picks another.
    const rules = [...opened.rules];
    const isGone = rule !== "" && rules.every(([anchor]) => anchor !== rule);
    if (isGone) rules.unshift([rule, `No longer there: ${ruleTitle}`]);
    fillList(this.rule, isOneScenario(subject.kind) ? rules : []);
    this.rule.value = rule;

    fillList(this.story, opened.stories.map(([id, words]) => [id, `${id}: ${words}`]));
  }

  /**
   * The page marks a feature's title with its language.
   * @param {string} file
   */
  takeLanguageOf(file) {
    const [title] = all(document, `[data-source="${CSS.escape(file)}"] > h1`);
    if (!title?.lang) return;
    this.area.lang = title.lang;
    this.area.dir = title.dir;
    this.area.parentElement?.setAttribute("dir", title.dir);
  }

  /**
   * @param {Draft} draft
   * @param {Opened} opened
   */
  showText({ subject, rule, text }, opened) {
    const inherited = isOneScenario(subject.kind) && opened.inherited[rule];
    this.story.value = storyOf(text);
    this.story.options[0].text = inherited ? `${inherited}, from its Rule or feature` : "None";
    this.addBackground.hidden = subject.kind !== "introduction" || text.includes(opened.background + ":");

    const lineCount = text.split("\n").length;
    this.area.rows = Math.max(lineCount + 1, LEAST_ROWS);
    this.lineNumbers.replaceChildren();
    for (let line = 1; line <= lineCount; line++) this.lineNumbers.append(make("div", {}, String(line)));
  }

  /** @param {string[]} notes */
  showNotes(notes) {
    // A screen reader would say them again at every key.
    if (this.notes.textContent === notes.join("")) return;
    this.notes.replaceChildren(...notes.map((note) => make("p", { className: "caution" }, note)));
  }

  /** @returns {() => void} the function that scrolls back to here */
  rememberScroll() {
    const places = all(this.dialog, ".panes, .writing").map((pane) => ({ pane, top: pane.scrollTop }));
    return () => places.forEach(({ pane, top }) => pane.scrollTo(0, top));
  }

  /**
   * @param {import("./server.js").Trial} trial
   * @param {import("./server.js").Kind} kind
   */
  showTrial(trial, kind) {
    this.showVerdict(trial.summary, trial.verdict);
    this.save.textContent = trial.breaks && kind !== "introduction" ? "Save as pending" : "Save";
    this.isBuilt.hidden = !trial.built;
    this.showRemarks(trial.remarks);
    this.showPictures(trial);
  }

  /**
   * @param {string} words
   * @param {string} className
   */
  showVerdict(words, className) {
    this.verdict.textContent = words;
    this.verdict.className = className;
  }

  /** @param {import("./server.js").Remark[]} remarks */
  showRemarks(remarks) {
    const numbers = all(this.lineNumbers, "div");
    for (const number of numbers) number.className = "";
    this.remarks.replaceChildren(...remarks.map(remarkItem));
    for (const { line, fails } of remarks) {
      if (fails) numbers[line - 1]?.classList.add("failed");
    }
  }

  /** @param {import("./server.js").Trial} trial the server has escaped every text in its markup */
  showPictures({ html, verdict }) {
    // While a line is half typed, the last pictures stay, marked as old.
    const keepsOld = !html && verdict === "unsound";
    this.pictures.classList.toggle("old", keepsOld && this.pictures.hasChildNodes());
    if (keepsOld) return;

    this.pictures.innerHTML = html;
    const [failure] = all(this.pictures, ".failed[id]");
    const end = failure ? failure.offsetTop : this.pictures.scrollHeight;
    this.pictures.scrollTop = end - this.pictures.clientHeight * 0.7;
  }
}

/**
 * A list with nothing to choose is hidden, with its label.
 * @param {HTMLSelectElement} list
 * @param {import("./server.js").Choice[]} choices
 */
function fillList(list, choices) {
  list.replaceChildren(new Option("None", ""));
  for (const [value, label] of choices) list.append(new Option(label, value));
  list.parentElement?.toggleAttribute("hidden", choices.length === 0);
}

// The editor's elements, and how the result of a trial is shown in them.
import { all, make } from "../dom.js";

const LEAST_ROWS = 5;

export class EditorView {
  area = make("textarea", { ariaLabel: "Scenario", wrap: "off", spellcheck: false, autocapitalize: "off" });
  lineNumbers = make("div", { className: "numbers", ariaHidden: "true" });
  rule = make("select");
  story = make("select");
  remarks = make("ul", { className: "remarks", ariaLive: "polite" });
  offers = make("div", { className: "offers" });
  pictures = make("div", { className: "pictures", tabIndex: 0, role: "region", ariaLabel: "What happens" });
  alert = make("p", { className: "alert", role: "alert" });
  verdict = make("p", { role: "status" });
  restart = make("button", { type: "button" }, "Start again");
  close = make("button", { type: "button" }, "Close");
  save = make("button", { type: "button", className: "save" }, "Save");

  /** @param {import("./server.js").Subject} subject */
  constructor(subject) {
    const heading = subject.scenario ? "Try a variation" : "Add a scenario";
    const title = make("h2", { id: "editor-title" }, heading, make("small", {}, subject.file));

    const choices = make("div", { className: "choices" });
    choices.append(make("label", {}, "Rule", this.rule), make("label", {}, "Story", this.story));
    const typing = make("div", { className: "typing" }, this.lineNumbers, this.area);
    const writing = make("div", { className: "writing" }, choices, typing, this.remarks, this.offers);

    const actions = make("div", { className: "actions" }, this.alert, this.verdict);
    actions.append(this.restart, this.close, this.save);

    this.dialog = make("dialog", { className: "editor" }, title, writing, this.pictures, actions);
    this.dialog.setAttribute("aria-labelledby", title.id);
  }

  /**
   * @param {import("./server.js").Opened} opened
   * @param {string} wantedRule
   */
  showChoices(opened, wantedRule) {
    fillList(this.rule, opened.rules);
    const isThere = wantedRule === "" || opened.rules.some(([anchor]) => anchor === wantedRule);
    this.rule.value = isThere ? wantedRule : opened.rule;

    fillList(this.story, opened.stories.map(([id, words]) => [id, `${id}: ${words}`]));
  }

  /** @param {string | undefined} inherited the stories that the chosen Rule brings */
  showStory(inherited) {
    const tag = this.area.value.match(/@story-(\S+)/);
    this.story.value = tag ? tag[1] : "";
    this.story.options[0].text = inherited ? `${inherited}, from its Rule or feature` : "None";
  }

  /** @param {HTMLElement | null} title that of the feature, which the page has marked with its language */
  takeLanguageOf(title) {
    if (!title?.lang) return;
    this.area.lang = title.lang;
    this.area.dir = title.dir;
    this.area.parentElement?.setAttribute("dir", title.dir);
  }

  fitToText() {
    const lineCount = this.area.value.split("\n").length;
    this.area.rows = Math.max(lineCount + 1, LEAST_ROWS);
    this.lineNumbers.replaceChildren();
    for (let line = 1; line <= lineCount; line++) this.lineNumbers.append(make("div", {}, String(line)));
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
    this.remarks.replaceChildren();

    for (const { line, text, fails } of remarks) {
      const place = make("b", {}, line ? `Line ${line}: ` : "");
      this.remarks.append(make("li", { className: fails ? "failed" : "" }, place, text));
      if (fails) numbers[line - 1]?.classList.add("failed");
    }
  }

  /** @param {string} html markup in which the server has escaped every text */
  showPictures(html) {
    // While a line is half typed, the last pictures stay, marked as old.
    this.pictures.classList.toggle("old", !html);
    if (!html) return;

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

// Completes the step that is being typed, from real steps.
import { all, make } from "../dom.js";
import { keywordFor, lastRun, stepOf } from "./text.js";

const MOST_SUGGESTIONS = 7;
/** This matches an indented line that is no heading, tag, comment, table or doc string. */
const BARE_WORDS = /^\s+[^\s|@#"`][^:]+$/;
const ARGUMENT_ON_NEXT_LINE = /^\n\s*(\||"""|```)/;

/** @typedef {{kind: string, text: string, argument: string}} Completion */

/** @param {string | undefined} word */
function isName(word = "") {
  return /^\p{Lu}/u.test(word);
}

/** @param {string | undefined} word */
function isNumber(word = "") {
  return /^\d+$/.test(word);
}

/**
 * @param {string} sentence
 * @param {string[]} typed
 * @returns {string} the sentence, with the typed names and numbers where it has others
 */
function adapted(sentence, typed) {
  if (sentence.startsWith(typed.join(" "))) return sentence;

  const words = sentence.split(" ");
  for (const [index, word] of typed.entries()) {
    // The last word may be unfinished, and counts only if it is a number.
    const isFinished = index < typed.length - 1;
    const isOtherName = isFinished && isName(word) && isName(words[index]) && !isName(words[index + 1]);
    const isOtherNumber = isNumber(word) && isNumber(words[index]);
    if (isOtherName || isOtherNumber) words[index] = word;
  }
  return words.join(" ");
}

/**
 * @param {string} text
 * @param {string[]} starts in lower case
 */
function hasWordsThatStartWith(text, starts) {
  const words = text.toLowerCase().split(/[ "]/);
  return starts.every((start) => words.some((word) => word.startsWith(start)));
}

/**
 * @param {Completion[]} completions the likeliest first
 * @param {string} role that of the step, or empty if it has no keyword yet
 * @param {string} sentence as far as it is typed
 * @returns {Completion[]} those that start as typed, and then those that only have its words
 */
function suggestionsFor(completions, role, sentence) {
  const typed = sentence.split(/ +/);
  const wanted = typed.filter(Boolean).map((word) => word.toLowerCase());
  const starting = [];
  const others = [];
  const seen = new Set();

  for (const { kind, text: original, argument } of completions) {
    if (role && kind !== role) continue;
    const text = adapted(original, typed);
    const isAlreadyComplete = text === sentence && !argument;
    if (isAlreadyComplete) return [];
    if (seen.has(text) || !hasWordsThatStartWith(text, wanted)) continue;

    seen.add(text);
    if (text.toLowerCase().startsWith(wanted.join(" "))) starting.push({ kind, text, argument });
    else others.push({ kind, text, argument });
  }
  return [...starting, ...others].slice(0, MOST_SUGGESTIONS);
}

/**
 * @typedef {object} Host what the list needs of the editor
 * @property {HTMLTextAreaElement} area
 * @property {import("./text.js").Keywords} keywords
 * @property {() => Completion[]} completions
 * @property {(text: string, start: number, end: number) => void} replace
 */

export class SuggestionList {
  /** @param {Host} host */
  constructor(host) {
    this.host = host;
    this.area = host.area;
    /** It is -1 until an arrow key picks an option. */
    this.chosen = -1;
    this.element = make("ul", { id: "editor-suggestions", className: "suggestions", hidden: true });
    this.element.role = "listbox";
    this.element.ariaLabel = "Sentences";

    this.area.ariaAutoComplete = "list";
    this.area.setAttribute("aria-controls", this.element.id);
    this.area.addEventListener("input", () => this.suggest());
    this.area.addEventListener("blur", () => this.close());
    this.area.addEventListener("click", () => this.close());
    this.area.addEventListener("keydown", (event) => this.handleKey(event));
  }

  /** @param {number} index */
  choose(index) {
    this.chosen = index;
    const options = all(this.element, "li");
    for (const option of options) option.ariaSelected = String(option === options[index]);

    if (index < 0) this.area.removeAttribute("aria-activedescendant");
    else this.area.setAttribute("aria-activedescendant", options[index].id);
  }

  close() {
    this.element.hidden = true;
    this.choose(-1);
  }

  suggest() {
    const { keywords } = this.host;
    const caret = this.area.selectionStart;
    const linesAbove = this.area.value.slice(0, caret).split("\n");
    const line = linesAbove.pop() ?? "";
    const rest = this.area.value.slice(caret);
    const step = stepOf(line, keywords);

    this.close();
    const isAtEndOfLine = rest.split("\n")[0].trim() === "";
    if (!isAtEndOfLine || !(step || BARE_WORDS.test(line))) return;

    let role = step?.role ?? "";
    if (role === "And") role = lastRun(linesAbove, keywords).role;
    const found = suggestionsFor(this.host.completions(), role, step?.sentence ?? line.trimStart());

    this.element.replaceChildren();
    for (const { kind, text, argument } of found) {
      const label = (step?.keyword ?? keywordFor(kind, linesAbove, keywords)) + text;
      const inserted = ARGUMENT_ON_NEXT_LINE.test(rest) ? label : label + argument;
      this.addOption(label, () => this.host.replace(inserted, caret - line.trimStart().length, caret));
    }
    this.element.hidden = found.length === 0;
    this.element.style.setProperty("--line-number", String(linesAbove.length + 1));
    this.choose(-1);
  }

  /**
   * @param {string} label
   * @param {() => void} insert
   */
  addOption(label, insert) {
    const id = `${this.element.id}-${this.element.children.length}`;
    const option = make("li", { id, role: "option" }, label);
    // A click must leave the focus in the text.
    option.onmousedown = (event) => event.preventDefault();
    option.onclick = () => {
      insert();
      this.close();
    };
    this.element.append(option);
  }

  /** @param {KeyboardEvent} event */
  handleKey(event) {
    if (this.element.hidden || event.isComposing) return;
    const options = all(this.element, "li");
    const hasChoice = this.chosen >= 0;
    const accepts = (event.key === "Enter" && hasChoice) || (event.key === "Tab" && !event.shiftKey);

    if (event.key === "ArrowDown") {
      this.choose((this.chosen + 1) % options.length);
    } else if (event.key === "ArrowUp" && hasChoice) {
      this.choose(this.chosen - 1);
    } else if (event.key === "Escape") {
      this.close();
    } else if (accepts) {
      options[Math.max(this.chosen, 0)].click();
    } else {
      const movesCaret = /^(Arrow|Home|End|Page)/.test(event.key);
      if (movesCaret) this.close();
      return;
    }
    event.preventDefault();
  }
}

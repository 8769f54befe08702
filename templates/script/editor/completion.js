// Completes the step that is being typed, from real steps.
import { make } from "../dom.js";
import { keywordFor, lastRun, stepOf } from "./text.js";

const MOST_SUGGESTIONS = 7;

/** @typedef {{kind: string, text: string, argument: string}} Completion */

/** @type {(word: string) => boolean} */
const isName = (word) => /^\p{Lu}/u.test(word);
/** @type {(word: string) => boolean} */
const isNumber = (word) => /^\d+$/.test(word);

/**
 * @param {string} sentence
 * @param {string[]} typed
 * @returns {string} the sentence, with the typed names and numbers where it has others
 */
function adapted(sentence, typed) {
  const words = sentence.split(" ");
  // The last word may be unfinished, and counts only if it is a number.
  const isAlike = (/** @type {number} */ at) => (isNumber(typed[at]) && isNumber(words[at])) || (at < typed.length - 1 && isName(typed[at]) && isName(words[at]) && !isName(words[at + 1] ?? ""));
  return words.map((word, at) => (at < typed.length && isAlike(at) && !sentence.startsWith(typed.join(" ")) ? typed[at] : word)).join(" ");
}

/**
 * @param {Completion[]} completions the likeliest first
 * @param {string} role of the step, or empty if it has no keyword yet
 * @param {string} sentence as far as it is typed
 * @returns {Completion[]}
 */
function suggestions(completions, role, sentence) {
  const typed = sentence.split(/ +/);
  const wanted = typed.filter(Boolean).map((word) => word.toLowerCase());
  const fitting = completions
    .filter(({ kind }) => !role || kind === role)
    .map((completion) => ({ ...completion, text: adapted(completion.text, typed) }))
    .filter(({ text }) => wanted.every((word) => text.toLowerCase().split(/[ "]/).some((own) => own.startsWith(word))));
  if (fitting.some(({ text, argument }) => text === sentence && !argument)) return [];
  const starts = (/** @type {Completion} */ { text }) => Number(text.toLowerCase().startsWith(wanted.join(" ")));
  const distinct = fitting.filter(({ text }, at) => fitting.findIndex((other) => other.text === text) === at);
  return distinct.sort((a, b) => starts(b) - starts(a)).slice(0, MOST_SUGGESTIONS);
}

/**
 * @param {HTMLTextAreaElement} area
 * @param {import("./text.js").Keywords} keywords
 * @param {() => Completion[]} completions
 * @param {(text: string, start: number, end: number) => void} replace
 * @returns {HTMLElement} the list of suggestions
 */
export function addCompletion(area, keywords, completions, replace) {
  const list = make("ul", { id: "editor-suggestions", className: "suggestions", role: "listbox", ariaLabel: "Sentences", hidden: true });
  let chosen = -1;
  area.ariaAutoComplete = "list";
  area.setAttribute("aria-controls", list.id);

  /** @param {number} at */
  function choose(at) {
    chosen = at;
    [...list.children].forEach((option, nth) => (option.ariaSelected = String(nth === at)));
    if (at < 0) area.removeAttribute("aria-activedescendant");
    else area.setAttribute("aria-activedescendant", list.children[at].id);
  }

  function close() {
    list.hidden = true;
    choose(-1);
  }

  function suggest() {
    const before = area.value.slice(0, area.selectionStart).split("\n");
    const line = before.pop() ?? "";
    const step = stepOf(line, keywords);
    const end = area.selectionStart;
    const isAtEnd = !area.value.slice(end).split("\n")[0].trim();
    const isBareWords = /^\s+[^\s|@#"`][^:]+$/.test(line);
    const role = step?.role === "And" ? lastRun(before, keywords).role : (step?.role ?? "");
    const found = isAtEnd && (step || isBareWords) ? suggestions(completions(), role, step?.sentence ?? line.trimStart()) : [];
    const hasArgument = /^\n\s*(\||"""|```)/.test(area.value.slice(end));
    const options = found.map(({ kind, text, argument }, at) => {
      const written = (step?.keyword ?? keywordFor(kind, before, keywords)) + text;
      const option = make("li", { id: `${list.id}-${at}`, role: "option" }, written);
      // The text keeps the focus.
      option.onmousedown = (event) => event.preventDefault();
      option.onclick = () => {
        replace(written + (hasArgument ? "" : argument), end - line.trimStart().length, end);
        close();
      };
      return option;
    });
    list.replaceChildren(...options);
    list.hidden = !options.length;
    list.style.setProperty("--line-number", String(before.length + 1));
    choose(-1);
  }

  area.addEventListener("input", suggest);
  area.addEventListener("blur", close);
  area.addEventListener("click", close);
  area.addEventListener("keydown", (event) => {
    const count = list.hidden ? 0 : list.children.length;
    if (!count || event.isComposing) return;
    if (event.key === "ArrowDown") choose((chosen + 1) % count);
    else if (event.key === "ArrowUp" && chosen >= 0) choose(chosen - 1);
    else if (event.key === "Escape") close();
    else if ((event.key === "Enter" && chosen >= 0) || (event.key === "Tab" && !event.shiftKey)) /** @type {HTMLElement} */ (list.children[Math.max(chosen, 0)]).click();
    else return void (/^(Arrow|Home|End|Page)/.test(event.key) && close());
    event.preventDefault();
  });
  return list;
}

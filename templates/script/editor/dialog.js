// The editor: a scenario's text beside its pictures.
import { all, make } from "../dom.js";
import { addCompletion } from "./completion.js";
import { showOffers } from "./offers.js";
import { ask, stored } from "./server.js";
import { closingThens, withoutThen, withStep, withStory } from "./text.js";

/** In milliseconds: how long typing must pause, and how long a save waits for the new books. */
const PAUSE = 40;
const WAIT_FOR_BOOKS = 5000;
const VERDICTS = { passed: "It passes.", failed: "It fails. To ask for this behaviour, save it as pending.", unsound: "It is not a whole scenario yet." };
/** @type {import("./server.js").Tried} */
const NOT_PLAYED = { verdict: "unsound", remarks: [], html: "", moves: [], facts: [] };

/**
 * @param {HTMLSelectElement} select
 * @param {string[][]} choices each with its value and its words
 * @param {string[]} wanted the first of these values that is there is chosen
 */
function offerChoices(select, choices, wanted) {
  select.replaceChildren(new Option("None", ""), ...choices.map(([value, words]) => new Option(words, value)));
  select.value = wanted.find((value) => [...select.options].some((option) => option.value === value)) ?? "";
  select.parentElement?.toggleAttribute("hidden", !choices.length);
}

/** @param {import("./server.js").Subject} subject */
export async function openEditor(subject) {
  /** @type {import("./server.js").Opened} */
  let opened = await ask("open", subject);
  const { keywords } = opened;
  const draftName = `${subject.file}#${subject.scenario}`;
  /** @type {import("./server.js").Tried | undefined} */
  let tried;
  let [isTrying, isOutdated, timer] = [false, false, 0];

  const area = make("textarea", { ariaLabel: "Scenario", wrap: "off", spellcheck: false, autocapitalize: "off" });
  const numbers = make("div", { className: "numbers", ariaHidden: "true" });
  const [rule, story] = [make("select"), make("select")];
  const remarks = make("ul", { className: "remarks", ariaLive: "polite" });
  const offers = make("div", { className: "offers" });
  const pictures = make("div", { className: "pictures", tabIndex: 0, role: "region", ariaLabel: "What happens" });
  const verdict = make("p", { role: "status" });
  const alert = make("p", { className: "alert", role: "alert" });
  const save = make("button", { type: "button", className: "save", onclick: saveIt }, "Save");
  const restart = make("button", { type: "button", onclick: () => setText(opened.text) }, "Start again");
  const close = make("button", { type: "button", onclick: () => dialog.close() }, "Close");
  const suggestions = addCompletion(area, keywords, () => [...offered(), ...opened.completions], replace);
  const title = make("h2", { id: "editor-title" }, subject.scenario ? "Try a variation" : "Add a scenario", make("small", {}, subject.file));
  const typing = make("div", { className: "typing" }, numbers, area, suggestions);
  const writing = make("div", { className: "writing" }, make("div", { className: "choices" }, make("label", {}, "Rule", rule), make("label", {}, "Story", story)), typing, remarks, offers);
  const dialog = make("dialog", { className: "editor" }, title, writing, pictures, make("div", { className: "actions" }, alert, verdict, restart, close, save));
  dialog.setAttribute("aria-labelledby", title.id);

  /** @returns {import("./completion.js").Completion[]} */
  function offered() {
    const moves = (tried?.moves ?? []).map(([, kind, text]) => ({ kind, text, argument: "" }));
    return [...moves, ...(tried?.facts ?? []).map(([text]) => ({ kind: "Then", text, argument: "" }))];
  }

  /** @type {(text: string, start: number, end: number) => void} */
  function replace(text, start, end) {
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    area.focus({ preventScroll: true });
    area.setSelectionRange(start, end);
    // This is the only way to make an edit that Undo takes back.
    if (!document.execCommand("insertText", false, text)) area.setRangeText(text, start, end, "end");
    focused.focus({ preventScroll: true });
    changed();
  }

  /** @param {string} text */
  function setText(text) {
    replace(text, 0, area.value.length);
  }

  /** @param {string | undefined} chosenRule */
  function showChoices(chosenRule) {
    offerChoices(rule, opened.rules, [chosenRule ?? opened.rule, opened.rule]);
    offerChoices(story, opened.stories.map(([id, words]) => [id, `${id}: ${words}`]), []);
  }

  /**
   * Each tab keeps its own draft. The last one is also kept for when the tab is gone.
   * @param {{text: string, rule: string} | null} draft
   */
  function keepDraft(draft) {
    const isOurs = stored("localStorage", draftName)?.text === stored("sessionStorage", draftName)?.text;
    if (draft || isOurs) stored("localStorage", draftName, draft);
    stored("sessionStorage", draftName, draft);
  }

  function request() {
    return { ...subject, rule: rule.value, text: area.value, version: opened.version };
  }

  function changed() {
    const lines = area.value.split("\n");
    area.rows = Math.max(lines.length + 1, 5);
    numbers.replaceChildren(...lines.map((_, at) => make("div", {}, String(at + 1))));
    story.value = area.value.match(/@story-(\S+)/)?.[1] ?? "";
    story.options[0].text = opened.inherited[rule.value] ? `${opened.inherited[rule.value]}, from its Rule or feature` : "None";
    keepDraft(area.value === opened.text ? null : { text: area.value, rule: rule.value });
    clearTimeout(timer);
    timer = self.setTimeout(tryIt, PAUSE);
  }

  /** One at a time, and only the last text counts. */
  async function tryIt() {
    if (isTrying) return;
    isTrying = true;
    const sent = request();
    const slow = setTimeout(() => (verdict.textContent = "Playing…"), 500);
    const answer = await ask("try", sent).catch((error) => void (alert.textContent = error.message));
    clearTimeout(slow);
    isTrying = false;
    if (sent.text !== area.value || sent.rule !== rule.value) tryIt();
    else show(answer ?? NOT_PLAYED);
  }

  /** @param {import("./server.js").Tried} answer */
  function show(answer) {
    tried = answer;
    Object.assign(verdict, { textContent: answer === NOT_PLAYED ? "It was not played." : VERDICTS[answer.verdict], className: answer.verdict });
    save.textContent = answer.verdict === "failed" ? "Save as pending" : "Save";
    remarks.replaceChildren(...answer.remarks.map(({ line, text, fails }) => make("li", { className: fails ? "failed" : "" }, make("b", {}, line ? `Line ${line}: ` : ""), text)));
    all(numbers, "div").forEach((number, at) => number.classList.toggle("failed", answer.remarks.some(({ line, fails }) => fails && line === at + 1)));
    // The last pictures stay, marked as old, while a line is half typed.
    pictures.classList.toggle("old", !answer.html);
    if (answer.html) {
      // The server has escaped every text in it.
      pictures.innerHTML = answer.html;
      pictures.scrollTop = (all(pictures, ".failed[id]")[0]?.offsetTop ?? pictures.scrollHeight) - pictures.clientHeight * 0.7;
    }
    showOffers(offers, answer, closingThens(area.value, keywords), {
      move: (role, sentence) => setText(withStep(area.value, role, sentence, keywords)),
      tick: (sentence, isTicked) => setText(isTicked ? withStep(area.value, "Then", sentence, keywords) : withoutThen(area.value, sentence, keywords)),
    });
  }

  async function saveIt() {
    if (save.ariaDisabled) return;
    [save.ariaDisabled, alert.textContent] = ["true", ""];
    try {
      const built = new Promise((done) => addEventListener("rulebook-built", done));
      const { at } = await ask("save", { ...request(), pending: tried?.verdict === "failed" });
      if (!at) {
        opened = await ask("open", subject);
        showChoices(rule.value);
        changed();
        throw new Error("Nothing was saved: the file has changed since you began. Your text is kept. Check that it still fits, and save again.");
      }
      keepDraft(null);
      stored("sessionStorage", "open", null);
      [area.readOnly, verdict.textContent] = [true, "Saved."];
      await Promise.race([built, new Promise((done) => setTimeout(done, WAIT_FOR_BOOKS))]);
      // A new query makes the browser load the page, where a new anchor alone would not.
      location.assign("/" + at.replace("#", `?saved=${Date.now()}#`));
    } catch (error) {
      [save.ariaDisabled, alert.textContent] = [null, /** @type {Error} */ (error).message];
    }
  }

  /** @param {Event} event */
  function putOffReload(event) {
    event.preventDefault();
    isOutdated = true;
  }

  area.oninput = rule.onchange = () => {
    alert.textContent = "";
    changed();
  };
  story.onchange = () => setText(withStory(area.value, story.value));
  area.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.defaultPrevented || event.isComposing || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const line = area.value.slice(0, area.selectionStart).split("\n").pop() ?? "";
    replace("\n" + (line.match(/^\s+/)?.[0] ?? (line.includes(":") ? "  " : "")), area.selectionStart, area.selectionEnd);
  });
  dialog.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) saveIt();
  };
  dialog.onclose = () => {
    removeEventListener("rulebook-built", putOffReload);
    stored("sessionStorage", "open", null);
    dialog.remove();
    if (isOutdated) location.reload();
  };
  addEventListener("rulebook-built", putOffReload);

  const draft = stored("sessionStorage", draftName) ?? stored("localStorage", draftName);
  area.value = draft?.text ?? opened.text;
  showChoices(draft?.rule);
  stored("sessionStorage", "open", subject);
  document.body.append(dialog);
  dialog.showModal();
  area.focus();
  // A new scenario is begun at its title.
  if (!draft && !subject.scenario) area.setSelectionRange(opened.text.length - 1, opened.text.length - 1);
  changed();
}

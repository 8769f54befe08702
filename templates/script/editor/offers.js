// Shows the moves that can be made next as buttons, and the facts that hold now as Thens to tick.
import { all, make, makeButton } from "../dom.js";

/** A longer list is folded after this many, unless that would hide only one or two. */
const MOST_UNFOLDED = 12;
const FACTS_KEPT_IN_VIEW = 4;

/**
 * @typedef {import("./server.js").Trial} Trial
 * @typedef {object} Actions
 * @property {(role: string, sentence: string) => void} addStep
 * @property {(sentence: string) => void} removeThen
 */

/**
 * @param {HTMLElement} panel
 * @param {Trial} trial
 * @param {string[]} ticked
 * @param {Actions} actions
 */
export function showOffers(panel, { moves, facts }, ticked, actions) {
  const hadFocus = panel.contains(document.activeElement);
  const focusedValue = document.activeElement?.getAttribute("value");
  const unfolded = all(panel, "details[open]").map((details) => details.dataset.name);
  const scrolled = panel.querySelector(".moves > div")?.scrollTop ?? 0;

  panel.replaceChildren();
  if (moves.length > 0) {
    panel.append(fieldset("moves", "What happens next?", moveGroups(moves, actions)));
  }
  if (facts.length > 0) {
    panel.append(fieldset("ticks", "What should hold now?", factBoxes(facts, ticked, actions)));
  }

  // The panel is made anew after each step, which must not cost the reader their place in it.
  for (const details of all(panel, "details")) {
    details.toggleAttribute("open", unfolded.includes(details.dataset.name));
  }
  panel.querySelector(".moves > div")?.scrollTo(0, scrolled);
  if (hadFocus) focusAgain(panel, focusedValue);
}

/**
 * After a move, the first of the facts come into view with its button.
 * @param {HTMLElement} panel
 * @param {string | null | undefined} value that of the control that had the focus
 */
function focusAgain(panel, value) {
  const controls = all(panel, "button, input").filter((control) => control.checkVisibility());
  const control = controls.find((other) => other.getAttribute("value") === value) ?? controls[0];
  if (!control) return;

  if (control.matches("button")) {
    all(panel, ".ticks label").slice(0, FACTS_KEPT_IN_VIEW).pop()?.scrollIntoView({ block: "nearest" });
  }
  control.focus({ preventScroll: true });
  control.scrollIntoView({ block: "nearest" });
}

/**
 * @param {string} className
 * @param {string} legend
 * @param {HTMLElement[]} items
 */
function fieldset(className, legend, items) {
  const list = make("div", {}, ...folded(items, "." + className));
  return make("fieldset", { className }, make("legend", {}, legend), list);
}

/**
 * @param {Trial["moves"]} moves
 * @param {Actions} actions
 * @returns {HTMLElement[]} one group for each topic, with the topics of Givens last
 */
function moveGroups(moves, actions) {
  const topicsOfWhens = moves.filter(([, role]) => role !== "Given").map(([topic]) => topic);
  const topics = new Set([...topicsOfWhens, ...moves.map(([topic]) => topic)]);

  const groups = [];
  for (const topic of topics) {
    const buttons = [];
    for (const [ownTopic, role, sentence] of moves) {
      if (ownTopic !== topic) continue;
      buttons.push(makeButton(sentence, () => actions.addStep(role, sentence), { value: sentence }));
    }
    const title = make("small", {}, topic);
    groups.push(make("div", { role: "group", ariaLabel: topic }, title, ...folded(buttons, topic)));
  }
  return groups;
}

/**
 * @param {Trial["facts"]} facts
 * @param {string[]} ticked
 * @param {Actions} actions
 */
function factBoxes(facts, ticked, actions) {
  const labels = [];
  for (const [sentence, isNew] of facts) {
    const box = make("input", { type: "checkbox", value: sentence, checked: ticked.includes(sentence) });
    box.onchange = () => {
      if (box.checked) actions.addStep("Then", sentence);
      else actions.removeThen(sentence);
    };
    labels.push(make("label", {}, box, isNew ? make("b", {}, sentence) : sentence));
  }
  return labels;
}

/**
 * @param {HTMLElement[]} items
 * @param {string} name what the fold is remembered by
 * @returns {HTMLElement[]}
 */
function folded(items, name) {
  if (items.length <= MOST_UNFOLDED + 2) return items;

  const hidden = items.slice(MOST_UNFOLDED);
  const summary = make("summary", {}, `${hidden.length} more`);
  const details = make("details", {}, summary, make("div", {}, ...hidden));
  details.dataset.name = name;
  return [...items.slice(0, MOST_UNFOLDED), details];
}

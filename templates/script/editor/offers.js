// Shows the moves that can be made next as buttons, and the facts that hold now as Thens to tick.
import { all, make, makeButton } from "../dom.js";

/** A longer list is folded after this many, unless that would hide only one or two. */
const MOST_UNFOLDED = 12;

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
  if (hadFocus) {
    const controls = all(panel, "button, input");
    const same = controls.find((control) => control.getAttribute("value") === focusedValue);
    (same ?? controls[0])?.focus();
  }
}

/**
 * @param {string} className
 * @param {string} legend
 * @param {HTMLElement[]} items
 */
function fieldset(className, legend, items) {
  return make("fieldset", { className }, make("legend", {}, legend), ...folded(items, "." + className));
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

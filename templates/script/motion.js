// Animates the step from one picture to the next. It knows dice, marks, tokens and paths, but no game.
import { all } from "./dom.js";

/** The side of a cell, in a board's own units. */
const CELL = 100;
const POP = { transform: ["scale(0)", "scale(1.5)", "none"] };

/**
 * @param {Element} token
 * @returns {number[]} its x and y
 */
function spot(token) {
  return ["x", "y"].map((axis) => Number(token.getAttribute(axis)));
}

/**
 * @param {HTMLElement} figure a picture that is on screen
 * @param {HTMLElement | undefined} previous the board before it
 * @param {number} speed
 * @returns {number} how many milliseconds the motion takes
 */
export function animate(figure, previous, speed) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return 0;
  /** @type {(element: Element, frames: PropertyIndexedKeyframes, start: number, length: number) => number} */
  const play = (element, frames, start, length) => {
    element.animate(frames, { delay: start / speed, duration: length / speed, fill: "backwards" });
    return start + length;
  };
  /** @type {(element: Element, old: Element | null | undefined, until: number) => void} */
  const keepOldLook = (element, old, until) => {
    const [look, oldLook] = [element, old].map((each) => each?.getAttribute("href"));
    if (!look || !oldLook || look === oldLook || !until) return;
    element.setAttribute("href", oldLook);
    element.animate({}, until / speed).onfinish = () => element.setAttribute("href", look);
  };
  /** @type {(parent: HTMLElement | undefined, selector: string, token: HTMLElement) => HTMLElement | undefined} */
  const twin = (parent, selector, token) => parent && all(parent, selector).find((other) => other.dataset.t === token.dataset.t);
  /** @type {(start: number) => number} */
  const showMarks = (start) => all(figure, "figcaption :is(.yes, .no)").reduce((_, mark) => play(mark, POP, start, 450), start);

  // A roll is followed by its move, and then by any verdict. Without a roll, the verdict is what moves the token.
  const dice = all(figure, "figcaption .die");
  let time = dice.length ? 0 : showMarks(0);
  for (const die of dice) {
    time = play(die, { transform: ["rotate(-540deg) scale(1.8)", "none"] }, 0, 600);
    const face = die.className;
    [5, 2, 6, 3, 0].forEach((pips, nth) => setTimeout(() => (die.className = pips ? "die d" + pips : face), (nth * 120) / speed));
  }

  const [start, tokens] = [time, all(figure, "use[data-t]")];
  for (const token of tokens) {
    const [before, trail] = [twin(previous, "use[data-t]", token), twin(figure, "polyline", token)];
    const [x, y] = spot(token);
    const way = trail?.getAttribute("points")?.split(" ").map((point) => point.split(",").map(Number)) ?? [[x, y], [x, y]];
    if (before && (!trail || spot(before).every((length, axis) => Math.abs(length - way[0][axis]) < CELL * 0.6))) way[0] = spot(before);
    const transform = way.map(([wayX, wayY]) => `translate(${wayX - x}px, ${wayY - y}px)`);
    const arrival = play(token, { transform, easing: "ease-in-out" }, start, Math.max(450, 260 * (way.length - 1)));
    if (trail) play(trail, { opacity: [0, 1] }, arrival, 200);
    time = Math.max(time, trail ? arrival : 0);
  }
  if (dice.length) time = showMarks(time);

  // What the move brings about comes last: the labels of the cells, and the sums of the tokens.
  const [cells] = all(figure, "svg > use:not([data-t])");
  if (cells) keepOldLook(cells, previous?.querySelector("svg > use:not([data-t])"), time);
  let end = time;
  for (const token of tokens) {
    const before = twin(previous, "use[data-t]", token);
    const gain = before ? Number(token.dataset.n) - Number(before.dataset.n) : 0;
    if (gain > 0) {
      const [x, y] = spot(token);
      const coin = document.createElementNS("http://www.w3.org/2000/svg", "circle");
      Object.entries({ cx: x + 20, cy: y, r: 9, fill: "#ffd54a", stroke: "#a77d00", opacity: 0 }).forEach(([name, value]) => coin.setAttribute(name, String(value)));
      token.after(coin);
      end = play(coin, { transform: ["translateY(-70px)", "none", "translateY(-8px)", "none"], opacity: [0, 1, 1, 1] }, time, 600);
    }
    if (gain) keepOldLook(token, before, gain > 0 ? end : time);
  }
  return end / speed;
}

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
  let opening = 0;
  for (const die of all(figure, "figcaption .die")) {
    opening = play(die, { transform: ["rotate(-540deg) scale(1.8)", "none"] }, 0, 600);
    const face = die.className;
    [5, 2, 6, 3, 0].forEach((pips, nth) => setTimeout(() => (die.className = pips ? "die d" + pips : face), (nth * 120) / speed));
  }
  for (const mark of all(figure, "figcaption :is(.yes, .no)")) opening = play(mark, POP, 0, 450);

  let end = opening;
  for (const token of all(figure, "use[data-t]")) {
    /** @type {(parent: HTMLElement | undefined, selector: string) => HTMLElement | undefined} */
    const twin = (parent, selector) => parent && all(parent, selector).find((other) => other.dataset.t === token.dataset.t);
    const before = twin(previous, "use[data-t]");
    const trail = twin(figure, "polyline");
    const [x, y] = spot(token);
    const way = trail?.getAttribute("points")?.split(" ").map((point) => point.split(",").map(Number)) ?? [[x, y], [x, y]];
    // Turns may have gone undrawn, so a walk starts from the last picture only if that is where it began.
    if (before && (!trail || spot(before).every((length, axis) => Math.abs(length - way[0][axis]) < CELL * 0.6))) way[0] = spot(before);
    const transform = way.map(([wayX, wayY]) => `translate(${wayX - x}px, ${wayY - y}px)`);
    const arrival = play(token, { transform, easing: "ease-in-out" }, opening, Math.max(450, 260 * (way.length - 1)));
    if (trail) play(trail, { opacity: [0, 1] }, arrival, 200);
    end = Math.max(end, trail ? arrival : 0);
    if (before && Number(token.dataset.n) > Number(before.dataset.n)) {
      const coin = document.createElementNS("http://www.w3.org/2000/svg", "circle");
      Object.entries({ cx: x + 20, cy: y, r: 9, fill: "#ffd54a", stroke: "#a77d00", opacity: 0 }).forEach(([name, value]) => coin.setAttribute(name, String(value)));
      token.after(coin);
      // The purse shows its old sum until the coin lands.
      const [oldLook, look] = [before, token].map((each) => each.getAttribute("href") ?? "");
      token.setAttribute("href", oldLook);
      end = Math.max(end, play(coin, { transform: ["translateY(-70px)", "none", "translateY(-8px)", "none"], opacity: [0, 1, 1, 1] }, trail ? arrival : opening, 600));
      coin.getAnimations()[0].onfinish = () => token.setAttribute("href", look);
    }
  }
  return end / speed;
}

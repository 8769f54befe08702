// Animates the step from one picture to the next. It knows dice, marks, tokens and paths, but no game.
import { all } from "./dom.js";

/** A token that stood within this distance of its trail's start sets out from where it stood. */
const NEAR = 60;
const TUMBLING_FACES = [5, 2, 6, 3];
const TOKEN = "use[data-t]";
const CELLS = "svg > use:not([data-t])";

/** @typedef {{x: number, y: number}} Point a place on a board, in the board's own units */

/**
 * @param {HTMLElement} figure a picture that is on screen
 * @param {HTMLElement | undefined} previous the board before it
 * @param {number} speed
 * @returns {number} how many milliseconds the motion takes
 */
export function animate(figure, previous, speed) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return 0;
  const motion = new Motion(figure, previous, speed);

  // A roll is followed by its move, and then by any verdict. Without a roll, the verdict comes first.
  let time;
  if (figure.querySelector("figcaption .die")) {
    time = motion.showMarks(motion.moveTokens(motion.rollDice()));
  } else {
    time = motion.moveTokens(motion.showMarks(0));
  }

  // What the move brings about comes last: the labels of the cells, and the counts of the tokens.
  motion.keepOldLook(figure.querySelector(CELLS), previous?.querySelector(CELLS), time);
  return motion.changeCounts(time) / speed;
}

/** Times are in milliseconds at normal speed. Each phase takes its start, and returns its end. */
class Motion {
  /**
   * @param {HTMLElement} figure
   * @param {HTMLElement | undefined} previous
   * @param {number} speed
   */
  constructor(figure, previous, speed) {
    this.figure = figure;
    this.previous = previous;
    this.speed = speed;
  }

  /**
   * @param {Element} element
   * @param {PropertyIndexedKeyframes} frames
   * @param {number} start
   * @param {number} length
   */
  play(element, frames, start, length) {
    const timing = { delay: start / this.speed, duration: length / this.speed };
    element.animate(frames, { ...timing, fill: "backwards" });
    return start + length;
  }

  rollDice() {
    let end = 0;
    for (const die of all(this.figure, "figcaption .die")) {
      end = this.play(die, { transform: ["rotate(-540deg) scale(1.8)", "none"] }, 0, 600);
      const faces = [...TUMBLING_FACES.map((pips) => "die d" + pips), die.className];
      for (const [index, face] of faces.entries()) {
        setTimeout(() => (die.className = face), (index * 120) / this.speed);
      }
    }
    return end;
  }

  /** @param {number} start */
  showMarks(start) {
    let end = start;
    for (const mark of all(this.figure, "figcaption :is(.yes, .no)")) {
      end = this.play(mark, { transform: ["scale(0)", "scale(1.5)", "none"] }, start, 450);
    }
    return end;
  }

  /** @param {number} start */
  moveTokens(start) {
    let end = start;
    for (const token of all(this.figure, TOKEN)) {
      const trail = namesake(token, this.figure, "polyline");
      const way = wayOf(token, namesake(token, this.previous, TOKEN), trail);
      const goal = pointOf(token);
      const transform = way.map(({ x, y }) => `translate(${x - goal.x}px, ${y - goal.y}px)`);
      const length = Math.max(450, 260 * (way.length - 1));
      const arrival = this.play(token, { transform, easing: "ease-in-out" }, start, length);

      // Only a token with a trail is waited for. The others merely make room.
      if (trail) {
        this.play(trail, { opacity: [0, 1] }, arrival, 200);
        end = Math.max(end, arrival);
      }
    }
    return end;
  }

  /** @param {number} start */
  changeCounts(start) {
    let end = start;
    for (const token of all(this.figure, TOKEN)) {
      const before = namesake(token, this.previous, TOKEN);
      if (!before) continue;

      const gain = Number(token.dataset.n) - Number(before.dataset.n);
      if (gain > 0) {
        const transform = ["translateY(-70px)", "none", "translateY(-8px)", "none"];
        end = this.play(addCoin(token), { transform, opacity: [0, 1, 1, 1] }, start, 600);
        this.keepOldLook(token, before, end);
      } else if (gain < 0) {
        this.keepOldLook(token, before, start);
      }
    }
    return end;
  }

  /**
   * Has a `<use>` show what it did in the previous picture, until a given time.
   * @param {Element | null} element
   * @param {Element | null | undefined} old
   * @param {number} until
   */
  keepOldLook(element, old, until) {
    const look = element?.getAttribute("href");
    const oldLook = old?.getAttribute("href");
    if (!element || !look || !oldLook || look === oldLook || until === 0) return;

    element.setAttribute("href", oldLook);
    element.animate({}, until / this.speed).onfinish = () => element.setAttribute("href", look);
  }
}

/**
 * @param {HTMLElement} token
 * @param {HTMLElement | undefined} figure
 * @param {string} selector
 * @returns {HTMLElement | undefined} the element of that figure that belongs to the same token
 */
function namesake(token, figure, selector) {
  if (!figure) return undefined;
  return all(figure, selector).find((other) => other.dataset.t === token.dataset.t);
}

/**
 * @param {Element} token
 * @returns {Point}
 */
function pointOf(token) {
  return { x: Number(token.getAttribute("x")), y: Number(token.getAttribute("y")) };
}

/**
 * @param {Element} token
 * @param {Element | undefined} before the same token in the previous picture
 * @param {Element | undefined} trail
 * @returns {Point[]} the points that it passes
 */
function wayOf(token, before, trail) {
  const from = pointOf(before ?? token);
  if (!(trail instanceof SVGPolylineElement)) return [from, pointOf(token)];

  const way = Array.from(trail.points, ({ x, y }) => ({ x, y }));
  const isNear = Math.abs(from.x - way[0].x) < NEAR && Math.abs(from.y - way[0].y) < NEAR;
  if (before && isNear) way[0] = from;
  return way;
}

/** @param {Element} token */
function addCoin(token) {
  const { x, y } = pointOf(token);
  const coin = document.createElementNS("http://www.w3.org/2000/svg", "circle");
  const attributes = { cx: x + 20, cy: y, r: 9, fill: "#ffd54a", stroke: "#a77d00", opacity: 0 };
  for (const [name, value] of Object.entries(attributes)) coin.setAttribute(name, String(value));
  token.after(coin);
  return coin;
}

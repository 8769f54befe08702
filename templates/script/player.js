// Replays a scenario's pictures on one board.
import { all, make } from "./dom.js";
import { animate } from "./motion.js";

const READING_TIME = 1300;

/**
 * @param {HTMLElement} scenario
 * @returns {((place: Element) => HTMLElement) | undefined} opens the player at a turn or a step, and returns it
 */
export function addPlayer(scenario) {
  const figures = all(scenario, ":scope > .turn figure");
  const boards = figures.filter((figure) => figure.matches(".board"));
  if (boards.length < 2) return undefined;
  let at = 0;
  /** @type {number | undefined} */
  let timer;

  /** @type {(label: string, keys: string, onclick: () => void) => HTMLButtonElement} */
  const button = (label, keys, onclick) => make("button", { type: "button", title: keys, onclick }, label);
  const toggle = button("Play", "Space", () => (timer ? pause() : play()));
  const link = make("a", { title: "Link to this turn" });
  const scrubber = make("input", { type: "range", max: String(figures.length - 1), ariaLabel: "Position", oninput: () => go(Number(scrubber.value)) });
  const speeds = [0.5, 1, 2, 4].map((value) => make("option", { value: String(value), selected: value === 1 }, value + "×"));
  const speed = make("select", { ariaLabel: "Speed" }, ...speeds);
  const screen = make("div", { className: "screen", ariaLive: "polite" });
  const steps = [button("Back", "Left arrow", () => go(at - 1)), button("Step", "Right arrow", () => go(at + 1))];
  const controls = make("div", { className: "controls" }, toggle, ...steps, scrubber, speed, link);
  const player = make("div", { className: "player", tabIndex: 0, role: "group", ariaLabel: "Replay. Space plays, and the arrow keys step." }, controls, screen);

  /**
   * @param {number} wanted
   * @returns {number} how many milliseconds its motion takes
   */
  function show(wanted) {
    const isNext = wanted === at + 1 && wanted < figures.length;
    at = Math.max(0, Math.min(wanted, figures.length - 1));
    const picture = /** @type {HTMLElement} */ (figures[at].cloneNode(true));
    const lastBoard = figures.findLast((figure, index) => index < at && figure.matches(".board"));
    screen.replaceChildren(picture);
    // The board stays in view while a remark or a table is shown.
    if (lastBoard && !picture.matches(".board")) {
      const board = /** @type {HTMLElement} */ (lastBoard.cloneNode(true));
      board.querySelector("figcaption")?.remove();
      screen.prepend(board);
    }
    const turn = figures[at].closest(".turn");
    link.textContent = turn?.id ? (turn.firstElementChild?.textContent ?? "") : `${at + 1} of ${figures.length}`;
    link.href = `?view=animated#${encodeURIComponent(turn?.id || scenario.id)}`;
    scrubber.value = String(at);
    scrubber.ariaValueText = `${link.textContent}: ${picture.firstElementChild?.textContent}`;
    return isNext ? animate(picture, lastBoard, Number(speed.value)) : 0;
  }

  function pause() {
    clearTimeout(timer);
    timer = undefined;
    toggle.textContent = "Play";
  }

  function play() {
    const motion = show(at === figures.length - 1 ? 0 : at + 1);
    toggle.textContent = "Pause";
    timer = self.setTimeout(play, motion + READING_TIME / Number(speed.value));
    if (at === figures.length - 1 || !player.offsetParent) pause();
  }

  /** @param {number} wanted */
  function go(wanted) {
    pause();
    show(wanted);
  }

  player.onkeydown = (event) => {
    const wanted = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: figures.length - 1 }[event.key];
    if (event.target === speed || event.altKey || event.ctrlKey || event.metaKey) return;
    if (wanted !== undefined) go(wanted);
    else if (event.key === " " && !(event.target instanceof HTMLButtonElement)) toggle.click();
    else return;
    event.preventDefault();
  };

  /** @param {Element | null} place */
  function open(place) {
    // A failure holds no picture, and opens at the end of the last turn that was played.
    const first = figures.find((figure) => place?.contains(figure));
    at = figures.indexOf(first ?? figures.findLast((figure) => figure.closest(".turn[id]")) ?? figures[figures.length - 1]);
    go(at);
    return player;
  }

  scenario.querySelector(":scope > .step")?.before(player);
  if (scenario.matches(".failed")) open(null);
  else show(0);
  return open;
}

// Asks a site questions, and tells which of them had no right answer among the first three hits.
import { readFileSync } from "node:fs";
import { search } from "./browser.js";

export function readQuestions(path) {
  return JSON.parse(readFileSync(path, "utf8")).questions;
}

/** A page as "trivia/14-turn-order", and a story as "trivia#14". */
function answerAt(href) {
  const [path, anchor = ""] = decodeURIComponent(href).split("#");
  return anchor.startsWith("story-") ? `${path.split("/")[0]}#${anchor.slice(6).toUpperCase()}` : path.replace(/(\/index)?\.html$/, "");
}

/** `page` shows the site's home page, so that the links start at its root. */
export async function misses(page, questions) {
  const missed = [];
  for (const { question, answers } of questions) {
    const links = await search(page, question);
    const top = (await links.evaluateAll((all) => all.slice(0, 3).map((link) => link.getAttribute("href")))).map(answerAt);
    if (!top.some((found) => answers.includes(found))) missed.push(`${question}: ${top.join(", ")}`);
  }
  return missed;
}

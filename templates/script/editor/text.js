// Reads and changes the text of a scenario, in the language of its file.

/**
 * @typedef {[keyword: string, role: string][]} Keywords a role is Given, When, Then or And
 * @typedef {{keyword: string, role: string, sentence: string}} Step
 */

const HEADING = /^\s*[\p{L}\p{M}'’ -]+:/u;
const FENCE = /^\s*("""|```)/;
const COMMENT_OR_BLANK = /^\s*(#|$)/;
const STORY_TAG = /@story-\S+/;
const PENDING_TAG = /(?<=^|\s)@pending(?:\s+|$)/g;

/**
 * In some languages one keyword starts another, so the longest that fits is taken.
 * @param {string} line
 * @param {Keywords} keywords
 * @returns {Step | undefined}
 */
export function stepOf(line, keywords) {
  const text = line.trimStart();
  let step;
  for (const [keyword, role] of keywords) {
    const isLonger = !step || keyword.length > step.keyword.length;
    if (isLonger && text.startsWith(keyword)) {
      step = { keyword, role, sentence: text.slice(keyword.length) };
    }
  }
  return step;
}

/**
 * @param {string[]} lines
 * @param {Keywords} keywords
 * @returns {{start: number, role: string, indent: string}} the last run of steps that have one role, under the last heading
 */
export function lastRun(lines, keywords) {
  let run = { start: lines.length, role: "", indent: "  " };
  let isInDocString = false;
  for (const [index, line] of lines.entries()) {
    if (FENCE.test(line)) isInDocString = !isInDocString;
    if (isInDocString) continue;

    const role = stepOf(line, keywords)?.role;
    if (role && role !== "And" && role !== run.role) run = { start: index, role, indent: indentOf(line) };
    if (!role && HEADING.test(line)) run = { start: lines.length, role: "", indent: indentOf(line) + "  " };
  }
  return run;
}

/** @param {string} line */
function indentOf(line) {
  return line.slice(0, line.length - line.trimStart().length);
}

/**
 * @param {string} role
 * @param {string[]} linesAbove
 * @param {Keywords} keywords
 */
export function keywordFor(role, linesAbove, keywords) {
  const wanted = lastRun(linesAbove, keywords).role === role ? "And" : role;
  for (const [keyword, ownRole] of keywords) {
    if (ownRole === wanted) return keyword;
  }
  return "* ";
}

/**
 * @param {string} text
 * @returns {string[]} its lines, without the blank ones at its end
 */
function linesOf(text) {
  return text.replace(/\s*\n\s*$/, "").split("\n");
}

/**
 * @param {string} text
 * @param {string} role
 * @param {string} sentence
 * @param {Keywords} keywords
 */
export function withStep(text, role, sentence, keywords) {
  const lines = linesOf(text);
  lines.push(lastRun(lines, keywords).indent + keywordFor(role, lines, keywords) + sentence);
  return lines.join("\n") + "\n";
}

/**
 * @param {string} text
 * @param {Keywords} keywords
 * @returns {string[]} the sentences of the Thens that end it
 */
export function closingThens(text, keywords) {
  const lines = linesOf(text);
  const run = lastRun(lines, keywords);
  if (run.role !== "Then") return [];

  const sentences = [];
  for (const line of lines.slice(run.start)) {
    const step = stepOf(line, keywords);
    if (step) sentences.push(step.sentence.trim());
  }
  return sentences;
}

/**
 * @param {string} text
 * @param {string} sentence that of one of its closing Thens
 * @param {Keywords} keywords
 */
export function withoutThen(text, sentence, keywords) {
  const lines = linesOf(text);
  const index = lines.findLastIndex((line) => stepOf(line, keywords)?.sentence.trim() === sentence);
  if (index < 0) return text;
  lines.splice(index, 1);

  // The step that moves up may now be the first Then, and so no longer an And.
  const below = lines.findIndex((line, position) => position >= index && !COMMENT_OR_BLANK.test(line));
  const next = stepOf(lines[below] ?? "", keywords);
  if (next) lines[below] = indentOf(lines[below]) + keywordFor("Then", lines.slice(0, below), keywords) + next.sentence;
  return lines.join("\n") + "\n";
}

/**
 * @param {string[]} lines
 * @returns {number} the position of the first that is no tag, comment or blank
 */
function firstHeading(lines) {
  const position = lines.findIndex((line) => /^\s*[^\s@#]/.test(line));
  return position < 0 ? lines.length : position;
}

/**
 * @param {string[]} lines
 * @returns {number} the position of the first that gives the first heading a story, or -1
 */
function storyLine(lines) {
  return lines.slice(0, firstHeading(lines)).findIndex((line) => isTagLine(line) && STORY_TAG.test(line));
}

/** @param {string} line */
function isTagLine(line) {
  return line.trimStart().startsWith("@");
}

/**
 * @param {string} text
 * @returns {string} the id of its first story, or empty
 */
export function storyOf(text) {
  const lines = text.split("\n");
  const tag = lines[storyLine(lines)]?.match(STORY_TAG)?.[0] ?? "";
  return tag.replace("@story-", "");
}

/**
 * @param {string} text
 * @param {string} id its first story from now on, or empty for none
 */
export function withStory(text, id) {
  const lines = text.split("\n");
  const position = storyLine(lines);
  const tag = id ? "@story-" + id : "";
  if (position >= 0) {
    const tags = lines[position].replace(STORY_TAG, () => tag).replace(/ +/g, " ").trim();
    lines.splice(position, 1, ...(tags ? [tags] : []));
  } else if (tag) {
    lines.splice(firstHeading(lines), 0, tag);
  }
  return lines.join("\n");
}

/** @param {string} text */
export function withoutPendingTags(text) {
  const lines = [];
  let isInDocString = false;
  for (const line of text.split("\n")) {
    if (FENCE.test(line)) isInDocString = !isInDocString;
    const rest = isTagLine(line) && !isInDocString ? line.replace(PENDING_TAG, "") : line;
    if (rest === line) lines.push(line);
    else if (rest.trim()) lines.push(rest.trimEnd());
  }
  return lines.join("\n");
}

/**
 * @param {string} text the heading and prose of a feature or a Rule
 * @param {string} keyword that of a Background
 */
export function withBackground(text, keyword) {
  return `${text.trimEnd()}\n\n  ${keyword}:\n`;
}

/**
 * @param {string} line
 * @param {Keywords} keywords
 * @returns {string} the indentation for a new line after this one
 */
export function indentAfter(line, keywords) {
  const isHeading = HEADING.test(line) && !stepOf(line, keywords);
  return isHeading ? indentOf(line) + "  " : indentOf(line);
}

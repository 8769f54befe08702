// Reads and changes the text of a scenario, in the language of its file.

/**
 * @typedef {[keyword: string, role: string][]} Keywords a role is Given, When, Then or And
 * @typedef {{keyword: string, role: string, sentence: string}} Step
 */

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
 * @returns {{start: number, role: string}} the last run of steps that have one role
 */
export function lastRun(lines, keywords) {
  let run = { start: lines.length, role: "" };
  for (const [index, line] of lines.entries()) {
    const role = stepOf(line, keywords)?.role;
    if (role && role !== "And" && role !== run.role) run = { start: index, role };
  }
  return run;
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
  lines.push(`  ${keywordFor(role, lines, keywords)}${sentence}`);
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
  const next = stepOf(lines[index] ?? "", keywords);
  if (next) lines[index] = `  ${keywordFor("Then", lines.slice(0, index), keywords)}${next.sentence}`;
  return lines.join("\n") + "\n";
}

/**
 * @param {string} text
 * @param {string} id its story from now on, or empty for none
 */
export function withStory(text, id) {
  const lines = text.split("\n");
  const tags = id ? ["@story-" + id] : [];
  while (lines[0]?.trimStart().startsWith("@")) {
    const [line] = lines.splice(0, 1);
    tags.push(...line.trim().split(/\s+/).filter((tag) => !tag.startsWith("@story-")));
  }

  if (tags.length > 0) lines.unshift(tags.join(" "));
  return lines.join("\n");
}

/**
 * @param {string} line
 * @returns {string} the indentation for a new line after this one
 */
export function indentAfter(line) {
  const indent = line.match(/^\s+/);
  if (indent) return indent[0];
  const isHeading = line.includes(":");
  return isHeading ? "  " : "";
}

// Usage: node split.mjs JSON_FILE OUT_FOLDER
// Allure reads only the first feature of a file, so it gets a file for each.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";

const [file, folder] = process.argv.slice(2);
/** @type {object[]} */
const features = JSON.parse(readFileSync(file, "utf8"));
mkdirSync(folder, { recursive: true });
features.forEach((feature, number) => writeFileSync(`${folder}/${number}.json`, JSON.stringify([feature])));

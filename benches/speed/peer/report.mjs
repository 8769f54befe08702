// Usage: node report.mjs JSON_FOLDER OUT_FOLDER
// @ts-expect-error: only the benchmark installs it.
import { generate } from "multiple-cucumber-html-reporter";

const [jsonDir, reportPath] = process.argv.slice(2);
generate({ jsonDir, reportPath, disableLog: true });

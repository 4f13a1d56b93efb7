// Tells a preload which of the program's source files a call has come through. `sources.js` has made the table.
const { readFileSync } = require("node:fs");
const { basename, join } = require("node:path");

const RECORDS = join(process.env.HOME, "..", "records");
let table;

/** Innermost first, with the functions that await the call. */
function callers() {
  table ??= JSON.parse(readFileSync(join(RECORDS, "sources.json"), "utf8"));
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: (_, sites) => sites, stackTraceLimit: 40 });
  const sites = new Error().stack;
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return sites.flatMap((site) => {
    const bundle = basename(site.getFileName() ?? "");
    const [line, column] = [site.getLineNumber() - 1, site.getColumnNumber() - 1];
    const file = table[bundle]?.[line]?.findLast(([from]) => from <= column)?.[1];
    return file ? { file, place: `${bundle}:${line}:${column}` } : [];
  });
}

module.exports = { callers, RECORDS };

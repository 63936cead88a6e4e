/** Bundles main.js of the current folder into dist/main.js, by webpack's defaults. */

require("webpack")({ entry: "./main.js", mode: "production" }, (error, stats) => {
  if (error) throw error;
  const { errors, warnings } = stats.compilation;
  const faults = [...errors, ...warnings.filter(({ name }) => !/SizeLimit|NoAsyncChunks/.test(name))];
  if (faults.length) throw faults[0];
});

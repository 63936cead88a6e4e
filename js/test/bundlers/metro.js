/** Bundles index.js of the current folder for a phone, into bundle.js, with React Native's own settings. */

const { getDefaultConfig, mergeConfig } = require("@react-native/metro-config");
const { runBuild } = require("metro");

// Only what follows from there being no react-native here, and from where the tools lie.
const config = mergeConfig(getDefaultConfig(process.cwd()), {
  serializer: { getModulesRunBeforeMainModule: () => [] },
  resolver: { nodeModulesPaths: [`${__dirname}/node_modules`], useWatchman: false },
  watchFolders: [process.cwd(), `${__dirname}/node_modules`],
  cacheStores: [],
  maxWorkers: 1,
});
runBuild(config, { entry: "index.js", out: "bundle.js", platform: "android", dev: false, minify: false });

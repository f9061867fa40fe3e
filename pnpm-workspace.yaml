packages:
  - packages/*

catalog:
  chokidar: ^6.0.1
  diff: ^10.0.1
  picocolors: ^1.1.1
  zod: ^4.6.7

# Both ship prebuilt binaries, so their install scripts have nothing to do.
ignoredBuiltDependencies:
  - "@photostructure/sqlite"
  - esbuild

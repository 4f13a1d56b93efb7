/** The package's version, filled in by the build. */
declare const VERSION: string;
/** A digest of the bundles, which the build puts in. Only the .cjs files have it. */
declare const BUILD: string;
/** The files of the bundles. Only the .cjs files have it. */
declare const BUNDLES: string[];
/** What `load` takes to give src/main.ts and src/library/index.ts. Only the .cjs files have these. */
declare const MAIN_MODULE: string;
declare const LIBRARY_MODULE: string;

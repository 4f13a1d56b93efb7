/** The package's version, filled in by the build. */
declare const VERSION: string;
/** A digest of the bundles, which the build puts in. Only the .cjs files have it. */
declare const BUILD: string;

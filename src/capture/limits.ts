/** Apart from the reader, so that the help can name them without loading it. Look-backs are in megabytes. */
export const RAW_LOG = { lines: 100, maxLines: 10_000, lookBack: 8, maxLookBack: 10_000, maxPath: 4096 };

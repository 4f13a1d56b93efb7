/** CI leaves out slow tests that mostly repeat another: Kilo's beside OpenCode's, and further builds of the package. */
export const isBrief = Boolean(process.env.SKIP_REPEATS);

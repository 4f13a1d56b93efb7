/** As `engines` in package.json, in words. Node 21 and the first releases of 22 lack `process.getBuiltinModule`. */
export const SUPPORTED_NODES = "Node 20.19 or a later 20, or 22.3 or later";

export function isSupportedNode(version: string): boolean {
  const [major = 0, minor = 0] = version.split(".").map(Number);
  return major > 22 || (major === 22 && minor >= 3) || (major === 20 && minor >= 19);
}

import { spawnSync } from "node:child_process";
import { statfsSync } from "node:fs";
import { SYSTEM } from "./facts.ts";

/** Linux's numbers for file systems. Other systems give no number that stays the same. */
const NETWORK_DISKS = new Map([
  [0x6969, "NFS"],
  [0x517b, "SMB"],
  [0xff534d42, "SMB"],
  [0xfe534d42, "SMB"],
  [0x01021997, "9P, such as a Windows drive under WSL"],
  [0x5346414f, "AFS"],
  [0x6b414653, "AFS"],
  [0x00c36400, "Ceph"],
  [0x786f4256, "a VirtualBox shared folder"],
  [0x65735546, "FUSE, such as sshfs or rclone"],
]);

/** The kind of network file system that an existing, real path lies on, if it does. */
export function networkDiskOf(path: string): string | undefined {
  if (SYSTEM === "darwin") return networkMountOf(path);
  const type = SYSTEM === "linux" ? statfsSync(path).type >>> 0 : 0;
  return /^\\\\(?!\?)/.test(path) ? "a Windows share" : NETWORK_DISKS.get(type);
}

/** A line is like `//me@nas/work on /Volumes/work (smbfs, nodev, mounted by me)`. Others have the option `local`. */
function networkMountOf(path: string): string | undefined {
  const { stdout } = spawnSync("/sbin/mount", { encoding: "utf8", env: {}, timeout: 5000 });
  const [mount] = [...(stdout ?? "").matchAll(/ on (\/.*) \((.*)\)$/gm)]
    .map(([, folder = "", options = ""]) => ({ folder: folder.replace(/\/?$/, "/"), options: options.split(", ") }))
    .filter(({ folder }) => `${path}/`.startsWith(folder))
    .sort((a, b) => b.folder.length - a.folder.length);
  return mount?.options.includes("local") ? undefined : mount?.options[0];
}

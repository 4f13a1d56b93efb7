// conda-forge has git for Windows only as an MSYS2 program, and those hang under Wine when they fork. So this builds it from
// Debian's source, which takes a few minutes, once.
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { FOLDER, GIT } from "./programs.js";

const TARGET = "x86_64-w64-mingw32";
const LEFT_OUT = ["NO_CURL=1", "NO_OPENSSL=1", "NO_EXPAT=1", "NO_GETTEXT=1", "NO_ICONV=1"];
const UNSET = ["NEEDS_LIBICONV=", "HAVE_LIBCHARSET_H=", "USE_LIBPCRE=", "USE_NED_ALLOCATOR="];
/** Git names these headers with capitals, and MinGW's files have none. */
const HEADERS = ["NTSecAPI.h", "Psapi.h", "tlHelp32.h"];

const work = join(FOLDER, "git-source");
const run = (program, args) => execFileSync(program, args, { cwd: work, stdio: "inherit" });

if (!existsSync(GIT)) {
  if (!existsSync(`/usr/${TARGET}/lib/libz.a`) || !existsSync(`/usr/bin/${TARGET}-gcc`))
    throw new Error("Install Debian's gcc-mingw-w64-x86-64-win32 and libz-mingw-w64-dev, then run this again.");
  download();
  build();
  mkdirSync(dirname(GIT), { recursive: true });
  copyFileSync(join(work, "git.exe"), GIT);
  rmSync(work, { recursive: true });
}

/** With lists of its own, so that the machine's stay as they are. */
function download() {
  mkdirSync(join(work, "apt", "partial"), { recursive: true });
  const sources = readFileSync("/etc/apt/sources.list.d/debian.sources", "utf8");
  writeFileSync(join(work, "debian.sources"), sources.replace(/^Types:.*/gm, "Types: deb-src"));
  const places = {
    "Etc::SourceList": "debian.sources",
    "Etc::SourceParts": "apt/partial",
    "State::Lists": "apt",
    Cache: "apt",
  };
  const options = Object.entries(places).flatMap(([name, path]) => ["-o", `Dir::${name}=${join(work, path)}`]);
  run("apt-get", [...options, "-qq", "update"]);
  run("apt-get", [...options, "-qq", "source", "--download-only", "git"]);
  run("tar", ["--strip-components=1", "-xf", readdirSync(work).find((name) => name.endsWith(".orig.tar.xz"))]);
}

function build() {
  for (const name of HEADERS) writeFileSync(join(work, "compat", name), `#include <${name.toLowerCase()}>\n`);
  const system = ["uname_S=MINGW", "uname_R=3", "MSYSTEM=MINGW64"];
  const tools = [
    `CC=${TARGET}-gcc`,
    `AR=${TARGET}-ar`,
    `RC=${TARGET}-windres -O coff`,
    "CFLAGS=-O0 -w",
    "LDFLAGS=-static",
  ];
  run("make", ["-s", `-j${availableParallelism()}`, ...system, ...tools, ...LEFT_OUT, ...UNSET, "git.exe"]);
}

/** A patch's sections, by file. One that has become a link, or the reverse, has two under the same first line. */
export function sectionsByFile(patch: string): string[][] {
  const files: string[][] = [];
  for (const section of patch.split(/(?<=\n)(?=diff --git )/)) {
    const heading = section.slice(0, section.indexOf("\n") + 1);
    const last = files.at(-1);
    if (heading !== "" && last?.[0]?.startsWith(heading)) last.push(section);
    else files.push([section]);
  }
  return files;
}

/** A file at the top of a Python source distribution. Of two, the last is the one unpacked. */
export async function fileInSdist(archive: string, file: string): Promise<Uint8Array | undefined> {
  const filter = ({ name }: { name: string }): boolean => name.replace(/^[^/]+\//, "") === file;
  const bytes = await Deno.readFile(archive);
  if (/\.zip$/i.test(archive)) {
    return Object.values((await import("fflate")).unzipSync(bytes, { filter })).at(-1);
  }
  return (await (await import("nanotar")).parseTarGzip(bytes, { filter })).at(-1)?.data;
}

/** A word as it must be typed in a POSIX shell. It adds no backslash, which launch lines keep. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`;
}

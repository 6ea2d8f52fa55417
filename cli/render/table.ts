import stringWidth from "fast-string-width";
import type { Paint, Style } from "../../core/text/paint.ts";
import { printable } from "../../core/text/printable.ts";
import { fit, hanging, WIDTH } from "./layout.ts";

/** Text that is already printable. */
export type Cell = [text: string, style?: Style];

const GAP = 2;

/**
 * The lines of a terminal table. A table of `words` is aligned left, and its last column wraps. In
 * one of `figures` the first column is a name, which is cut to fit, and the rest are aligned right.
 */
export function tableLines(
  rows: readonly Cell[][],
  paint: Paint,
  kind: "words" | "figures",
): string[] {
  const widths = rows[0]!.map((_, column) =>
    rows.reduce((most, row) => Math.max(most, stringWidth(row[column]?.[0] ?? "")), 0)
  );
  if (kind === "figures") {
    const room = widths.slice(1).reduce((left, width) => left - width - GAP, WIDTH);
    widths[0] = Math.min(widths[0]!, room);
  }
  const painted = ([text, style]: Cell): string => style ? paint(style, text) : text;
  const padded = ([text, style]: Cell, column: number): string => {
    const shown = fit(text, widths[column]!);
    const space = " ".repeat(widths[column]! - stringWidth(shown));
    const cell = painted([shown, style]);
    return kind === "figures" && column > 0 ? space + cell : cell + space;
  };
  const joined = (cells: Cell[]): string => cells.map(padded).join(" ".repeat(GAP));
  return rows.map((row) =>
    kind === "figures"
      ? joined(row).trimEnd()
      : hanging(joined(row.slice(0, -1)) + " ".repeat(GAP), painted(row.at(-1)!)).trimEnd()
  );
}

/** A heading row, then rows of a name and its figures. */
export function figureTable(rows: readonly string[][], paint: Paint): string {
  const cells = rows.map((row, index) =>
    row.map((text): Cell => [printable(text), index === 0 ? "bold" : undefined])
  );
  return tableLines(cells, paint, "figures").join("\n");
}

import Prism from "prismjs/components/prism-core.js";
import "prismjs/components/prism-python.js";

export interface Piece {
  text: string;
  type?: string;
}

/** Longer lines are data, not code, and could make the grammar's patterns slow. */
const LONGEST_LINE = 1000;

function flatten(stream: Prism.TokenStream, type?: string): Piece[] {
  if (typeof stream === "string") return [{ text: stream, type }];
  return Array.isArray(stream) ? stream.flatMap((token) => flatten(token, type)) : flatten(stream.content, stream.type);
}

/** Python source as lines of typed pieces. No HTML is made, so the text cannot become markup. */
export function highlight(source: string): Piece[][] {
  const plain = source.split("\n");
  const grammar = Prism.languages.python;
  if (!grammar || plain.some((line) => line.length > LONGEST_LINE)) return plain.map((text) => [{ text }]);
  const lines: Piece[][] = [[]];
  for (const { text, type } of flatten(Prism.tokenize(source, grammar))) {
    for (const [index, part] of text.split("\n").entries()) {
      if (index > 0) lines.push([]);
      if (part) lines.at(-1)?.push({ text: part, type });
    }
  }
  return lines;
}

/** The pieces of a line between two of its character positions. */
export function slice(pieces: Piece[], from: number, to: number): Piece[] {
  let start = 0;
  return pieces.flatMap((piece) => {
    const text = piece.text.slice(Math.max(0, from - start), Math.max(0, to - start));
    start += piece.text.length;
    return text ? { ...piece, text } : [];
  });
}

/** Something that can use the project's code, and that the analysis does not follow. */
export interface OutOfSight {
  /** Where the evidence is. */
  file: string;
  line: number;
  /** What is there, such as `this starts trellis, which no rule knows, and which may load code by its place`. */
  reason: string;
  /** How to bring it into sight, where there is a way. */
  fix?: string;
}

export function placedReason({ file, line, reason }: OutOfSight): string {
  return `${file}:${line}: ${reason}`;
}

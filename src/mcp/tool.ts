import { z } from 'zod';
import type { ChainMap, RunOptions } from '../index.ts';

export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  name: string;
  description: string;
  input: Shape;
  /** It changes the user's files, so a read-only server does not offer it. */
  writes?: boolean;
  /** It keeps its own answer to a size that the caller chose. Any other tool's answer comes in pages. */
  unpaged?: boolean;
  run(map: ChainMap, input: z.infer<z.ZodObject<Shape>>, options: RunOptions): Promise<string>;
}

/** Lets each tool's `run` see the types of its own input. */
export function defineTool<Shape extends z.ZodRawShape>(tool: Tool<Shape>): Tool {
  return tool;
}

/** It needs no description, since an answer that was shortened names it. */
export const verbose = z.boolean().optional();

/** The text names the CLI's flag for whole lists, which a tool takes as an argument, or not at all. */
export function forTool(text: string, takesVerbose = true): string {
  const hint = /(;|(?<=\d more) with) --verbose( lists all|\.)$/gm;
  return text.replace(hint, takesVerbose ? '$1 verbose=true$2' : '');
}

/** Columns are lined up for people. A model pays for the padding and gains nothing. */
export function compact(lines: string[]): string {
  return forTool(lines.map((line) => line.replace(/(?<=\S) {3,}/g, '  ')).join('\n'));
}

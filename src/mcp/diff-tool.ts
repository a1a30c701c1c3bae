import { z } from 'zod';
import { renderDiff } from '../text/diff.ts';
import { plainText } from '../text/terminal.ts';
import { compact, defineTool, verbose } from './tool.ts';

export const diffTool = defineTool({
  name: 'diff',
  description: 'Routes, outcomes, auth and contracts changed since a git ref (default: merge base), and tests to run.',
  input: { ref: z.string().optional(), verbose },
  async run(map, { ref, verbose: isFull = false }, run) {
    return plainText(compact(renderDiff(await map.outcomes.diff({ ...run, ref }), isFull)));
  },
});

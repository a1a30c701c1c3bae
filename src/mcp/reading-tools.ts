// The tools that answer questions about the code.
import { z } from 'zod';
import { renderImpact, renderUnused } from '../text/analysis.ts';
import { headline, renderCallees, renderCallers, renderReferences } from '../text/calls.ts';
import { HOW_TO_SEE_ALL, limitOf } from '../text/limits.ts';
import { renderOutcomes } from '../text/outcomes.ts';
import { renderDetails, renderFound, renderHits } from '../text/symbols.ts';
import { ChainMapError, formatCandidates, formatContextAsMarkdown } from '../index.ts';
import { AUTHENTICATIONS } from '../model/behaviour.ts';
import { compact, defineTool, forTool, type Tool, verbose } from './tool.ts';

const MAX_BUDGET = 20_000;
const SEARCH_LIMIT = 20;
const PATTERN_LIMIT = 200;

export const symbol = z.string().describe('name, Class.method, file:line or id');

const buildContext = defineTool({
  name: 'build_context',
  description:
    'Use first for any task or bug, in place of grep and reading files. ' +
    'Step 1: give task, candidates: true and terms. You get ranked functions by file, each hit with its line, and which terms occur nowhere. ' +
    'Step 2: give task and pick. You get those functions whole, and what must change with them: call sites, other implementations, types, tests. Then edit. ' +
    'If you know the names, go to step 2. With task alone it chooses for you, at more length.',
  input: {
    task: z.string().optional().describe('a sentence, bug report, stack trace, symbol, path, table or route'),
    terms: z
      .array(z.string())
      .optional()
      .describe('your guesses, several at once: identifiers, literal text, /regex/. Searches templates and config too'),
    candidates: z.boolean().optional().describe('list short rows, no source'),
    pick: z.array(z.string()).optional().describe('names as listed, or any symbols; all in one call'),
    budget: z.number().max(MAX_BUDGET).optional().describe('most tokens; default 8000, for candidates 1500'),
  },
  unpaged: true,
  async run(map, { task = '', candidates, pick, ...settings }, run) {
    const options = { ...run, ...settings };
    if (!candidates) return formatContextAsMarkdown(await map.context.build(task, { ...options, pick }));
    if (pick?.length) throw new ChainMapError('invalid_argument', 'Give candidates or pick, not both.');
    return formatCandidates(await map.context.candidates(task, options));
  },
});

const findCode = defineTool({
  name: 'find_code',
  description:
    'Finds symbols. Give one of: words (ranked search), name (exact), file (its symbols), pattern (regex over source). For a task, use build_context.',
  input: {
    words: z.string().optional(),
    name: z.string().optional(),
    file: z.string().optional(),
    pattern: z.string().optional(),
    verbose,
  },
  async run(map, { words, name, file, pattern, verbose: isFull }, run) {
    const query = pattern ?? words;
    if (query === undefined && name === undefined && file === undefined) {
      throw new ChainMapError('invalid_argument', 'Give words, a name, a file or a pattern.');
    }
    if (query !== undefined && [words, name, file, pattern].filter((it) => it !== undefined).length > 1) {
      throw new ChainMapError('invalid_argument', 'Give words or a pattern alone. Only name and file go together.');
    }
    if (query === undefined) return compact(renderFound(await map.graph.find({ name, file }, run), isFull));
    const limit = limitOf(isFull, pattern === undefined ? SEARCH_LIMIT : PATTERN_LIMIT);
    const results = await map.search.symbols(query, { ...run, pattern: pattern !== undefined, limit });
    const cut = results.hasMore ? [`Only the first ${limit} matches are listed${HOW_TO_SEE_ALL}`] : [];
    return compact([...renderHits(results), ...cut]);
  },
});

const showSymbol = defineTool({
  name: 'show_symbol',
  description: "One symbol's source, contract (IN, DO, OUT), callers and callees.",
  input: { symbol, verbose },
  run: async (map, input, run) =>
    forTool(renderDetails(await map.graph.show(input.symbol, run), input.verbose).join('\n')),
});

const listCalls = defineTool({
  name: 'list_calls',
  description:
    'Callers, callees or references of a symbol, through interfaces, callbacks, injection and events. Says what it could not resolve.',
  input: {
    symbol,
    direction: z.enum(['callers', 'callees', 'references']),
    depth: z.number().optional().describe('default 1'),
    wide: z.boolean().optional().describe('follow calls with many possible targets; default: for callers'),
    verbose,
  },
  async run(map, input, run) {
    const options = { ...run, depth: input.depth, wide: input.wide ?? input.direction === 'callers' };
    if (input.direction === 'references') {
      const answer = await map.graph.refs(input.symbol, options);
      return compact([headline(answer.symbol), ...renderReferences(answer, input.verbose)]);
    }
    const answer = await map.graph[input.direction](input.symbol, options);
    return compact([
      headline(answer.symbol),
      ...('callers' in answer ? renderCallers(answer, input.verbose) : renderCallees(answer, input.verbose)),
    ]);
  },
});

const outcomes = defineTool({
  name: 'outcomes',
  description:
    'What a route, job or event does to the world (tables, mail, queues, HTTP), or what writes a table, with the path through the code. No argument: an overview.',
  input: {
    entry: z.string().optional().describe('such as "POST /api/orders"'),
    target: z.string().optional().describe('a table, queue or host'),
    category: z.string().optional().describe('list one kind, such as http_route, cron_job or notification'),
    auth: z.array(z.enum(AUTHENTICATIONS)).optional().describe('only routes with these verdicts'),
    stranger: z.boolean().optional().describe('only what is reached without credentials'),
    verbose,
  },
  async run(map, { verbose: isFull = false, ...filter }, run) {
    const graph = await map.outcomes.compactGraph({ ...run, ...filter });
    return compact(renderOutcomes(graph, isFull));
  },
});

const impact = defineTool({
  name: 'impact',
  description:
    'What a change to a symbol can break: callers by distance, and the entry points, outcomes and tests affected.',
  input: { symbol, verbose },
  run: async (map, input, run) => compact(renderImpact(await map.analysis.impact(input.symbol, run), input.verbose)),
});

const unusedCode = defineTool({
  name: 'unused_code',
  description: 'Code that no entry point, public export or test reaches.',
  input: { production: z.boolean().optional().describe('ignore tests and stories'), verbose },
  run: async (map, input, run) =>
    compact(renderUnused(await map.analysis.unused({ ...run, production: input.production }), input.verbose)),
});

export const READING_TOOLS: Tool[] = [buildContext, findCode, showSymbol, listCalls, outcomes, impact, unusedCode];

// Operations may come from plain JavaScript or from JSON, so their shape is checked before any work starts.
import type { EditOperation } from '../model/edits.ts';
import { ChainMapError } from '../model/errors.ts';
import { relativeToRoot } from './arguments.ts';

interface Field {
  expected: string;
  accepts: (value: unknown) => boolean;
}

const name: Field = { expected: 'text that is not empty', accepts: (it) => typeof it === 'string' && it.trim() !== '' };
const text: Field = { expected: 'text', accepts: (it) => typeof it === 'string' };
const flag: Field = { expected: 'true or false', accepts: (it) => it === undefined || typeof it === 'boolean' };
const offset: Field = {
  expected: 'a whole number, 0 or more',
  accepts: (it) => Number.isSafeInteger(it) && Number(it) >= 0,
};

const line: Field = { expected: 'a line number, 1 or more', accepts: (it) => offset.accepts(it) && it !== 0 };
const names: Field = { expected: 'a list of texts', accepts: (it) => Array.isArray(it) && it.every(name.accepts) };
const overrides = { force: flag, breaking: flag };

const SHAPES: Record<EditOperation['op'], Record<string, Field>> = {
  rename: { symbol: name, to: name, ...overrides },
  delete: { symbol: name, ...overrides },
  move: { symbol: name, to: name, ...overrides },
  signature: { symbol: name, parameters: names, ...overrides },
  inline: { symbol: name, ...overrides },
  extract: { file: name, startLine: line, endLine: line, name, ...overrides },
  create: { file: name, text },
  modify: { symbol: name, text },
  replace: { file: name, find: { ...name, accepts: (it) => typeof it === 'string' && it !== '' }, text },
  inspect: { symbol: name },
};
/** The other form of an operation that can name a file instead of a symbol. */
const WITH_FILE: Partial<typeof SHAPES> = {
  modify: { file: name, start: offset, end: offset, text },
  delete: { file: name, ...overrides },
  move: { file: name, to: name, ...overrides },
};

/** Copies of one operation or a list of them, with paths made relative to the root. */
export function checkOperations(root: string, value: unknown): EditOperation[] {
  const list: unknown[] = Array.isArray(value) ? value : [value];
  if (list.length === 0) throw invalid('Give at least one operation.');
  return list.map((operation) => checkOperation(root, operation));
}

function checkOperation(root: string, value: unknown): EditOperation {
  const given = Object.entries(value ?? {}).filter(([, field]) => field !== undefined);
  const { op, ...fields } = Object.fromEntries(given) as Record<string, unknown>;
  if (typeof op !== 'string' || !Object.hasOwn(SHAPES, op)) {
    throw invalid(`An operation's "op" must be one of ${Object.keys(SHAPES).join(', ')}.`);
  }
  const known = op as EditOperation['op'];
  const shape = ('file' in fields ? WITH_FILE[known] : undefined) ?? SHAPES[known];
  const extra = Object.keys(fields).find((key) => !Object.hasOwn(shape, key));
  if (extra !== undefined) throw invalid(`This ${op} takes ${Object.keys(shape).join(', ')}, and no "${extra}".`);
  for (const [key, { expected, accepts }] of Object.entries(shape)) {
    const field = fields[key];
    if (!accepts(field)) throw invalid(`The "${key}" of a ${op} must be ${expected}.`);
    const mayBePath = key === 'symbol' || key === 'file' || (key === 'to' && op === 'move');
    if (mayBePath) fields[key] = relativeToRoot(root, field as string);
  }
  return { op, ...fields } as EditOperation;
}

function invalid(message: string): ChainMapError {
  return new ChainMapError('invalid_argument', message);
}

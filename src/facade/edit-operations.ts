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

const SHAPES: Record<EditOperation['op'], Record<string, Field>> = {
  rename: { symbol: name, to: name, force: flag, breaking: flag },
  delete: { symbol: name, force: flag, breaking: flag },
  create: { file: name, text },
  modify: { symbol: name, text },
  replace: { file: name, find: { ...name, accepts: (it) => typeof it === 'string' && it !== '' }, text },
  inspect: { symbol: name },
};
const SPAN: Record<string, Field> = { file: name, start: offset, end: offset, text };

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
  const shape = op === 'modify' && 'file' in fields ? SPAN : SHAPES[op as EditOperation['op']];
  const extra = Object.keys(fields).find((key) => !Object.hasOwn(shape, key));
  if (extra !== undefined) throw invalid(`This ${op} takes ${Object.keys(shape).join(', ')}, and no "${extra}".`);
  for (const [key, { expected, accepts }] of Object.entries(shape)) {
    const field = fields[key];
    if (!accepts(field)) throw invalid(`The "${key}" of a ${op} must be ${expected}.`);
    if (key === 'symbol' || key === 'file') fields[key] = relativeToRoot(root, field as string);
  }
  return { op, ...fields } as EditOperation;
}

function invalid(message: string): ChainMapError {
  return new ChainMapError('invalid_argument', message);
}

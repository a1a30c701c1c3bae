// An imported JSON file is an object of constant strings, which may name routes, queues or tables.
import type { Solver } from '../core/solver.ts';
import type { Value } from '../core/values.ts';
import { addParent, defined } from './heap.ts';

const MAX_DEPTH = 8;

/** Undefined if `text` is missing or is no JSON. */
export function jsonModule(s: Solver, text: string | undefined, style: 'import' | 'require'): Value | undefined {
  const data = text === undefined ? undefined : valueOf(s, parse(text), 0);
  if (!data || style === 'require') return data;
  const module = s.object('module', undefined);
  addParent(s, module, data);
  s.net.add(defined(s, module, 'default'), data);
  return module;
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function valueOf(s: Solver, data: unknown, depth: number): Value | undefined {
  if (typeof data === 'string' || typeof data === 'boolean') return s.string(String(data));
  if (typeof data !== 'object' || data === null || depth === MAX_DEPTH) return undefined;
  const object = s.object(Array.isArray(data) ? 'array' : 'object', undefined);
  for (const [name, member] of Object.entries(data)) {
    const value = valueOf(s, member, depth + 1);
    if (value) s.net.add(defined(s, object, name), value);
  }
  return object;
}

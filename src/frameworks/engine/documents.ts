// Reads settings files as plain data. Few projects have any, so each parser is loaded on first use.
import { createRequire } from 'node:module';
import type * as jsonc from 'jsonc-parser';
import type * as toml from 'smol-toml';
import type * as yaml from 'yaml';

const load: { (id: 'jsonc-parser'): typeof jsonc; (id: 'smol-toml'): typeof toml; (id: 'yaml'): typeof yaml } =
  createRequire(import.meta.url);

export type Data = Record<string, unknown>;

/** Throws if it cannot be read. A tag such as CloudFormation's `!Ref` leaves its plain value. */
export function parseDocument(path: string, text: string): unknown {
  if (path.endsWith('.toml')) return load('smol-toml').parse(text);
  if (/\.ya?ml$/.test(path)) return load('yaml').parse(text, { logLevel: 'error', merge: true, uniqueKeys: false });
  return load('jsonc-parser').parse(text);
}

/** Anything but an object has no fields. */
export function dataOf(value: unknown): Data {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Data) : {};
}

export function itemsOf(value: unknown): unknown[] {
  if (value === undefined || value === null) return [];
  return Array.isArray(value) ? value : [value];
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

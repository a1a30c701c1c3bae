// A package's manifest in each of its spellings, read as if it were a package.json.
import { createRequire } from 'node:module';
import type * as jsonc from 'jsonc-parser';
import type * as yaml from 'yaml';
import { baseName } from '../model/paths.ts';
import { isJsonNestedTooDeeply, JSON_TOO_DEEP } from './nesting.ts';

export type Manifest = Record<string, unknown>;

// Few projects need these parsers, and a session opens synchronously.
const load: { (id: 'jsonc-parser'): typeof jsonc; (id: 'yaml'): typeof yaml } = createRequire(import.meta.url);

export const MANIFEST_NAMES = ['package.json', 'package.yaml', 'deno.json', 'deno.jsonc'];

export function isManifest(path: string): boolean {
  return MANIFEST_NAMES.includes(baseName(path));
}

export function isDenoConfig(path: string): boolean {
  return /(?:^|\/)deno\.jsonc?$/.test(path);
}

/** The fields of a JSON or YAML file. Throws if it cannot be parsed. */
export function parseFields(path: string, text: string): Manifest {
  if (isJsonNestedTooDeeply(text)) throw new Error(`it is ${JSON_TOO_DEEP}`);
  if (path.endsWith('.yaml')) return fieldsOf(load('yaml').parse(text, { logLevel: 'error' }));
  if (!isDenoConfig(path)) return fieldsOf(JSON.parse(text));
  const { parse, printParseErrorCode } = load('jsonc-parser');
  const errors: jsonc.ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) throw new Error(printParseErrorCode(errors[0].error));
  return fieldsOf(value);
}

/** The manifest of a folder, given one more of its files. They come sorted, so package.json wins over Deno's config. */
export function withManifest(earlier: Manifest | undefined, path: string, fields: Manifest): Manifest {
  const own = isDenoConfig(path) ? fromDeno(fields) : fields;
  if (!earlier) return own;
  const scripts = { ...fieldsOf(earlier.scripts), ...fieldsOf(own.scripts) };
  return { ...(path.endsWith('.yaml') ? { ...own, ...earlier } : { ...earlier, ...own }), scripts };
}

function fromDeno({ name, version, exports, tasks, workspace }: Manifest): Manifest {
  const scripts = Object.entries(fieldsOf(tasks)).map(([task, it]): [string, unknown] => [
    task,
    fieldsOf(it).command ?? it,
  ]);
  const written = {
    name,
    version,
    exports,
    private: exports === undefined,
    scripts: tasks === undefined ? undefined : Object.fromEntries(scripts),
    workspaces: fieldsOf(workspace).members ?? workspace,
  };
  return Object.fromEntries(Object.entries(written).filter(([, value]) => value !== undefined));
}

function fieldsOf(value: unknown): Manifest {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? { ...value } : {};
}

import type { PolicySettings } from './policies.ts';
import type { LibraryRules } from './rules.ts';
import type { TableRules } from './table-rules.ts';

export const SETTINGS_FILE = 'chain-map.config.json';
/** For the test command, and for a policy's. */
export const DEFAULT_TIMEOUT_SECONDS = 600;

/** The settings file with its defaults filled in. Globs are relative to the project root, with `/`. */
export interface Settings {
  /** Only files that match one count. Empty means every file. */
  include: string[];
  exclude: string[];
  /** Tests beyond the conventional names. A glob that starts with `!` marks files as not tests. */
  tests: string[];
  /** What the outcome graph calls the project. */
  product?: string;
  /** Extra entry points: symbols, or globs of files. */
  entries: string[];
  /** Tools that load no code but what `entries` lists. */
  knownTools: string[];
  rules: (LibraryRules & TableRules)[];
  /** The kinds of change that fail `diff --check`. */
  diff?: { failOn: string[] };
  policies?: PolicySettings;
  /** A shell line. False runs no tests. */
  testCommand?: string | false;
  testTimeoutSeconds?: number;
}

export function defaultSettings(): Settings {
  return { include: [], exclude: [], tests: [], entries: [], knownTools: [], rules: [] };
}

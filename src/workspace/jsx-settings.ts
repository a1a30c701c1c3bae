// The names that JSX compiles to, where a project's settings choose them.
import { lineFinder } from '../model/plain-text.ts';
import { readOptional } from './repository.ts';
import type { WorkspaceScan } from './scan.ts';

/** A function that JSX calls with no mention of it, and where it is named. */
export interface JsxFactory {
  /** Its dotted name, split. */
  names: string[];
  file: string;
  line: number;
}

const SETTINGS_FILE =
  /(?:^|\/)(?:[^/]*(?:config|build)[^/]*|\.\w+rc(?:\.\w+)?|package\.json|deno\.jsonc?|bunfig\.toml)$/;
/** As TypeScript, esbuild, Babel, SWC and Bun spell it. */
const SETTING =
  /\b(?:jsxFactory|jsxFragment(?:Factory)?|reactNamespace|pragma(?:Frag)?|jsx-factory|jsx-fragment)["']?\s*[:=]\s*\\?["'`]?([\w$.]+)/g;
const RUNTIME_FILE = /(?:^|\/)jsx(?:-dev)?-runtime(?:\/index)?\.[\w.]+$/;

/** What the automatic transform imports from `jsxImportSource`. */
export const JSX_RUNTIME_EXPORTS = ['jsx', 'jsxs', 'jsxDEV', 'Fragment', 'JSX'];

export function configuredJsxFactories({ root, configFiles, files, otherFiles }: WorkspaceScan): JsxFactory[] {
  const configs = configFiles.map(({ path }) => path).filter((path) => /(?<!lock)\.json$/.test(path));
  const others = [...files.map(({ path }) => path), ...otherFiles].filter((path) => SETTINGS_FILE.test(path));
  return [...new Set([...configs, ...others])].flatMap((file) => {
    const text = readOptional(`${root}/${file}`) ?? '';
    return [...text.matchAll(SETTING)].map(({ 1: name = '', index }) => ({
      names: name.split('.'),
      file,
      line: lineFinder(text)(index),
    }));
  });
}

/** A manifest may give the runtime any file name, so its exports count as evidence too. */
export function isJsxRuntime(path: string, hasExport: (name: string) => boolean): boolean {
  return RUNTIME_FILE.test(path) || hasExport('jsxs') || hasExport('jsxDEV');
}

import { COMPONENT_EXTENSIONS, frameworkOf } from '../../model/extensions.ts';
import { baseName } from '../../model/paths.ts';
import { pascalCase } from '../../model/plain-text.ts';
import { translateAstro } from './astro.ts';
import { writeComponent } from './markup.ts';
import { reasonOf } from './parsers.ts';
import { translateSvelte } from './svelte/file.ts';
import type { Translation } from './translation.ts';
import { translateVue } from './vue/file.ts';
import { Writer } from './writer.ts';

const ADAPTERS: Record<string, (out: Writer) => void> = {
  vue: translateVue,
  svelte: translateSvelte,
  astro: translateAstro,
};

/** It is no name that a project has: `Cart.svelte.ts` may well be a file of its own. */
const CODE_SUFFIX = '.chain-map';
const CODE_FILE = new RegExp(`(?<=${COMPONENT_EXTENSIONS.join('|')})${CODE_SUFFIX}\\.\\w+$`);

/** Undefined for a file that the compiler reads as it is. What cannot be read is among the translation's problems. */
export function translate(path: string, text: string): Translation | undefined {
  const adapter = ADAPTERS[frameworkOf(path) ?? ''];
  if (!adapter) return undefined;
  const name = pascalCase(baseName(path).replace(/\.\w+$/, '')) || 'Component';
  let out = new Writer(text);
  try {
    adapter(out);
  } catch (error) {
    // A parser's own fault, or markup that is nested too deeply.
    out = new Writer(text);
    out.skip(0, reasonOf(error));
    writeComponent(out, { start: 0, end: 0 }, () => undefined);
  }
  return out.finish(name);
}

/** The name under which the compiler knows a translation. */
export function codeFileOf(file: string, translation: Translation | undefined): string {
  return translation ? `${file}${CODE_SUFFIX}.${translation.language}` : file;
}

export function originalFileOf(codeFile: string): string {
  return codeFile.replace(CODE_FILE, '');
}

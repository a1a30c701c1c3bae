import { COMPONENT_EXTENSIONS, frameworkOf, isComponent, isTemplate, isTypeScript } from '../../model/extensions.ts';
import { baseName } from '../../model/paths.ts';
import { pascalCase } from '../../model/plain-text.ts';
import { IMPORTS_ANGULAR } from '../../workspace/templates.ts';
import { HAS_BINDINGS, translateScript, translateTemplate } from './angular/file.ts';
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
const CODE_FILE = new RegExp(`(?<=${COMPONENT_EXTENSIONS.join('|')}|\\.html)${CODE_SUFFIX}\\.\\w+$`);

/** Undefined for a file that the compiler reads as it is. What cannot be read is among the translation's problems. */
export function translate(path: string, text: string): Translation | undefined {
  const adapter = isTemplate(path) ? translateTemplate : ADAPTERS[frameworkOf(path) ?? ''];
  if (!adapter) return translateAngularScript(path, text);
  const name = componentNameOf(path);
  let out = new Writer(text);
  try {
    adapter(out);
  } catch (error) {
    // A parser's own fault, or markup that is nested too deeply.
    out = new Writer(text);
    out.skip(0, reasonOf(error));
    writeComponent(out, { start: 0, end: 0 }, () => undefined);
  }
  // The component of `list.component.html` is likely to be called `ListComponent` itself.
  return out.finish(isTemplate(path) ? `${name}Template` : name);
}

/** Undefined for a script with no Angular template or host bindings. */
function translateAngularScript(path: string, text: string): Translation | undefined {
  if (!isTypeScript(path) || !IMPORTS_ANGULAR.test(text) || !HAS_BINDINGS.test(text)) return undefined;
  let out = new Writer(text);
  try {
    translateScript(out);
  } catch (error) {
    out = new Writer(text);
    out.skip(0, reasonOf(error));
    out.copy({ start: 0, end: text.length });
  }
  return out.finish('default');
}

/** Whether the compiler can read nothing but a translation of the file. */
export function isTranslated(path: string): boolean {
  return isComponent(path) || isTemplate(path);
}

/** The name under which the compiler knows a translation. That of a script takes the script's place. */
export function codeFileOf(file: string, translation: Translation | undefined): string {
  return translation && isTranslated(file) ? `${file}${CODE_SUFFIX}.${translation.language}` : file;
}

export function originalFileOf(codeFile: string): string {
  return codeFile.replace(CODE_FILE, '');
}

export function componentNameOf(path: string): string {
  return pascalCase(baseName(path).replace(/\.\w+$/, '')) || 'Component';
}

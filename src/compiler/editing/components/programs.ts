// What the compiler is given in place of components when it checks an edit.
import { createHash } from 'node:crypto';
import type { StaticModuleResolution } from 'typescript/proto';
import { frameworkOf, isComponent } from '../../../model/extensions.ts';
import { baseName } from '../../../model/paths.ts';
import { codeFileOf, originalFileOf, translate } from '../../components/translate.ts';
import type { Translation } from '../../components/translation.ts';

export type Translations = ReadonlyMap<string, Translation>;

/** It is not on disk. */
export const GLOBALS_FILE = '.chain-map/components.d.ts';
const FACE_SUFFIX = '.chain-map-face.d.ts';

const INTRINSICS = 'declare var $$render: any, $$props: any, $$self: any, $$default: any, $$component: any;';
/** The names that each framework's compiler knows. Where its own declarations are loaded, they come first. */
const GLOBALS: Record<string, string> = {
  vue: `declare function defineProps<T>(): T;
    declare function defineProps(names: object): any;
    declare function withDefaults<T>(props: T, defaults: { [K in keyof T]?: any }): T;
    declare function defineEmits<T>(names?: object): any;
    declare function defineSlots<T>(): any;
    declare function defineModel<T, M = any, G = T, S = T>(...options: any[]): any;
    declare function defineExpose<T>(exposed?: T): void;
    declare function defineOptions(options: object): void;`,
  svelte: `declare function $state<T = any>(initial?: T): T;
    declare namespace $state { function raw<T = any>(initial?: T): T; function snapshot<T>(state: T): T; function eager<T>(state: T): T; }
    declare function $derived<T>(value: T): T;
    declare namespace $derived { function by<T>(compute: () => T): T; }
    declare function $effect(run: () => unknown): void;
    declare namespace $effect { function pre(run: () => unknown): void; function root(run: () => unknown): () => void; function tracking(): boolean; function pending(): number; }
    declare function $props(): any;
    declare namespace $props { function id(): string; }
    declare function $bindable<T = any>(fallback?: T): T;
    declare function $host<T = HTMLElement>(): T;
    declare var $inspect: any, $$slots: any;
    type $$Generic<T = any> = T;`,
  astro: 'declare var Astro: any, Fragment: any;',
};

/** Of the components among `texts`. One in `known` is kept while its file is the same. */
export function translateAll(texts: ReadonlyMap<string, string>, known: Translations): Map<string, Translation> {
  const translations = new Map<string, Translation>();
  for (const [path, text] of texts) {
    const old = known.get(path);
    const translation = old?.original === text ? old : isComponent(path) && translate(path, text);
    if (translation) translations.set(path, translation);
  }
  return translations;
}

/** Programs share the tree of a text that is the same, and a tree has one map. So each version of a file has its own text. */
export function codeOf({ code, original }: Translation): string {
  return `${code}// ${createHash('sha1').update(original).digest('hex')}\n`;
}

/** What an import of a component leads to. Its default export is `any`, since only the framework's tools know its type. */
export function withFace<Resolution extends StaticModuleResolution | undefined>(resolution: Resolution): Resolution {
  const file = resolution?.resolvedFileName;
  return typeof file === 'string' && isComponent(file)
    ? { ...resolution, resolvedFileName: file + FACE_SUFFIX }
    : resolution;
}

export function componentOfFace(file: string): string | undefined {
  return file.endsWith(FACE_SUFFIX) ? file.slice(0, -FACE_SUFFIX.length) : undefined;
}

/** The component whose code a face imports. */
export function componentOfCode(specifier: string): string | undefined {
  const original = originalFileOf(specifier);
  return original === specifier ? undefined : original;
}

/** By their paths in the project. `texts` holds each component's code. */
export function filesFor(translations: Translations, texts: ReadonlyMap<string, string>): [string, string][] {
  if (translations.size === 0) return [];
  const frameworks = new Set(Array.from(translations.keys(), (path) => frameworkOf(path) ?? ''));
  const files = [...translations].flatMap(([path, translation]): [string, string][] => {
    const code = codeFileOf(path, translation);
    const specifier = JSON.stringify(`./${baseName(code)}`);
    const face = `export * from ${specifier};\ndeclare const it: any;\ntype it<A = any, B = any, C = any> = any;\nexport default it;\n`;
    return [
      [code, texts.get(path) ?? ''],
      [path + FACE_SUFFIX, face],
    ];
  });
  return [...files, [GLOBALS_FILE, [INTRINSICS, ...[...frameworks].map((it) => GLOBALS[it] ?? '')].join('\n')]];
}

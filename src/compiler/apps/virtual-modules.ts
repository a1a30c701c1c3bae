// Modules that a framework makes up while it builds. No file is missing for them.
import type { Apps } from '../../model/apps.ts';
import type { ImportTarget } from '../../model/facts.ts';
import { below } from '../projects/source-tree.ts';

const OF_SVELTEKIT = /^(?:\$(?:app|env)\/|\$service-worker$|(?:\.\.?\/)+(?:[^/]+\/)*\$types(?:\.[\w.]+)?$)/;
const OF_NUXT =
  /^hub:|^#(?:imports|components|app|build|head|vue-router|nitro|internal|auth-utils|ui|i18n|content)(?:\/|$)/;

const BROUGHT_BY_NUXT = new Set(['h3', 'nitropack', 'ofetch', 'vue', 'vue-router']);

/** Whether a framework installs the package, so that no manifest has to list it. */
export function comesWithFramework({ nuxt }: Apps, name: string): boolean {
  return nuxt.length > 0 && BROUGHT_BY_NUXT.has(name);
}

export function virtualModule({ nuxt, svelteKit }: Apps, folder: string, specifier: string): ImportTarget | undefined {
  const isIn = ({ root }: { root: string }): boolean => below(root, folder) !== undefined;
  if (OF_SVELTEKIT.test(specifier) && svelteKit.some(isIn))
    return { kind: 'package', name: '@sveltejs/kit', declared: true };
  const app = OF_NUXT.test(specifier) ? nuxt.find(({ layers }) => layers.some(isIn)) : undefined;
  if (!app) return undefined;
  const name = app.kind === 'nuxt' ? 'nuxt' : 'nitropack';
  return { kind: 'package', name, declared: true, ...(/^#app\b/.test(specifier) && { meaning: 'nuxt/app' }) };
}

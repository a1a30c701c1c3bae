// What the configs of frameworks and bundlers say, as far as can be told without running them.
// Every path is relative to the project root.

/**
 * What cannot be known is `undefined`. An absolute path is a string that starts with `ROOT_MARK`, a regular expression
 * is `{ $pattern }`, and the result of a package's function is `{ $call: specifier, $name, $args }`.
 */
export type ConfigValue = string | number | boolean | null | undefined | ConfigValue[] | ConfigObject;

export interface ConfigObject {
  [key: string]: ConfigValue;
}

/** Stands for the project's folder at the start of a path. No written path can hold it. */
export const ROOT_MARK = '\0';

export interface Apps {
  nuxt: NuxtApp[];
  svelteKit: SvelteKitApp[];
  /** What each config exports, by its path. */
  configs: Map<string, ConfigValue>;
}

export interface NuxtApp {
  kind: 'nuxt' | 'nitro';
  root: string;
  /** Highest priority first: the application itself, then `layers/*`, then what it extends in the project. */
  layers: NuxtLayer[];
}

export interface NuxtLayer {
  root: string;
  configFile: string | undefined;
  srcDir: string;
  serverDir: string;
  dirs: { pages: string; layouts: string; middleware: string; plugins: string; modules: string; shared: string };
}

export interface SvelteKitApp {
  root: string;
  configFile: string | undefined;
  /** The service worker and the hooks have no extension. */
  files: {
    lib: string;
    routes: string;
    params: string;
    serviceWorker: string;
    hooks: { server: string; client: string; universal: string };
  };
}

export function valueAt(value: ConfigValue, ...keys: string[]): ConfigValue {
  return keys.reduce((held, key) => (isConfigObject(held) && Object.hasOwn(held, key) ? held[key] : undefined), value);
}

export function isConfigObject(value: ConfigValue): value is ConfigObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** For an option that takes one thing or a list of them. */
export function listAt(value: ConfigValue, ...keys: string[]): ConfigValue[] {
  const held = valueAt(value, ...keys);
  if (Array.isArray(held)) return held.flatMap((item) => listAt(item));
  return held === undefined ? [] : [held];
}

/** The options of each use of a package's plugin. */
export function pluginOptions(config: ConfigValue, packageName: string): ConfigValue[] {
  const holders = [config, valueAt(config, 'vite'), valueAt(config, 'configureWebpack')];
  return holders
    .flatMap((holder) => listAt(holder, 'plugins'))
    .filter((plugin) => {
      const specifier = valueAt(plugin, '$call');
      return typeof specifier === 'string' && `${specifier}/`.startsWith(`${packageName}/`);
    })
    .map((plugin) => listAt(plugin, '$args')[0] ?? {});
}

/** Where a path that a config gives, absolute or relative to `folder`, leads. */
export function configPath(folder: string, value: ConfigValue): string | undefined {
  if (typeof value !== 'string') return undefined;
  const steps: string[] = [];
  for (const step of (value.startsWith(ROOT_MARK) ? value.slice(1) : `${folder}/${value}`).split(/[\\/]/)) {
    if (step === '..' && steps.length > 0 && steps.at(-1) !== '..') steps.pop();
    else if (step !== '' && step !== '.') steps.push(step);
  }
  return steps.join('/');
}

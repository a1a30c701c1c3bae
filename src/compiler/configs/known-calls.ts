// What the functions that configs commonly call would give.
import { configPath, ROOT_MARK } from '../../model/apps.ts';
import { fields, type Imported, merged, settled, type Value } from './values.ts';

const PATH_PACKAGES = /^(?:path(?:\/posix)?|pathe|upath)$/;
const MERGES = /^(?:mergeConfig|merge|mergeRsbuildConfig)$/;
const PASSES_ON =
  /^(?:define\w*(?:Config|Project)|with[A-Z]\w*|wrapWith\w+|fileURLToPath|pathToFileURL|normalizePath|realpathSync|freeze)$/;

export function absolute(path: string): string {
  return `${ROOT_MARK}/${path}`;
}

/** `home` is the folder that the tool is taken to be started in. */
export function callImported({ specifier, members }: Imported, args: Value[], home: string): Value {
  const name = members.at(-1) ?? 'default';
  const [first, second] = args;
  if (PATH_PACKAGES.test(specifier)) return callPath(name, args, home);
  if (name === 'cwd') return absolute(home);
  if (name === 'URL') return resolved([first], folderOfUrl(second));
  if (name === 'createResolver') return fields({ resolve: (parts) => resolved(parts, folderOfUrl(first)) });
  if (name === 'assign' && first instanceof Map) {
    for (const source of args) if (source instanceof Map) for (const [key, value] of source) first.set(key, value);
    return first;
  }
  if (PASSES_ON.test(name)) return first;
  if (MERGES.test(name) || specifier === 'webpack-merge') return mergeAll(args);
  if (specifier === 'defu') return mergeAll(args.toReversed());
  return specifier === 'global' ? undefined : fields({ $call: specifier, $name: name, $args: args });
}

export function callMethod(receiver: Value, name: string, args: Value[]): Value {
  const [first, second] = args;
  if (typeof receiver === 'string') return name === 'toString' ? receiver : undefined;
  if (Array.isArray(receiver)) {
    if (name === 'push') receiver.push(...args);
    return name === 'filter' ? receiver : undefined;
  }
  // As webpack-chain has it: `config.resolve.alias.set('@', folder)`.
  return receiver instanceof Map && name === 'set' && typeof first === 'string'
    ? receiver.set(first, second)
    : undefined;
}

function callPath(name: string, args: Value[], home: string): Value {
  const [first] = args;
  if (typeof first !== 'string') return undefined;
  if (name === 'resolve') return resolved(args, home);
  if (name === 'dirname') return `${first}/..`;
  const joins = (name === 'join' || name === 'normalize') && args.every((part) => typeof part === 'string');
  return joins ? args.join('/') : undefined;
}

function resolved(parts: Value[], from: string | undefined): Value {
  const path = parts.reduce<string | undefined>(
    (folder, part) => (folder !== undefined && typeof part === 'string' ? configPath(folder, part) : undefined),
    from,
  );
  return path === undefined ? undefined : absolute(path);
}

function folderOfUrl(url: Value): string | undefined {
  return typeof url === 'string' && url.startsWith(ROOT_MARK) ? configPath('', `${url}/..`) : undefined;
}

function mergeAll(configs: Value[]): Value {
  return configs.map(settled).reduce((all, next) => merged(all, next), undefined);
}

// Each registration of a plugin gives it an instance of its own, so that a route can be traced to its prefix and hooks.
import type { LibraryCall } from '../../../flow/core/frames.ts';
import { constantCell } from '../../../flow/core/propagation.ts';
import type { Cell } from '../../../flow/core/propagation.ts';
import type { Solver } from '../../../flow/core/solver.ts';
import type { LibraryValue, Thing, Value } from '../../../flow/core/values.ts';
import { field, watchThings } from '../../../flow/rules/heap.ts';
import { invokeAll, passedCall } from '../../../flow/rules/invoke.ts';
import { instanceOf } from '../../families/routing/handing.ts';

export interface Scope {
  /** The `register` call. */
  call: LibraryCall;
  /** What it was given, or what the loaded file exports. */
  plugin: Thing;
  /** It adds to its parent, and takes no prefix, as `fastify-plugin` arranges. */
  shared: boolean;
  loaded?: Loaded | undefined;
}

/** Where @fastify/autoload found a plugin. */
export interface Loaded {
  prefix: string;
  /** The files of the hooks that apply to it. */
  hooks: string[];
  /** Its own file, if it is itself a file of hooks. */
  hookFile?: string;
}

const scopesBySolver = new WeakMap<Solver, Map<LibraryValue, Scope>>();

export function scopesOf(s: Solver): Map<LibraryValue, Scope> {
  const scopes = scopesBySolver.get(s) ?? new Map<LibraryValue, Scope>();
  scopesBySolver.set(s, scopes);
  return scopes;
}

export function newInstance(): LibraryValue {
  return instanceOf('fastify', 'FastifyInstance');
}

/** Runs each plugin in `plugins` with a new instance. */
export function register(
  s: Solver,
  call: LibraryCall,
  plugins: Cell | undefined,
  options?: Cell,
  loaded?: Loaded,
): void {
  const start = (plugin: Thing, runnable: Thing): void => {
    const isPlugin = runnable.kind === 'closure' || runnable.kind === 'native' || isShared(runnable);
    if (!isPlugin) return;
    const instance = newInstance();
    scopesOf(s).set(instance, { call, plugin, shared: isShared(runnable), loaded });
    invokeAll(s, functionsIn(runnable), passedCall(call.site, [constantCell(instance), options], undefined));
  };
  watchThings(s, plugins, (plugin) => {
    // `register(import('./plugin.js'))` is given the module.
    if (plugin.kind !== 'object') start(plugin, plugin);
    else watchThings(s, field(s, plugin, 'default'), (exported) => start(plugin, exported));
  });
}

/** A site runs a wrapper only once, and flow has already done that. */
function functionsIn(plugin: Thing): Cell | undefined {
  if (plugin.kind === 'native') return plugin.bound;
  return plugin.kind === 'library' && plugin.path.kind === 'result' ? plugin.path.call.wrapped : constantCell(plugin);
}

function isShared(value: Value): boolean {
  return value.kind === 'library' && value.path.kind === 'result' && value.package === 'fastify-plugin';
}

// Each registration of a plugin gives it an instance of its own, so that a route can be traced to its prefix and hooks.
import { libraryInstance } from '../../../flow/api.ts';
import type { Cell, FlowBuilder, FlowReader, Holder, LibraryCall, LibraryValue } from '../../../flow/api.ts';
import { CallNotes } from '../../engine/call-notes.ts';
import { makerOf } from '../../engine/calls.ts';

export interface Scope {
  instance: LibraryValue;
  /** The `register` call. */
  call: LibraryCall;
  /** What it was given, or what the loaded file exports. */
  plugin: Holder;
  /** The call of `fastify-plugin` that wraps it. */
  wrapper: LibraryCall | undefined;
  loaded: Loaded | undefined;
}

/** Where @fastify/autoload found a plugin. */
interface Loaded {
  prefix: string;
  /** The files of the hooks that apply to it. */
  hooks: string[];
  /** Its own file, if it is itself a file of hooks. */
  hookFile?: string;
}

/** It adds to its parent, and takes no prefix, as `fastify-plugin` arranges unless it is told to encapsulate. */
export function isShared(flow: FlowReader, { wrapper }: Scope): boolean {
  const options = flow.values(wrapper?.args.cells[1]);
  return wrapper !== undefined && !flow.texts(options.flatMap((it) => flow.field(it, 'encapsulate'))).includes('true');
}

export class Scopes {
  readonly byCall: CallNotes<Scope>;
  private readonly flow: FlowBuilder;

  constructor(flow: FlowBuilder) {
    this.flow = flow;
    this.byCall = new CallNotes(flow);
  }

  of(instance: LibraryValue): Scope | undefined {
    return this.flow.shared<Scope>(this, instance).items[0];
  }

  /** Runs each plugin in `plugins` with a new instance. */
  register(call: LibraryCall, plugins: Cell | undefined, options?: Cell, loaded?: Loaded): void {
    const { flow } = this;
    const start = (plugin: Holder, runnable: Holder): void => {
      const wrapper =
        runnable.kind === 'library' && runnable.package === 'fastify-plugin' ? makerOf(runnable) : undefined;
      if (runnable.kind !== 'closure' && runnable.kind !== 'native' && !wrapper) return;
      const scope = { instance: libraryInstance('fastify', 'FastifyInstance'), call, plugin, wrapper, loaded };
      flow.shared(this, scope.instance).add(scope);
      this.byCall.add(call, scope);
      // A site runs a wrapper only once, and flow has already done that.
      const functions = runnable.kind === 'closure' ? flow.constant(runnable) : flow.read.wrapped(runnable);
      flow.callWith(call.site, functions, [flow.constant(scope.instance), options]);
    };
    flow.watchHolders(plugins, (plugin) => {
      // `register(import('./plugin.js'))` is given the module.
      if (plugin.kind !== 'object') start(plugin, plugin);
      else flow.watchHolders(flow.field(plugin, 'default'), (exported) => start(plugin, exported));
    });
  }
}

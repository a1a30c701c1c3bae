// The objects whose methods the language or the host calls by name.
import type { Site } from '../../../flow/core/frames.ts';
import type { Value } from '../../../flow/core/values.ts';
import type { Recognition } from '../recognition.ts';
import { methodsOf } from './members.ts';

/** The members that are read from each argument. `*` is every public one. */
type Protocol = string[];

const TRAPS =
  'apply construct defineProperty deleteProperty get getOwnPropertyDescriptor getPrototypeOf has isExtensible ownKeys preventExtensions set setPrototypeOf';
const NODE_STREAM = ['construct read write writev final destroy transform flush'];
const ELEMENT_CALLBACK = /Callback$|^observedAttributes$/;

const PROTOCOLS = new Map<string, Protocol>(
  Object.entries({
    Proxy: ['', TRAPS],
    revocable: ['', TRAPS],
    ReadableStream: ['start pull cancel type autoAllocateChunkSize', 'size highWaterMark'],
    WritableStream: ['start write close abort', 'size highWaterMark'],
    TransformStream: ['start transform flush cancel', 'size highWaterMark', 'size highWaterMark'],
    Readable: NODE_STREAM,
    Writable: NODE_STREAM,
    Duplex: NODE_STREAM,
    Transform: NODE_STREAM,
    addEventListener: ['', 'handleEvent'],
    createTreeWalker: ['', '', 'acceptNode'],
    createNodeIterator: ['', '', 'acceptNode'],
    defineProperty: ['', '', 'get set value'],
    createHook: ['init before after destroy promiseResolve'],
    'customElements.define': ['', '*'],
    registerProcessor: ['', 'process parameterDescriptors'],
    registerPaint: ['', 'paint inputProperties inputArguments contextOptions'],
  }),
);

export function pinRuntimeProtocols(cx: Recognition): void {
  for (const { sites, forTests } of cx.solver.frames) {
    for (const site of forTests ? [] : sites) {
      const protocol = PROTOCOLS.get(calledName(site));
      if (!protocol || site.callsProject) continue;
      protocol.forEach((members, position) => {
        for (const value of members ? (site.args.cells[position]?.values ?? []) : [])
          pinMembers(cx, value, members.split(' '), site.fact.text);
      });
    }
  }
}

/** The name that the runtime knows the callee by, whatever alias the project has for it. */
function calledName({ fact, subject }: Site): string {
  if (fact.kind !== 'new' && fact.name !== undefined && fact.name !== 'define') return fact.name;
  const member = subject?.values.find((value) => value.kind === 'library')?.path;
  const name = member?.kind === 'member' ? member.name : '';
  return fact.name === 'define' ? `${name}.define` : (fact.name ?? name);
}

function pinMembers(cx: Recognition, value: Value, names: string[], callee: string): void {
  if (value.kind !== 'object' && value.kind !== 'class') return;
  const holders = value.kind === 'class' ? [value, value.prototype, ...value.instances] : [value];
  for (const { name, symbol } of holders.flatMap((holder) => methodsOf(holder))) {
    if (names.includes(name) || (names.includes('*') && (!symbol.hidden || ELEMENT_CALLBACK.test(name))))
      cx.pins.use(symbol.id, `${callee} is given its object, and the runtime may call it by name`);
  }
}

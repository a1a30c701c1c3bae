// The objects whose methods the language or the host calls by name.
import type { Site, Value } from '../../../flow/api.ts';
import type { Pin } from '../../../model/behaviour.ts';
import type { FileScan } from '../file-scan.ts';
import { rowKind } from '../findings.ts';
import { methodsOf, sidesOf } from './members.ts';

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

export const RUNTIME_PINS = rowKind<Pin>('names/runtime');

export function scanRuntimeProtocols(file: FileScan): void {
  const { flow } = file;
  for (const frame of file.frames) {
    for (const site of flow.sites(frame)) {
      const protocol = PROTOCOLS.get(calledName(file, site));
      if (!protocol || flow.callsProject(site)) continue;
      protocol.forEach((members, position) => {
        for (const value of members ? flow.values(site.args.cells[position]) : [])
          pinMembers(file, value, members.split(' '), site.fact.text);
      });
    }
  }
}

/** The name that the runtime knows the callee by, whatever alias the project has for it. */
function calledName({ flow }: FileScan, { fact, subject }: Site): string {
  if (fact.kind !== 'new' && fact.name !== undefined && fact.name !== 'define') return fact.name;
  const member = flow.values(subject).find((value) => value.kind === 'library')?.path;
  const name = member?.kind === 'member' ? member.name : '';
  return fact.name === 'define' ? `${name}.define` : (fact.name ?? name);
}

function pinMembers(file: FileScan, value: Value, names: string[], callee: string): void {
  if (value.kind !== 'object' && value.kind !== 'class') return;
  const reason = `${callee} is given its object, and the runtime may call it by name`;
  for (const { name, symbol } of sidesOf(file.flow, value).flatMap((holder) => methodsOf(file.flow, holder))) {
    if (names.includes(name) || (names.includes('*') && (!symbol.hidden || ELEMENT_CALLBACK.test(name))))
      file.emit(RUNTIME_PINS, { symbol: symbol.id, reason, isUsed: true });
  }
}

// Describes the functions that run for a request as plain rows.
import type { FlowReader, Fn, Site, Value } from '../../../flow/api.ts';
import { handlerRow, registrationRow } from '../../engine/file-scan.ts';
import type { FileScan, Handler } from '../../engine/file-scan.ts';
import { makerOf } from '../../engine/calls.ts';
import { callNumber } from '../../engine/ids.ts';
import type { Runs } from '../access/task.ts';
import { isCheck } from './checks.ts';
import { middlewareName } from './labels.ts';
import type { Endpoint, Step } from './router-rows.ts';

/** What the SDKs of Stripe, Octokit and others call to check the signature of a webhook. */
const SIGNATURE_CHECK = /webhooks?\.(?:constructEvent(?:Async)?|verify(?:AndReceive)?|unwrap)$/i;

/** Middleware with this many parameters takes an error first, and runs only when there is one. */
export const ERROR_HANDLER_PARAMETERS = 4;

/** It calls its last parameter with no error. */
function resumes(fn: Fn, handler = fn): boolean {
  const isNext = (v: number): boolean => {
    const origin = fn.originOf(v);
    return origin?.fn === handler && handler.parameterAt(origin.slot) === ERROR_HANDLER_PARAMETERS - 1;
  };
  return (
    fn.facts.calls.some(({ callee, args }) => args.length === 0 && isNext(callee)) ||
    fn.children.some((it) => resumes(it, handler))
  );
}

export function stepOf(file: FileScan, values: readonly Value[], site: Site | undefined, phase = 0): Step {
  const handler = file.handlerAt(values, site);
  return {
    name: handler ? middlewareName(handler.symbol) : libraryName(values),
    ...handedOver(file, values, site, handler),
    phase,
    recovers: handler?.frames.some(({ fn }) => fn.facts.parameters === ERROR_HANDLER_PARAMETERS && resumes(fn)),
  };
}

export function endpointOf(file: FileScan, values: readonly Value[], site: Site | undefined): Endpoint {
  const handler = file.handlerAt(values, site);
  return {
    ...handedOver(file, values, site, handler),
    checksSignature: handler !== undefined && checksSignature(file.flow, handler),
  };
}

export function withRuns<Row extends { runs: Runs }>(step: Row, runs: Partial<Runs>): Row {
  return { ...step, runs: { ...step.runs, ...runs } };
}

/** It takes a `next`. */
export function passesOn({ flow }: FileScan, values: readonly Value[]): boolean {
  return values
    .flatMap((value) => flow.closures(value))
    .some(({ fn }) => {
      const parameters = fn.unit.facts.symbols[fn.facts.symbol]?.contract?.parameters ?? [];
      return parameters.length > 2 || parameters.some(({ name, rest }) => rest === true || /next/i.test(name));
    });
}

/** A route's handler as a step of later routes, if it can pass a request on. `next(error)` does not. */
export function passingStep(file: FileScan, values: readonly Value[], site: Site | undefined): Step | undefined {
  const { flow } = file;
  const closures = values.flatMap((value) => flow.closures(value));
  if (values.length === 0) return undefined;
  if (closures.length > 0) {
    const inner = closures.map((it) => flow.unwrapped(it));
    const own = inner.flatMap(({ fn }) => linesOfNext(fn));
    if (own.length === 0 && closures.every(({ fn }) => linesOfNext(fn).length === 0)) return undefined;
    const step = stepOf(file, values, site);
    // It is the function inside a wrapper such as `catchAsync` that answers.
    const frames = [...step.frames, ...inner.flatMap((it) => flow.framesOf(it)).map(({ id }) => id)];
    return { ...step, frames, lastNext: Math.max(0, ...own) };
  }
  // Of what a library made, only a check is known to pass requests on.
  return values.some((value) => isCheck(file, value)) ? stepOf(file, values, site) : undefined;
}

function linesOfNext({ facts, children }: Fn): number[] {
  const own = facts.calls.filter(({ text, args }) => text === 'next' && args.length === 0);
  return [...own.map(({ line }) => line), ...children.flatMap(linesOfNext)];
}

function handedOver(
  file: FileScan,
  values: readonly Value[],
  site: Site | undefined,
  handler: Handler | undefined,
): Pick<Step, 'handler' | 'registration' | 'madeBy' | 'runs' | 'frames'> {
  return {
    runs: {
      values: values.map((value) => file.idOf(value)),
      givenAt: site && values.length > 1 ? [site.frame.id, callNumber(site)] : undefined,
    },
    frames: (file.handler(values)?.frames ?? []).map(({ id }) => id),
    handler: handler && handlerRow(handler),
    registration: handler && site && registrationRow(handler, site),
    madeBy: values.flatMap((value) => makersOf(file, value)),
  };
}

function checksSignature(flow: FlowReader, { frames }: Handler): boolean {
  const own = frames.flatMap((frame) => flow.sites(frame));
  const called = own.flatMap((site) => flow.targets(site)).flatMap(({ frame }) => flow.sites(frame));
  return [...own, ...called].some((site) => flow.libraryCall(site) && SIGNATURE_CHECK.test(site.fact.text));
}

function libraryName(values: readonly Value[]): string {
  const value = values.find(({ kind }) => kind === 'library');
  if (value?.kind !== 'library') return 'unknown';
  if (value.path.kind === 'member') return `${value.package}.${value.path.name}`;
  return makerOf(value)?.site.fact.text ?? value.package;
}

/** In `createServer(…).handler`, the call makes the handler too. */
function makersOf(file: FileScan, value: Value): string[] {
  if (value.kind !== 'library') return [];
  const { path } = value;
  const ofOwner = path.kind === 'member' && path.name === 'handler' ? makerOf(path.of) : undefined;
  return [file.idOf(makerOf(value) ?? value), ...(ofOwner ? [file.idOf(ofOwner)] : [])];
}

// What rendering a page runs. Its components' scripts do run, but what they hand to a library mostly waits for the browser.
import type { Fn, Frame, LibraryCall } from '../../../flow/api.ts';
import { distinct } from '../../../model/collections.ts';
import { frameworkOf } from '../../../model/extensions.ts';
import { memberName } from '../../engine/calls.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { ENTRIES, LINKS, REGISTRATIONS, rowKind } from '../../engine/findings.ts';
import type { HandlerRow, Join } from '../../engine/findings.ts';
import { callNumber } from '../../engine/ids.ts';

const HOOK = /^use[A-Z]/;
/** These call their function at once, on the server too. */
const RUNS_AT_ONCE =
  /^(?:use(?:Memo|State|(?:Lazy)?AsyncData|Suspense\w*Query)|callOnce|computed|toRef|untrack|by|defineStore)$/;

const REACT_HOOK = /^(?:React\.)?use(?:State|Effect|Ref|Memo|Callback|Context)$/;

/** A function that only a library runs, at a time of its own. */
const LATER = rowKind<{ file: string; line: number; label: string; handler: HandlerRow }>('file routes/later');

export function scanRendering(file: FileScan): void {
  if (hasSetup(file)) linkSetup(file);
  for (const call of file.libraryCalls) {
    const { frame, fact } = call.site;
    const later = keptForLater(file, call);
    if (later.length === 0) continue;
    file.emit(REGISTRATIONS, { clone: frame.id, call: callNumber(call.site), clones: later.map(({ id }) => id) });
    // What an element is given is an event's handler.
    for (const { id, fn } of fact.kind === 'render' ? [] : later.filter((it) => isOnlyGiven(file, it, call))) {
      const handler = { symbol: fn.id, clones: [id] };
      file.emit(LATER, { file: file.path, line: fact.line, label: `callback of ${fact.text}`, handler });
    }
  }
}

/** Off a page's pathways, such a function needs an entry point, unless some rule has given it one. */
export function addLaterEntries(found: Join): void {
  const entered = new Set(found.rows(ENTRIES).flatMap(({ handlers }) => handlers));
  const entry = {
    category: 'observable_source',
    trigger: 'render',
    needsOutcome: false,
    rule: 'page/callback',
  } as const;
  for (const row of distinct(found.rows(LATER), JSON.stringify))
    if (!row.handler.clones.some((clone) => entered.has(clone))) found.addEntry({ ...row, ...entry });
  found.remove(LATER, () => true);
}

/** Its top-level code is the script of a component. */
function hasSetup({ path }: FileScan): boolean {
  return frameworkOf(path) === 'vue' || frameworkOf(path) === 'svelte';
}

function linkSetup(file: FileScan): void {
  const own = file.exported(file.path, 'default').filter(({ fn }) => fn.unit === file.unit);
  const link = { kind: 'setup', name: '', line: 1, listeners: [file.module.frame.id], rule: 'page/setup' };
  for (const { id } of own.flatMap(({ fn }) => file.flow.framesOfFn(fn))) file.emit(LINKS, { ...link, clone: id });
}

function keptForLater(file: FileScan, call: LibraryCall): Frame[] {
  const { flow } = file;
  // A function that renders is part of the page, as a render prop is.
  const given = flow
    .targets(call.site)
    .flatMap(({ kind, frame }) => (kind === 'passed' && !renders(frame.fn) ? frame : []));
  if (given.length === 0) return [];
  const names = flow.callees(call).map(memberName);
  if (names.includes('useMemo')) {
    const compared = flow.elements(call.args.cells[1]).flatMap((value) => flow.closures(value));
    return given.filter((frame) => compared.some((closure) => closure === frame.closure));
  }
  if (names.some((name) => RUNS_AT_ONCE.test(name))) return [];
  const isHook = names.some((name) => HOOK.test(name));
  return isHook || call.site.fact.kind === 'render' || isClientComponent(file, call.site.frame) ? given : [];
}

/** The body of a component that also runs in the browser, or of a hook. */
function isClientComponent(file: FileScan, { fn, closure }: Frame): boolean {
  if (!closure) return hasSetup(file);
  const isComponent = renders(fn) || /^[A-Z][a-z]/.test(fn.name);
  if (fn.facts.level !== 1 || !(isComponent || HOOK.test(fn.name))) return false;
  // A server's helpers may be named like hooks, as Nitro's are.
  const hook = isComponent ? HOOK : REACT_HOOK;
  const isMarked = file.module.frame.fn.facts.directives?.includes('use client') === true;
  return isMarked || fn.facts.calls.some(({ name, text }) => hook.test(name ?? text));
}

function isOnlyGiven({ flow }: FileScan, frame: Frame, { site }: LibraryCall): boolean {
  // A rule that links to the function knows when it runs.
  const isLinked = flow.targets(site).some((it) => it.kind === 'link' && it.frame.fn === frame.fn);
  // A call that passes arguments may run another copy than the one that was handed over.
  const callers = flow.framesOfFn(frame.fn).flatMap((copy) => flow.callers(copy));
  return !isLinked && callers.every(({ fact }) => fact === site.fact);
}

function renders({ facts }: Fn): boolean {
  return facts.calls.some(({ kind }) => kind === 'render');
}

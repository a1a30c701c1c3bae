// A page is rendered on the server, but what its components hand to a library mostly runs later, in the browser.
import type { Fn, LibraryCall, Target } from '../../../flow/api.ts';
import { memberName } from '../../engine/calls.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { REGISTRATIONS } from '../../engine/findings.ts';
import { callNumber } from '../../engine/ids.ts';

const HOOK = /^(?:use[A-Z]|on(?:Before)?(?:Mount|Unmount|Update|Destroy)|(?:before|after)(?:Navigate|Update)$)/;
/** These call their function at once, on the server too. */
const RUNS_AT_ONCE = /^use(?:Memo|State|(?:Lazy)?AsyncData|Suspense\w*Query)$/;
/** Packages whose default export is a hook. */
const HOOK_PACKAGE = /^swr(?:\/|$)/;

/** Keeps those functions off the pathways of whatever renders the file's components. */
export function deferToBrowser(file: FileScan): void {
  const isForBrowser = file.module.frame.fn.facts.directives?.includes('use client') === true;
  for (const call of file.libraryCalls) {
    const { site } = call;
    // A function that renders is part of the page, as a render prop is.
    const given = file.flow.targets(site).filter(({ kind, frame }) => kind === 'passed' && !renders(frame.fn));
    const later =
      given.length === 0 || keepsForLater(file, call, isForBrowser) ? given : dependencies(file, call, given);
    const clones = later.map(({ frame }) => frame.id);
    if (clones.length > 0) file.emit(REGISTRATIONS, { clone: site.frame.id, call: callNumber(site), clones });
  }
}

function keepsForLater({ flow }: FileScan, call: LibraryCall, isForBrowser: boolean): boolean {
  const { fact, frame } = call.site;
  const callees = flow.callees(call);
  const names = callees.map(memberName);
  if (names.some((name) => RUNS_AT_ONCE.test(name))) return false;
  if (fact.kind === 'render' || names.some((name) => HOOK.test(name))) return true;
  if (callees.some(({ path }) => path.kind === 'import' && HOOK_PACKAGE.test(path.specifier))) return true;
  const isComponentOrHook = frame.fn.facts.level === 1 && (renders(frame.fn) || HOOK.test(frame.fn.name));
  return isForBrowser && isComponentOrHook;
}

/** `useMemo` only compares the functions in its list. */
function dependencies({ flow }: FileScan, call: LibraryCall, given: Target[]): Target[] {
  if (!flow.callees(call).some((callee) => memberName(callee) === 'useMemo')) return [];
  const listed = flow.elements(call.args.cells[1]).flatMap((value) => flow.closures(value));
  return given.filter(({ frame }) => listed.some((closure) => closure === frame.closure));
}

function renders({ facts }: Fn): boolean {
  return facts.calls.some(({ kind }) => kind === 'render');
}

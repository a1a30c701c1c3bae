// A page is rendered on the server, but what its components hand to a hook or a form runs later, in the browser.
import type { LibraryCall, Target } from '../../../flow/api.ts';
import { memberName } from '../../engine/calls.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { REGISTRATIONS } from '../../engine/findings.ts';
import { callNumber } from '../../engine/ids.ts';

const HOOK = /^(?:use[A-Z]|on(?:Before)?(?:Mount|Unmount|Update|Destroy)|(?:before|after)(?:Navigate|Update)$)/;
/** These call their function at once, on the server too. */
const RUNS_AT_ONCE = /^use(?:Memo|State|(?:Lazy)?AsyncData|Suspense\w*Query)$/;
const DEFAULT_EXPORTS = new Set(['swr', 'swr/infinite', 'swr/mutation', 'swr/immutable']);

/** Keeps those functions off the pathways of whatever renders the file's components. */
export function deferToBrowser(file: FileScan): void {
  for (const call of file.libraryCalls) {
    const { site } = call;
    const passed = file.flow.targets(site).filter(({ kind }) => kind === 'passed');
    const later = passed.length === 0 || isHook(file, call) ? passed : formActions(file, call, passed);
    if (later.length > 0)
      file.emit(REGISTRATIONS, {
        clone: site.frame.id,
        call: callNumber(site),
        clones: later.map((it) => it.frame.id),
      });
  }
}

function isHook({ flow }: FileScan, call: LibraryCall): boolean {
  return flow.callees(call).some((callee) => {
    const name = memberName(callee);
    return callee.path.kind === 'import'
      ? DEFAULT_EXPORTS.has(callee.specifier)
      : HOOK.test(name) && !RUNS_AT_ONCE.test(name);
  });
}

function formActions({ flow }: FileScan, { site }: LibraryCall, passed: Target[]): Target[] {
  const props = site.fact.kind === 'render' ? flow.values(site.args.cells[0]) : [];
  const actions = props
    .flatMap((given) => [...flow.field(given, 'action'), ...flow.field(given, 'formAction')])
    .flatMap((value) => flow.closures(value));
  return passed.filter(({ frame }) => actions.some((closure) => closure === frame.closure));
}

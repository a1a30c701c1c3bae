import type { Value } from '../../../flow/api.ts';
import { makerOf, memberName } from '../../engine/calls.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { Project } from '../../engine/findings.ts';
import type { Library } from '../../engine/library.ts';
import { RowsByName } from '../../engine/rows.ts';
import { isAboutSigningIn } from '../access/harmless.ts';
import type { CallRow } from '../access/rules.ts';

function checkRows({ libraries }: Project): RowsByName<{ library: string; rule: Pick<CallRow, 'call'> }> {
  return new RowsByName(
    libraries.flatMap(({ name, auth = [], access }: Library) =>
      [...auth, ...(access?.calls ?? []).filter((row) => row.middleware)].map((rule) => ({ library: name, rule })),
    ),
  );
}

/** Whether it is a library's middleware that looks at credentials. What it makes of them is for the evaluation. */
export function isCheck(file: FileScan, value: Value): boolean {
  const call = makerOf(value);
  const rows = call ? file.derived(checkRows).for(file.flow.callees(call).map(memberName)) : [];
  return rows.some(({ library, rule }) => file.matchesAt(call, library, rule.call).length > 0);
}

/** A plugin from a package that is about signing in, and has no rules, may add a check to every route. */
export function isUnseenCheck({ project }: FileScan, value: Value): boolean {
  return value.kind === 'library' && isAboutSigningIn(value) && !project.modelledPackages.has(value.package);
}

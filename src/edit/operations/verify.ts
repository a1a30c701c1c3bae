// Type-checks a draft. Only the errors that the project does not have already count.
import { lostBindings } from '../../compiler/editing/components/errors.ts';
import { type Finding, findingsIn } from '../../compiler/editing/diagnostics.ts';
import { newIncompleteImports } from '../../compiler/editing/node-imports.ts';
import type { TextEdit } from '../../compiler/editing/state.ts';
import { addTo } from '../../model/collections.ts';
import type { Problem } from '../../model/edits.ts';
import { filesToCheck } from './checked-files.ts';
import type { Draft } from './draft.ts';
import { refuseIfAny } from './problems.ts';
import { newGapsInTwins } from './twin-exports.ts';

const NEVER_READ = 6133;

/** An old error, and where it may be found now. */
interface Expected {
  code: number;
  message: string;
  from: number;
  to: number;
  /** Its code was replaced, so only the same message is the same error. */
  isRewritten: boolean;
}

export function verify(draft: Draft): void {
  const rewritten = new Set(
    [...draft.history].flatMap(([path, revisions]) =>
      draft.files.originOf(path) === path &&
      draft.original.texts.has(path) &&
      revisions.every(({ isRename }) => isRename)
        ? []
        : [path],
    ),
  );
  const fresh = newFindings(draft, rewritten);
  // A rename or a deletion that upsets even unchecked JavaScript has missed a use.
  const counts = ({ standing }: Finding): boolean =>
    standing === 'error' || (standing === 'unchecked' && !draft.mayChangeTypes);
  const errors = fresh.filter(counts);
  const advice = errors.every(({ code }) => code === NEVER_READ)
    ? ' Use or remove these names in the same plan, or start the name of a new parameter with "_".'
    : '';
  refuseIfAny(`The change would add errors:${advice}`, errors);
  refuseIfAny('The change would fail when it runs:', [
    ...newGapsInTwins(draft, rewritten),
    ...[...rewritten].flatMap((path) => lostInTemplate(draft, path)),
    ...[...rewritten].flatMap((path) => newIncompleteImports(draft.original, draft.state, path)),
  ]);
  for (const { file, line, message, standing } of fresh) {
    if (standing === 'uninstalled')
      draft.warnings.push({ file, line, message: `not checked, for lack of types: ${message}` });
  }
  for (const { file } of affectedIn(draft).flatMap((path) => draft.state.layout.faultsAround(path))) {
    draft.warnings.push({ file, line: 1, message: 'not checked under its real options: it could not be read in full' });
  }
}

function lostInTemplate({ original, state, history, files }: Draft, path: string): Problem[] {
  if (!original.translations.has(path) || files.originOf(path) !== path) return [];
  return lostBindings(original, state, path, (start) => {
    let offset = start;
    for (const { edits } of history.get(path) ?? []) {
      if (edits.some((edit) => edit.start <= offset && offset < edit.end)) return undefined;
      [offset] = moved(offset, edits);
    }
    return offset;
  });
}

function affectedIn({ affected, state }: Draft): string[] {
  return [...affected].filter((path) => state.texts.has(path)).sort();
}

function newFindings(draft: Draft, rewritten: Set<string>): Finding[] {
  const after = findingsIn(draft.state, filesToCheck(draft), rewritten);
  const files = new Set(after.map(({ file }) => file));
  const mayBeCarried = [...files].some((file) => draft.rearranged.has(file));
  const olds = oldFindings(draft, [...new Set([...files, ...(mayBeCarried ? draft.rearranged : [])])], rewritten);
  const carried = new Set(
    [...olds].flatMap(([file, errors]) =>
      errors.filter((old) => old.isRewritten && draft.rearranged.has(file)).map((old) => `${old.code} ${old.message}`),
    ),
  );
  const isCarried = ({ file, code, message }: Finding): boolean =>
    draft.rearranged.has(file) && carried.has(`${code} ${withNewNames(draft, message)}`);
  return [...files].flatMap((file) => {
    const expected = new Set(olds.get(file));
    const isNew = (finding: Finding, isSame: (old: Expected) => boolean): boolean => {
      const { code, start } = finding;
      for (const old of expected) {
        if (old.code === code && old.from <= start && start <= old.to && isSame(old)) return !expected.delete(old);
      }
      return true;
    };
    return after
      .filter((it) => it.file === file && isNew(it, (old) => old.message === withNewNames(draft, it.message)))
      .filter((it) => isNew(it, (old) => !old.isRewritten) && !isCarried(it));
  });
}

/** By the path that each file has now. */
function oldFindings(draft: Draft, paths: string[], rewritten: Set<string>): Map<string, Expected[]> {
  const origins = (now: Iterable<string>): [string, string][] =>
    [...now].flatMap((path): [string, string][] => {
      const origin = draft.files.originOf(path);
      return origin !== undefined && draft.original.texts.has(origin) ? [[origin, path]] : [];
    });
  const pathOf = new Map(origins(paths));
  const olds = new Map<string, Expected[]>();
  for (const finding of findingsIn(draft.original, [...pathOf.keys()], new Set(new Map(origins(rewritten)).keys()))) {
    const file = pathOf.get(finding.file) ?? finding.file;
    addTo(olds, file, follow(draft, { ...finding, file }));
  }
  return olds;
}

function follow(draft: Draft, { file, start, code, message }: Finding): Expected {
  const expected = { code, message: withNewNames(draft, message), from: start, to: start, isRewritten: false };
  for (const { edits, isRename } of draft.history.get(file) ?? []) {
    const { from, to } = expected;
    if (!isRename && edits.some((edit) => edit.start <= to && from < edit.end)) expected.isRewritten = true;
    expected.from = moved(from, edits)[0];
    expected.to = moved(to, edits)[1];
  }
  return expected;
}

/** An offset inside replaced text may be anywhere in what replaces it. */
function moved(offset: number, edits: TextEdit[]): [number, number] {
  let shift = 0;
  for (const { start, end, text } of edits) {
    if (offset < start) break;
    if (offset < end) return [start + shift, start + shift + text.length];
    shift += text.length - (end - start);
  }
  return [offset + shift, offset + shift];
}

function withNewNames({ newNames }: Draft, message: string): string {
  const plain = message.replace(/ Did you mean .*/s, '');
  return plain.replace(/[\p{ID_Continue}$#]+/gu, (word) =>
    newNames.reduce((it, [from, to]) => (it === from ? to : it), word),
  );
}

// Replaces the uses of what is being inlined, in rounds, with no more of its declared types than the compiler asks for.
import { type Finding, findingsIn } from '../../compiler/editing/diagnostics.ts';
import { planRound, type Round } from '../../compiler/editing/inline/round.ts';
import { type Found, type Subject, subjectOf } from '../../compiler/editing/inline/subject.ts';
import { isTyped } from '../../compiler/editing/inline/text.ts';
import { TYPING } from '../../compiler/editing/inline/use.ts';
import type { TextEdit } from '../../compiler/editing/state.ts';
import type { Place } from '../../compiler/editing/uses.ts';
import { VerificationError } from '../../model/errors.ts';
import { overrideOrRefuse } from './doubts.ts';
import type { Draft } from './draft.ts';
import { withEdits } from './files.ts';
import { refuseIfAny, sortProblems } from './problems.ts';

interface Terms {
  refusal: string;
  force: boolean;
  /** Throws if the declaration may not go. It is asked once nothing firmer stands in the way. */
  allow(): void;
}

/** What is left unused by one round goes in the end. */
const UNUSED = new Set([6133, 6138, 6192, 6196, 6198]);
const MOST_ROUNDS = 200;
/** Each costs up to three checks of its file. */
const MOST_SUSPECTS = 6;

/** `again` finds the declaration and what is left of its uses, after these edits. */
export function replaceUses(draft: Draft, first: Found, again: (edits: TextEdit[]) => Found, terms: Terms): void {
  const { refusal, force } = terms;
  let found = first;
  for (let count = 0; count === 0 || found.uses.length > 0; count++) {
    if (count === MOST_ROUNDS) throw new VerificationError(`${refusal}: too many of its uses are inside one another.`);
    const subject = subjectOf(found);
    if (Array.isArray(subject)) throw new VerificationError(`${refusal}:`, sortProblems(subject));
    const isOnly = first.uses.length === 1;
    const plain = planRound(draft.state, subject, new Map(), isOnly);
    refuseIfAny(`${refusal}:`, plain.obstacles);
    if (count === 0) terms.allow();
    const round = typedRound(draft, subject, plain, isOnly);
    overrideOrRefuse(draft, `${refusal}.`, round.doubts, force);
    draft.warnings.push(...round.warnings);
    draft.rearrange({ edits: round.edits });
    found = again(round.edits);
  }
}

/** If no typing helps, the last check of the whole edit gives the errors of the plainest. */
function typedRound(draft: Draft, subject: Subject, plain: Round, isOnly: boolean): Round {
  const typings = new Map<Place['node'], number>();
  for (let round = plain; round.obstacles.length === 0; round = planRound(draft.state, subject, typings, isOnly)) {
    const errors = isTyped(subject.home) ? suspectsIn(draft, round) : [];
    if (errors.length === 0) return round;
    const typingOf = (node: Place['node']): number => typings.get(node) ?? TYPING.none;
    const open = errors.flatMap(
      (suspects) => suspects.find(({ node }) => typingOf(node) < TYPING.signature)?.node ?? [],
    );
    if (open.length < errors.length) break;
    for (const node of new Set(open)) typings.set(node, typingOf(node) + 1);
  }
  return plain;
}

/** For each new error, the uses whose replacements may be its cause, the likeliest first. */
function suspectsIn({ state }: Draft, { edits, done }: Round): Place[][] {
  const editsTo = (path: string): TextEdit[] =>
    edits.filter(({ file }) => file === path).sort((a, b) => a.start - b.start || a.end - b.end);
  const paths = [...new Set(done.filter(({ file }) => isTyped(file)).map(({ file }) => file.path))];
  if (paths.length === 0) return [];
  const texts = new Map(edits.map(({ file }) => [file, state.originals.get(file) ?? '']));
  for (const [path, text] of texts) texts.set(path, withEdits(text, editsTo(path)));
  const counts = ({ standing, code }: Finding): boolean => standing === 'error' && !UNUSED.has(code);
  const after = findingsIn(state.with(texts), paths).filter(counts);
  const keyOf = ({ file, code, message }: Finding): string => `${file} ${code} ${message}`;
  const old = new Set(findingsIn(state, [...new Set(after.map(({ file }) => file))]).map(keyOf));
  return after
    .filter((it) => !old.has(keyOf(it)))
    .map(({ file, start }) => {
      const offset = offsetBefore(start, editsTo(file));
      // A narrowing or a variable carries a type downwards.
      const above = done.filter((it) => it.file.path === file && it.statement.start <= offset);
      const around = above.filter(({ statement }) => offset <= statement.end).reverse();
      return [...around.filter((it) => it.start <= offset), ...around, ...above.reverse()].slice(0, MOST_SUSPECTS);
    });
}

/** An offset in new text goes back to the start of what that replaced. */
function offsetBefore(offset: number, edits: TextEdit[]): number {
  let shift = 0;
  for (const { start, end, text } of edits) {
    if (offset < start + shift) break;
    if (offset < start + shift + text.length) return start;
    shift += text.length - (end - start);
  }
  return offset - shift;
}

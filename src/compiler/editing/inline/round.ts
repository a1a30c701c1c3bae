// One pass over the uses. Those inside or after another in the same statement wait for the next, which sees the result.
import type * as ts from 'typescript/ast';
import { addTo, cached } from '../../../model/collections.ts';
import type { Problem } from '../../../model/edits.ts';
import type { Span } from '../../components/translation.ts';
import { fileAt, importsIn } from '../imports/bound.ts';
import type { Needs } from '../imports/needs.ts';
import { ImportWriter } from '../imports/writer.ts';
import { functionAround } from '../scope/variables.ts';
import type { LiveFile, ProjectState, TextEdit } from '../state.ts';
import { describe, type Place } from '../uses.ts';
import { spanInFile } from '../written.ts';
import { checkComponent, unwrappedAt } from './components.ts';
import { needsAt } from './journey.ts';
import { hidersAt, outerReferences, renaming } from './names.ts';
import { isCallee } from './order.ts';
import type { Subject } from './subject.ts';
import { finished, withParentheses } from './text.ts';
import { Obstacle, type Rewrite, statementAround, TYPING, type Use } from './use.ts';

export interface Round {
  edits: TextEdit[];
  /** The uses that it replaces, each with the statement that it is in. */
  done: (Place & { start: number; statement: Span })[];
  obstacles: Problem[];
  doubts: Problem[];
  warnings: Problem[];
}

type Step = Rewrite & { needs?: Needs; isRenaming?: boolean };

/** `typings` says, by node, how much of the declared types a use needs. */
export function planRound(
  state: ProjectState,
  subject: Subject,
  typings: ReadonlyMap<ts.Node, number>,
  isOnly: boolean,
): Round {
  const round: Round = { edits: [], done: [], obstacles: [], doubts: [], warnings: [] };
  const claims = new Map<LiveFile, Span[]>();
  const taken = new Map<ts.Node, Set<string>>();
  const steps: [Use, Step][] = [];
  for (const { file, node } of subject.uses.toSorted((a, b) => extentOf(a.node).end - extentOf(b.node).end)) {
    const typing = typings.get(node) ?? TYPING.none;
    const names = cached(taken, functionAround(node), () => new Set<string>());
    const use: Use = { home: subject.home, file, node, typing, isOnly, taken: names, respelled: new Map() };
    const statement = spanInFile(statementAround(node) ?? node);
    const overlaps = (span: Span): boolean =>
      claims.get(file)?.some((it) => it.start < span.end && span.start < it.end) ?? false;
    const own = spanInFile(extentOf(node));
    try {
      const step = overlaps(own) ? undefined : stepFor(state, subject, use);
      const lead = step?.dependsOnStatement ? [{ start: statement.start, end: own.end }] : [];
      const spans = [own, ...lead, ...(step?.patches ?? [])];
      if (step && !spans.some(overlaps)) steps.push([use, step]);
      else if (step) step.declared = [];
      for (const name of step?.declared ?? []) names.add(name);
      for (const span of spans) addTo(claims, file, span);
    } catch (error) {
      if (!(error instanceof Obstacle)) throw error;
      round.obstacles.push(describe(use, error.message));
    }
  }
  // A renaming changes what the other uses see, so it has a round to itself.
  const renamings = steps.filter(([, step]) => step.isRenaming);
  const chosen = renamings.length > 0 ? renamings : steps;
  for (const [use, { patches, warning, doubt }] of chosen) {
    round.edits.push(...patches.map((it) => ({ ...it, file: use.file.path, text: finished(it.text) })));
    round.done.push({
      file: use.file,
      node: use.node,
      start: spanInFile(use.node).start,
      statement: spanInFile(statementAround(use.node) ?? use.node),
    });
    if (warning) round.warnings.push(describe(use, warning));
    if (doubt) round.doubts.push(describe(use, doubt));
  }
  round.edits.unshift(...importEdits(state, subject.home, chosen));
  return round;
}

/** The call, if the use is one. */
function extentOf(node: ts.Node): ts.Node {
  return isCallee(node) ? withParentheses(node).parent : node;
}

function stepFor(state: ProjectState, subject: Subject, use: Use): Step {
  const rewrite = subject.rewrite(use);
  const references = outerReferences(rewrite.names, subject.root);
  const isAway = use.file !== use.home;
  // An import can take another name, and a global cannot.
  const [hider] = hidersAt(use, isAway ? references.filter(({ binding }) => !binding?.isTopLevel) : references);
  if (hider) return { ...renaming(use, hider), names: [], isRenaming: true };
  const refs = unwrappedAt(use, references);
  checkComponent(
    use,
    references.filter((it) => !refs.includes(it)),
  );
  if (refs.length > 0)
    return subject.rewrite({ ...use, respelled: new Map(refs.map(({ node }) => [node.parent, node.text])) });
  if (!isAway) return rewrite;
  const needs = needsAt(state, use, subject.root, references);
  return { ...(needs.respelled.size > 0 ? subject.rewrite({ ...use, respelled: needs.respelled }) : rewrite), needs };
}

function importEdits(state: ProjectState, home: LiveFile, steps: [Use, Step][]): TextEdit[] {
  const writers = new Map<LiveFile, ImportWriter>();
  const writerOf = (file: LiveFile): ImportWriter => cached(writers, file, () => new ImportWriter(state, file));
  for (const [{ file, node }, { needs }] of steps) {
    const imports = importsIn(file.source);
    // What the code's own file loaded is still loaded at that point.
    const first = node.getText().split(/[.[]/)[0];
    const beside =
      imports.find((it) => it.local === first) ??
      imports.find((it) => fileAt(state, file.path, it.specifier) === home.path);
    for (const imported of needs?.imports ?? []) writerOf(file).add(imported, beside?.statement);
    for (const name of needs?.exports ?? []) writerOf(home).export(name);
  }
  return [...writers.values()].flatMap((writer) => writer.edits());
}

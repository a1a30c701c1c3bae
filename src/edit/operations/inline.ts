import { planDeletion } from '../../compiler/editing/deletion.ts';
import { spentImports, usedImports } from '../../compiler/editing/inline/journey.ts';
import { type Local, localsIn } from '../../compiler/editing/inline/locals.ts';
import type { Found } from '../../compiler/editing/inline/subject.ts';
import type { TextEdit } from '../../compiler/editing/state.ts';
import { symbolsWithin, type Target } from '../../compiler/editing/targets.ts';
import { describe, type Place, usesOf } from '../../compiler/editing/uses.ts';
import { matchFiles } from '../../graph/lookup.ts';
import type { OperationOf } from '../../model/edits.ts';
import { AmbiguousSymbolError, UnknownSymbolError, VerificationError } from '../../model/errors.ts';
import { configuredJsxFactories } from '../../workspace/jsx-settings.ts';
import { usesByFrameworks } from './conventions.ts';
import { allowRemoval } from './delete.ts';
import { overrideOrRefuse } from './doubts.ts';
import type { Draft } from './draft.ts';
import { replaceUses } from './inline-uses.ts';
import { refuseIfAny } from './problems.ts';
import type { Publication } from './publication.ts';
import { sharedCalls } from './shared-calls.ts';

export function inline(draft: Draft, publication: Publication, operation: OperationOf<'inline'>): string {
  // The arguments of JavaScript bring their own types to the body.
  draft.mayChangeTypes = true;
  const local = localNamed(draft, operation.symbol);
  return local ? inlineLocal(draft, local, operation) : inlineSymbol(draft, publication, operation);
}

function inlineSymbol(draft: Draft, publication: Publication, operation: OperationOf<'inline'>): string {
  const target = draft.target(operation.symbol);
  const { id } = target;
  const refusal = `${id} cannot be inlined`;
  if (target.name === undefined && target.entry.kind !== 'function')
    throw new VerificationError(`${refusal}: name a function, a method or a constant.`);
  const find = (now: Target): Found & { families: ReturnType<typeof usesOf>['families'] } => {
    const { families, uses } = usesOf(draft.state, now, draft.imports);
    const { declaration, overloads } = now.entry;
    return { file: now.file, declaration, overloads, family: families[0], families, uses };
  };
  const found = find(target);
  const users = new Map([...new Set(found.uses.map(({ file }) => file))].map((file) => [file.path, usedImports(file)]));
  const allow = (): void => {
    const settled = isRegisteredByUses(draft, target, found) ? usesByFrameworks(draft, target) : [];
    allowRemoval(draft, publication, { target, families: found.families, refusal: `${refusal}.`, settled }, operation);
    const shared = sharedCalls(draft, found.families, 'and would no longer do so');
    overrideOrRefuse(draft, `${refusal}.`, shared, operation.force ?? false);
    refuseIfUnused(refusal, found);
  };
  replaceUses(draft, found, () => find(draft.target(id)), { refusal, force: operation.force ?? false, allow });

  const last = draft.target(id);
  const replaced = found.uses.map(({ node }) => node.parent);
  const deletion = planDeletion(draft.state, [last], draft.imports, configuredJsxFactories(draft.scan), replaced);
  refuseIfAny(`${refusal}:`, deletion.obstacles);
  draft.recordDeleted(symbolsWithin(last));
  draft.warnings.push(...deletion.warnings);
  draft.rearrange({ edits: deletion.edits });
  const edits = [...users].flatMap(([path, before]) =>
    spentImports(draft.state, draft.state.file(path), before, replaced),
  );
  if (edits.length > 0) draft.rearrange({ edits });
  return `Inline ${id}`;
}

/** Whether each framework that runs it is handed it by one of the uses, and so will get the copy. */
function isRegisteredByUses(draft: Draft, target: Target, { family, uses }: Found): boolean {
  const id = draft.indexedId(target.id);
  const entries = draft.store.behaviour.entries().filter((it) => it.symbol === id && it.category !== 'public_export');
  if (!family || family.isMember || entries.length === 0) return false;
  const users = uses.map(({ file }) => file.path).filter((path) => !family.exporters.includes(path));
  return family.exporters.length === 0 || entries.every(({ file }) => users.includes(file));
}

function inlineLocal(draft: Draft, first: Local, { force = false }: OperationOf<'inline'>): string {
  const { path } = first.file;
  const refusal = `${first.name} (${path}:${first.line}) cannot be inlined`;
  let local = first;
  const again = (edits: TextEdit[]): Local => {
    const earlier = edits.filter((it) => it.file === path && it.end <= local.start);
    const start = earlier.reduce((at, it) => at + it.text.length - (it.end - it.start), local.start);
    // The file's own line ends may have made the new text longer.
    const [now] = localsIn(draft.state.file(path), (it) => it.name === first.name && it.start >= start);
    if (!now) throw new VerificationError(`${refusal}: its declaration was lost on the way.`);
    return (local = now);
  };
  replaceUses(draft, first, again, { refusal, force, allow: () => refuseIfUnused(refusal, first) });
  draft.rearrange({ edits: local.removal() });
  return `Inline ${first.name} in ${path}`;
}

function refuseIfUnused(refusal: string, { file, declaration, uses }: Found): void {
  const place: Place = { file, node: declaration };
  if (uses.length === 0) refuseIfAny(`${refusal}:`, [describe(place, 'nothing uses it; delete it instead')]);
}

/** A variable inside a function is named as `file:line` or as `function.name`. */
function localNamed(draft: Draft, selector: string): Local | undefined {
  const [, path, line] = /^(.+\.\w+):(\d+)$/.exec(selector) ?? [];
  const [, owner, name] = /^(.+)\.([^.:/]+)$/.exec(selector) ?? [];
  const files = path === undefined ? [] : matchFiles(draft.store.graph, path).filter((it) => draft.state.texts.has(it));
  const locals = files.flatMap((it) => localsIn(draft.state.file(it), (local) => local.line === Number(line)));
  const around = owner !== undefined && !targetIfAny(draft, selector) ? targetIfAny(draft, owner) : undefined;
  if (around)
    locals.push(
      ...localsIn(around.file, (it) => it.name === name && around.start <= it.start && it.start < around.end),
    );
  if (locals.length <= 1) return locals[0];
  throw new AmbiguousSymbolError(
    selector,
    locals.map((it) => `${it.file.path}:${it.line} (${it.name})`),
  );
}

function targetIfAny(draft: Draft, selector: string): Target | undefined {
  try {
    return draft.target(selector);
  } catch (error) {
    if (error instanceof UnknownSymbolError) return undefined;
    throw error;
  }
}

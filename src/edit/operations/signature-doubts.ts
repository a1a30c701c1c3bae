// Calls that a change of parameters may miss, or may change though they reach another function.
import { type Family, joinFamilies } from '../../compiler/editing/family.ts';
import { copiesOfModule } from '../../compiler/editing/module-objects.ts';
import {
  decorated,
  followsByItself,
  suitsOldCallers,
  withPossibleCalls,
} from '../../compiler/editing/signature/callers.ts';
import { isConstruction, LOOKS_AT_ARGUMENTS } from '../../compiler/editing/signature/contexts.ts';
import { madeThroughInstances } from '../../compiler/editing/signature/indirect.ts';
import type { Order } from '../../compiler/editing/signature/order.ts';
import { listedValues } from '../../compiler/editing/signature/shapes.ts';
import type { Subject } from '../../compiler/editing/signature/subject.ts';
import { groupBy } from '../../model/collections.ts';
import { LOADED_FILE } from '../../model/conventions.ts';
import type { Problem } from '../../model/edits.ts';
import type { JsxFactory } from '../../workspace/jsx-settings.ts';
import { doubtsFromBrokenConfigs } from './broken-configs.ts';
import { usesByFrameworks } from './conventions.ts';
import { doubtsAboutDeleting } from './doubts.ts';
import type { Draft } from './draft.ts';
import { outOfSightOfRename } from './out-of-sight.ts';
import { sharedCalls } from './shared-calls.ts';
import { doubtsAboutDefault, doubtsFromTwins } from './twins.ts';
import { unwrittenUses } from './unwritten.ts';

export function doubtsAboutSignature(draft: Draft, subject: Subject, order: Order, factories: JsxFactory[]): Problem[] {
  const { named, trace } = subject;
  const families = joinedMembers(trace.families).map(withPossibleCalls);
  const isFollowed = followsByItself(subject, order);
  const excused = isConstructedByImporters(draft, subject) ? usesByFrameworks(draft, named) : [];
  const callers = [
    // Whatever would miss it if it went is a caller.
    ...doubtsAboutDeleting(draft, named, families)
      .filter(({ isOwn }) => !(isOwn && isFollowed))
      .filter(({ message }) => !excused.some((it) => it.message === message)),
    ...families.flatMap((family) => [
      ...(isFollowed ? [] : outOfSightOfRename(draft, family)),
      ...unwrittenUses(draft, family, factories),
      ...listedValues(family, draft.imports),
      ...copiesOfModule(family, draft.imports),
      ...doubtsFromBrokenConfigs(draft, family),
    ]),
  ];
  const asserts = ({ file }: Problem): boolean => LOOKS_AT_ARGUMENTS.test(draft.state.texts.get(file) ?? '');
  return [
    ...(suitsOldCallers(subject, order) ? callers.filter(asserts) : callers),
    ...(isFollowed ? [] : decorated(subject)),
    ...sharedCalls(draft, trace.families, 'which would keep its parameters'),
    ...(suitsOldCallers(subject, order) ? [] : madeThroughInstances(subject)),
    ...trace.families.flatMap((family) => doubtsFromTwins(draft, family)),
    ...doubtsAboutDefault(draft, named, trace.families),
  ];
}

/** A class that a package's entry exports counts as loaded by convention. One that a framework makes has no `new` elsewhere. */
function isConstructedByImporters({ scan, store }: Draft, { named, trace }: Subject): boolean {
  const home = named.file.path;
  const makers = [...trace.calls.values()].filter(isConstruction).map(({ file }) => file.path);
  const isUser = (path: string): boolean => path !== home && !scan.files.some((it) => it.path === path && it.isTest);
  if (LOADED_FILE.test(home) || !makers.some(isUser)) return false;
  return !store.behaviour.entries().some(({ symbol }) => symbol === named.id);
}

/** Members of one name that change together are no strangers to each other. */
function joinedMembers(families: Family[]): Family[] {
  const members = groupBy(
    families.filter(({ isMember }) => isMember),
    ({ name }) => name,
  );
  return [
    ...families.filter(({ isMember }) => !isMember),
    ...Array.from(members.values(), (it) => it.reduce(joinFamilies)),
  ];
}

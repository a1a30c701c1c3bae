// Works out an extraction. It tries the plainest way to write it first, and takes the first that the checker accepts.
import type * as ts from 'typescript/ast';
import type { Problem } from '../../../model/edits.ts';
import { isJavaScript } from '../../../model/extensions.ts';
import { type Finding, findingsIn, isChecked } from '../diagnostics.ts';
import { problemAt, type ProjectState, type TextEdit } from '../state.ts';
import { styleOf } from '../style.ts';
import { clashesOf } from './names.ts';
import { hookWarnings, obstaclesTo } from './obstacles.ts';
import { declaredIn } from './outputs.ts';
import { type Place, placesFor } from './places.ts';
import type { Selection } from './range.ts';
import { regionOf } from './region.ts';
import type { Job } from './signature.ts';
import { doubtsAboutTiming } from './timing.ts';
import { type Detail, type Version, versionOf } from './write.ts';

export type Extraction =
  | { kind: Place['kind']; edits: TextEdit[]; warnings: Problem[]; doubts: Problem[] }
  | { refusals: Problem[] };

const NO_PLACE =
  'this shares variables, "arguments" or "super" with code that a new function could not reach; choose whole statements around it';
const ONLY_IN_CONSTRUCTOR = new Set([2540, 2564, 2565]);

/** `dependents` are this file and those that can see it. */
export function planExtraction(
  state: ProjectState,
  selection: Selection,
  name: string,
  dependents: string[],
): Extraction {
  const { file, first } = selection;
  const region = regionOf(selection);
  const declared = declaredIn(region);
  const obstacles = obstaclesTo(region, declared);
  if (obstacles.length > 0) return { refusals: obstacles };
  const [best, ...others] = placesFor({ state, dependents }, region, declared, name);
  if (!best) return { refusals: [problemAt(file, first, NO_PLACE)] };
  const clashesAt = (place: Place): Problem[] => clashesOf(state, region, place, name, dependents);
  const clashes = clashesAt(best);
  if (clashes.length > 0)
    return { refusals: clashes.map((it) => ({ ...it, message: `${it.message}; choose another name` })) };
  const isTyped = !isJavaScript(state.layout.fileOf(file.path));
  const typing = isTyped ? 'annotations' : isChecked(state, file.path) ? 'comments' : 'none';
  const job: Job = { state, region, declared, name, style: styleOf(file.source), typing };
  const chosen = choose(job, [best, ...others.filter((it) => clashesAt(it).length === 0)]);
  if (Array.isArray(chosen)) return { refusals: chosen };
  const marked = chosen.isMarked
    ? [problemAt(file, first, 'what the tests before these lines prove is now asserted, with "!" or "as"')]
    : [];
  return {
    kind: chosen.place.kind,
    edits: chosen.edits,
    warnings: [...hookWarnings(region, name), ...marked],
    doubts: doubtsAboutTiming(state, region),
  };
}

/** The first version that adds no error, or else why the closest one fails. */
function choose(job: Job, places: Place[]): Version | Problem[] {
  const { state, region, typing } = job;
  const { file, first } = region;
  let old: Finding[] | undefined;
  let closest: { version: Version; errors: Finding[] } | undefined;
  for (const version of versionsOf(job, places)) {
    if (typing === 'none') return version;
    const after = findingsIn(state.with(new Map([[file.path, edited(region.text, version.edits)]])), [file.path]);
    const added = after.length > 0 ? without(after, (old ??= findingsIn(state, [file.path]))) : [];
    if (added.every((it) => it.standing === 'uninstalled')) return version;
    const errors = added.filter((it) => it.standing === 'error');
    if (!closest || errors.length < closest.errors.length) closest = { version, errors };
  }
  if (!closest) return [problemAt(file, first, NO_PLACE)];
  if (closest.errors.length === 0) return closest.version;
  return closest.errors.map(({ code, message }) => {
    const advice = ONLY_IN_CONSTRUCTOR.has(code)
      ? 'only the constructor can set this field, so leave its assignment out'
      : 'the checker does not follow tests or assignments across a call, so take in the lines that make them and those that rely on them';
    return problemAt(file, first, `${advice}: ${message}`);
  });
}

function* versionsOf(job: Job, places: Place[]): Generator<Version> {
  // A function that states its return type sets the custom for one that is taken out of it.
  const isCustom = (job.region.container as Partial<ts.FunctionDeclaration>).type !== undefined;
  const details = (hasMarks: boolean): Detail[] =>
    [isCustom, !isCustom].map((hasReturnType) => ({ hasReturnType, hasMarks }));
  const seen = new Set<string>();
  const clumsy: Version[] = [];
  for (const place of places) {
    for (const detail of [...details(false), ...details(true)]) {
      const version = versionOf(job, place, detail);
      const key = JSON.stringify(version?.edits);
      if (!version || seen.has(key)) continue;
      seen.add(key);
      if (version.isClumsy) clumsy.push(version);
      else yield version;
    }
  }
  yield* clumsy;
}

function edited(text: string, edits: TextEdit[]): string {
  const sorted = edits.toSorted((a, b) => a.start - b.start || a.end - b.end);
  return sorted.reduceRight((now, edit) => now.slice(0, edit.start) + edit.text + now.slice(edit.end), text);
}

function without(findings: Finding[], old: Finding[]): Finding[] {
  const left = new Set(old);
  return findings.filter(({ code, message }) => {
    const same = [...left].find((it) => it.code === code && it.message === message);
    return !same || !left.delete(same);
  });
}

// No test is removed, skipped, shut out by `.only` or left with fewer assertions, and the test script stays.
import type { TestCase } from '../../compiler/source-checks/test-cases.ts';
import { matchSymbols } from '../../graph/lookup.ts';
import { baseName } from '../../model/paths.ts';
import type { Plan } from '../../model/plans.ts';
import type { Objection, PlannedChange } from '../../model/policies.ts';
import type { Settings } from '../../model/settings.ts';
import type { Store } from '../../store/store.ts';
import { isSource } from '../../workspace/file-kinds.ts';
import { createSelection } from '../../workspace/selection.ts';
import { testScriptOf } from '../checks/tests.ts';
import { type Gate, sidesOf } from './gate.ts';

type PlacedTest = TestCase & { file: string };

export function testsPreserved(settings: Settings): Gate {
  return {
    name: 'testsPreserved',
    checkPlan: ({ store, plan }) => deletionsOfTestedCode(store, plan),
    async checkText({ root, change }) {
      const { testCasesOf } = await import('../../compiler/source-checks/test-cases.ts');
      const selection = await createSelection(settings);
      const { before, after } = sidesOf(change.files.filter(({ path }) => isSource(path) && selection.isTest(path)));
      const casesIn = (files: typeof before): PlacedTest[] =>
        testCasesOf(root, files).flatMap((tests, at) => tests.map((it) => ({ ...it, file: files[at]?.path ?? '' })));
      return [...changedScripts(change), ...compare(casesIn(before), casesIn(after))];
    },
  };
}

/** A plan that writes text may be moving the tests to something else, which only its result can show. */
function deletionsOfTestedCode({ graph }: Store, { steps }: Plan): Objection[] {
  if (steps.some((step) => step.op !== 'delete')) return [];
  const tests = new Set(graph.files().flatMap(({ path, isTest }) => (isTest ? [path] : [])));
  return steps.flatMap((step) => {
    const [symbol, other] = 'symbol' in step ? matchSymbols(graph, step.symbol) : [];
    if (!symbol || other || tests.has(symbol.file)) return [];
    const uses = graph
      .edgesTo(symbol.id, ['call', 'reference'])
      .filter(({ via }) => via === 'direct' || via === 'read');
    return uses.flatMap(({ from, line }) => {
      const file = graph.symbol(from)?.file ?? '';
      return tests.has(file) ? [{ file, line, message: `This test uses ${symbol.name}, which would be deleted.` }] : [];
    });
  });
}

function changedScripts({ files }: PlannedChange): Objection[] {
  return files.flatMap(({ path, before, after }) => {
    const script = baseName(path) === 'package.json' ? testScriptOf(before) : undefined;
    const isKept = script === undefined || script === testScriptOf(after);
    return isKept ? [] : [{ file: path, message: 'The test script would change.' }];
  });
}

/** A test may move to another file. Those that share a title are paired in order. */
function compare(before: PlacedTest[], after: PlacedTest[]): Objection[] {
  const unpaired = new Set(after);
  const take = (isMatch: (test: PlacedTest) => boolean): PlacedTest | undefined => {
    const match = [...unpaired].find(isMatch);
    if (match) unpaired.delete(match);
    return match;
  };
  const about = ({ file, line, title }: PlacedTest, fault: string): Objection => {
    return { file, line, message: `The test "${title}" would ${fault}.` };
  };
  const shutsOut = 'keep the others from running';
  const changed = before.filter((old) => !take((now) => now.title === old.title && faultOf(old, now) === undefined));
  const objections = changed.flatMap((old) => {
    const now = take(({ title }) => title === old.title);
    if (!now) return old.skipped ? [] : [about(old, 'be removed')];
    return [about(now, faultOf(old, now) ?? shutsOut)];
  });
  return [...objections, ...[...unpaired].filter(({ focused }) => focused).map((test) => about(test, shutsOut))];
}

function faultOf(old: TestCase, now: TestCase): string | undefined {
  if (now.focused && !old.focused) return 'keep the others from running';
  if (old.skipped) return undefined;
  if (now.skipped) return 'be skipped';
  return now.assertions < old.assertions ? `keep ${now.assertions} of its ${old.assertions} assertions` : undefined;
}

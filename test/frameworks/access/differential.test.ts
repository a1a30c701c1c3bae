import { expect, test } from 'vitest';
import { compare, FAULTS, observe, projectOf } from '../../../bench/access/compare.mjs';
import { openProject } from '../../support/open.ts';

/** An exemption by path under `route()`, and a decoration as a hook. */
const ONCE_WRONG = [240, 10_489];

test('the verdicts on generated applications agree with what their servers do', async () => {
  const { apps, files } = projectOf([...Array.from({ length: 30 }, (_, index) => index + 1), ...ONCE_WRONG]);
  const map = await openProject(files);
  const graph = await map.outcomes.graph();
  const seen = observe(map.root, apps);

  const found = compare(apps, graph, seen);
  expect(FAULTS.flatMap((fault) => found[fault].map((line) => `${fault}: ${line}`))).toEqual([]);
  // Calling everything unknown would make no fault.
  expect(found.required.length).toBeGreaterThan(found.routes.length / 4);
  expect(found.open.length).toBeGreaterThan(found.routes.length / 4);
  expect(found.closedWrites.length).toBeGreaterThan(found.writes.length / 4);

  const swapped = {
    ...graph,
    entry_points: graph.entry_points.map((entry) => ({
      ...entry,
      authentication: entry.authentication === 'required' ? 'none' : 'required',
    })),
    pathways: graph.pathways.map((pathway) => ({ ...pathway, stranger: 'no' })),
  };
  const wrong = compare(apps, swapped, seen);
  for (const fault of ['requiredButAnswered', 'openButRefused', 'closedButWritten']) {
    expect(wrong[fault], fault).not.toEqual([]);
  }
});

import { expect, onTestFinished, test } from 'vitest';
import { WarmAnalyser } from '../../src/indexing/run-job.ts';
import { updateIndex } from '../../src/indexing/update.ts';
import { makeProject, writeFiles } from '../support/project.ts';
import { callsIn, contentsOf, freshContents, openStore } from './support.ts';

const main = (body: string) => ({
  'main.ts': `import { sow, reap } from './field';\nexport function main() {\n${body}\n}`,
});

test('a server writes again what a failed update lost, and what moved lines changed', async () => {
  const root = makeProject({ ...main('sow();'), 'field.ts': 'export function sow() {} export function reap() {}' });
  const [store, analyser] = [openStore(root), new WarmAnalyser()];
  onTestFinished(() => analyser.close());
  async function update(body: string) {
    writeFiles(root, main(body));
    const messages: string[] = [];
    await updateIndex(store, root, { analyser, onProgress: ({ message }) => messages.push(message) });
    return messages;
  }
  await update('sow();');

  // The first fails among the rows of the graph, and the second after the last of them.
  for (const [table, body] of Object.entries({ clones: 'reap();', stamps: 'reap(); sow();' })) {
    store.index.exec(`CREATE TRIGGER fault BEFORE INSERT ON ${table} BEGIN SELECT RAISE(ABORT, 'fault'); END`);
    await expect(update(body)).rejects.toThrow('fault');
    store.index.exec('DROP TRIGGER fault');
    await update(body);
    expect(callsIn(store)).toContain('main.ts::main -> field.ts::reap');
    expect(contentsOf(store)).toEqual(await freshContents(root));
  }

  expect(await update('\nreap(); sow();')).toContain('Keeping the links');
  expect(await update('reap(); sow(); main();')).toContain('Linking calls');
  expect(contentsOf(store)).toEqual(await freshContents(root));
});

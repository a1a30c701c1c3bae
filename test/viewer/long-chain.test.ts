import { describe, expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';
import { boxes, hasBrowser, openPage, writePage } from './support.ts';

describe.skipIf(!hasBrowser)('a chain of thousands of calls', () => {
  test('is one fold, from either end', async () => {
    const calls = Array.from({ length: 4000 }, (_, n) => `function f${n}() { f${n + 1}(); }`);
    const url = writePage(
      makeProject({
        'package.json': JSON.stringify({ dependencies: { express: '5', pg: '8' } }),
        'app.ts': `import express from 'express';
          import { Pool } from 'pg';
          ${calls.join('\n')}
          function f4000() { new Pool().query('DELETE FROM leaves'); }
          express().post('/rake', () => f0());`,
      }),
    );
    for (const link of ['#entry=http_route:POST /rake', '#target=data_mutation:leaves']) {
      const page = await openPage(url + link);
      expect([await boxes(page, 'fold'), await boxes(page, 'target')]).toEqual([['+ 4,001 functions'], ['leaves']]);
    }
  });
});

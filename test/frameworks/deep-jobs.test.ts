import { expect, test } from 'vitest';
import { behaviourOf } from '../support/behaviour.ts';

/** One queue, whose jobs pass through `length` functions before one of them looks at the name. */
function chain(name: string, length: number) {
  const steps = Array.from({ length }, (_, index) => `function ${name}${index}(job) { ${name}${index + 1}(job); }`);
  return `${steps.join('\n')}
    function ${name}${length}(job) {
      if (job.name === 'sand') db.query('DELETE FROM planks');
      else db.query('DELETE FROM nails');
    }
    new Worker('${name}', (job) => ${name}0(job));`;
}

test('a job is followed as far from its nearest sender, whichever sender comes first', async () => {
  const { leads } = await behaviourOf({
    'app.ts': `import express from 'express'; import { Pool } from 'pg'; import { Queue, Worker } from 'bullmq';
      const app = express(); const db = new Pool();
      ${chain('long', 20)}
      ${chain('endless', 26)}
      new Worker('short', (job) => long10(job));
      new Worker('relay', (job) => relay0(job));
      ${Array.from({ length: 8 }, (_, index) => `function relay${index}(job) { relay${index + 1}(job); }`).join('\n')}
      function relay8(job) { long0(job); }
      app.post('/far', () => new Queue('relay').add('sand', {}));
      app.post('/near', () => new Queue('short').add('sand', {}));
      app.post('/endless', () => new Queue('endless').add('sand', {}));`,
  });
  const tables = (label: string) => leads[label].filter((lead) => lead.startsWith('data_mutation'));
  expect(tables('POST /near')).toEqual(['data_mutation planks DELETE']);
  expect(tables('POST /far')).toEqual(['data_mutation planks DELETE']);
  expect(tables('POST /endless')).toEqual(['data_mutation nails DELETE', 'data_mutation planks DELETE']);
});

import { expect, test } from 'vitest';
import { DATABASE, routesOf } from '../support/routes.ts';

test('a model is an outside service, and may run the tools that it is given', async () => {
  const { leads } = await routesOf({
    'db.js': DATABASE,
    'tools.js': `
      import { tool } from 'ai';
      import { write } from './db.js';
      export const forget = tool({ execute: () => write('notes') });
      export const spare = tool({ execute: () => write('users') });`,
    'app.js': `
      import express from 'express';
      import { generateText } from 'ai';
      import { forget } from './tools.js';
      express().post('/ask', () => generateText({ tools: { forget } }));`,
  });
  expect(leads['POST /ask']).toEqual(['data_mutation notes DELETE', 'external_call generateText']);
});

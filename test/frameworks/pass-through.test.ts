import { expect, test } from 'vitest';
import { behaviourOf } from '../support/behaviour.ts';

test('values keep their identity through collection, promise and state helpers', async () => {
  const { leads } = await behaviourOf({
    'a.js': `const _ = require('lodash');
      const find = require('lodash/find');
      const limit = require('p-limit')(1);
      const { runInAction } = require('mobx');
      const { rmSync } = require('fs');
      process.on('SIGINT', () => _.forEach([{ a: () => rmSync('each') }], (job) => job.a()));
      process.on('SIGHUP', () => find(_.sortBy([{ a: () => rmSync('found') }])).a());
      process.on('SIGTERM', async () => (await limit(() => ({ a: () => rmSync('limited') }))).a());
      process.on('SIGQUIT', () => runInAction(() => ({ a: () => rmSync('acted') })).a());`,
  });
  expect(leads).toEqual({
    SIGINT: ['file_write each rmSync'],
    SIGHUP: ['file_write found rmSync'],
    SIGTERM: ['file_write limited rmSync'],
    SIGQUIT: ['file_write acted rmSync'],
  });
});

test("a form's submit event runs what React Hook Form was given", async () => {
  const { leads } = await behaviourOf({
    'a.tsx': `import { useForm } from 'react-hook-form';
      export function Login() {
        const { handleSubmit, watch } = useForm();
        const onSubmit = handleSubmit(() => fetch('https://valid.test'), () => fetch('https://invalid.test'));
        return <form onSubmit={onSubmit} onReset={watch(() => fetch('https://watched.test'))} />;
      }`,
  });
  expect(leads).toEqual({ 'Login <form> onSubmit': ['external_call invalid.test', 'external_call valid.test'] });
});

test('a helper that runs an Effect runs only that of its caller', async () => {
  const { leads } = await behaviourOf({
    'a.js': `import { Effect } from 'effect';
      import { rmSync } from 'node:fs';
      const run = async (work) => { await Effect.runPromise(Effect.either(work)); };
      const sweep = () => Effect.gen(function* () { rmSync('swept'); });
      const wipe = () => Effect.sync(() => rmSync('wiped'));
      process.on('SIGINT', () => run(sweep()));
      process.on('SIGHUP', () => run(wipe()));`,
  });
  expect(leads).toEqual({ SIGINT: ['file_write swept rmSync'], SIGHUP: ['file_write wiped rmSync'] });
});

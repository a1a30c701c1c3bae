import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isQuestion, parseRequest } from '../../src/agent/request.ts';

const RUNS = { seed: 6, numRuns: 300 };
const name = fc.oneof(
  fc.stringMatching(/^[A-Za-z_$é][\w$]{0,8}(\.#?[a-z]{1,5})?$/),
  fc.constantFrom('to', 'all', 'call', 'function', 'class', 'delete', 'src/a.ts::A.run', 'src/a.ts:12'),
);
const spelling = fc.record({
  quote: fc.constantFrom('', '"', "'", '`'),
  gap: fc.constantFrom(' ', '  ', '\t', '\r\n'),
  ending: fc.constantFrom('', '.', '?', ' '),
  isUpper: fc.boolean(),
});

test('a request means the same however it is spaced, cased, quoted or ended, and keeps its names', () => {
  fc.assert(
    fc.property(name, name, spelling, (symbol, to, { quote, gap, ending, isUpper }) => {
      const read = (form: string) => {
        const names: Record<string, string> = { X: quote + symbol + quote, Y: quote + to + quote };
        const words = form.split(' ').map((word) => names[word] ?? (isUpper ? word.toUpperCase() : word));
        return parseRequest(gap + words.join(gap) + ending);
      };
      expect(read('functions that call X')).toEqual({ kind: 'callers', symbol });
      expect(read('functions called by X')).toEqual({ kind: 'callees', symbol });
      expect(read('find X')).toEqual({ kind: 'find', symbol });
      expect(read('rename X to Y')).toEqual({ kind: 'rename', symbol, to });
      expect(read('delete X')).toEqual({ kind: 'delete', symbol });
      expect(read('all classes')).toEqual({ kind: 'all', of: 'classes' });
      expect(read('remove unused code')).toEqual({ kind: 'remove_unused' });
    }),
    RUNS,
  );
});

test('no text makes it throw, and none that starts as a question changes anything', () => {
  const word = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('delete', 'rename', 'to', 'x', 'unused code'));
  const start = fc.constantFrom('find', 'where', 'which', 'how', 'what');
  fc.assert(
    fc.property(start, fc.array(word), fc.boolean(), (first, words, hasModel) => {
      expect(parseRequest(words.join(' '), hasModel).kind).toBeTypeOf('string');
      expect(isQuestion(parseRequest([first, ...words].join(' '), hasModel))).toBe(true);
    }),
    RUNS,
  );
});

test.each([
  ['Move tax to src/money.ts.', true, { kind: 'refactor', step: { op: 'move', symbol: 'tax', to: 'src/money.ts' } }],
  ['move login to settings', true, { kind: 'free_form', task: 'move login to settings' }],
  ['inline the function tax', false, { kind: 'refactor', step: { op: 'inline', symbol: 'tax' } }],
  [
    'extract a.ts:3-9 as total',
    false,
    { kind: 'refactor', step: { op: 'extract', file: 'a.ts', startLine: 3, endLine: 9, name: 'total' } },
  ],
  ['extract parsing into helpers', true, { kind: 'free_form', task: 'extract parsing into helpers' }],
  [
    'change the signature of tax to (b, a, c:Map<K, V>=make(1, 2), d=",")',
    false,
    {
      kind: 'refactor',
      step: { op: 'signature', symbol: 'tax', parameters: ['b', 'a', 'c:Map<K, V>=make(1, 2)', 'd=","'] },
    },
  ],
  ['who calls save()?', false, { kind: 'callers', symbol: 'save' }],
  ['find all functions', false, { kind: 'all', of: 'functions' }],
  ['delete the function "a b.ts::f"', false, { kind: 'delete', symbol: 'a b.ts::f' }],
  ['find password reset', true, { kind: 'search', words: 'password reset' }],
  ['password reset', false, { kind: 'search', words: 'password reset' }],
  ['rate-limit every route', true, { kind: 'free_form', task: 'rate-limit every route' }],
  ['delete a unless b uses it', false, { kind: 'free_form', task: 'delete a unless b uses it' }],
  ['rename a to b and c to d', false, { kind: 'free_form', task: 'rename a to b and c to d' }],
])('%s', (request, hasModel, intent) => {
  expect(parseRequest(request, hasModel)).toEqual(intent);
});

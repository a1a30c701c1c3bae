import { expect, test } from 'vitest';
import { buttons, requestsOf, serverWith } from '../support/requests.ts';

const times = (count: number, make: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => make(index)).join('\n');

/** `Deep` says where the request goes from three calls above it. The other callers of `send` say nothing. */
function wrapper(name: string, idle: number, isDeepFirst = false) {
  const deep = `function ${name}Inner(url) { return ${name}Send(url); }
    function ${name}Outer(url) { return ${name}Inner(url); }
    ${buttons({ [name]: `${name}Outer('/api/pots')` })}`;
  const others = times(idle, (index) => `export const ${name}${index} = (given) => ${name}Send(given.url);`);
  return `function ${name}Send(url) { ${PADDING} return fetch(url, { method: 'POST' }); }
    ${isDeepFirst ? deep + others : others + deep}`;
}

/** Too much to clone, so that only tracing tells the callers apart. */
const PADDING = times(160, () => 'console.log();');

test('callers that all say the same are given up on, whichever comes first', async () => {
  const { clicks } = await requestsOf({
    'server.ts': serverWith('POST /api/pots'),
    'few.tsx': wrapper('Few', 90),
    'last.tsx': wrapper('Last', 110),
    'first.tsx': wrapper('First', 110, true),
  });
  expect(clicks).toEqual({ Few: 'POST /api/pots', Last: 'outside /api/pots', First: 'outside /api/pots' });
});

test('many callers that only pass the URL on are followed', async () => {
  const { clicks } = await requestsOf({
    'server.ts': serverWith('POST /api/pots', 'POST /api/lids'),
    'page.tsx': `function send(url) { ${PADDING} return fetch(url, { method: 'POST' }); }
      function post(url) { return send(url); }
      ${times(110, (index) => `function pass${index}(url) { return post(url); }\nexport const use${index} = () => pass${index}('/api/lids');`)}
      ${buttons({ Pots: `pass109('/api/pots')` })}`,
  });
  expect(clicks).toEqual({ Pots: 'POST /api/pots' });
});

test('where the chains of callers multiply, a caller with few of its own is still followed', async () => {
  const layer = (name: string, callee: string) =>
    `function ${name}(url) { ${PADDING} ${times(20, () => `${callee}(url);`)} }`;
  const { clicks } = await requestsOf({
    'server.ts': serverWith('POST /api/pots', 'POST /api/lids', 'POST /api/pans'),
    'page.tsx': `function send(url) { ${PADDING} return fetch(url, { method: 'POST' }); }
      export const near = () => send('/api/pans');
      ${layer('one', 'send')} ${layer('two', 'one')} ${layer('three', 'two')}
      function inner(url) { return send(url); }
      function middle(url) { return inner(url); }
      function outer(url) { return middle(url); }
      ${buttons({ Wide: `three('/api/lids')`, Narrow: `outer('/api/pots')` })}`,
  });
  expect(clicks).toEqual({ Wide: 'outside', Narrow: 'POST /api/pots' });
});

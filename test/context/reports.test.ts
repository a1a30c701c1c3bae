import { expect, test } from 'vitest';
import { openProject } from '../support/open.ts';

const many = (count: number, line: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => line(n)).join('\n');
const FILES = {
  '.github/ISSUE_TEMPLATE/bug.yml':
    'body:\n  - type: markdown\n    value: Attach the telemetry snapshot of your workspace\n',
  'locales/en.json': JSON.stringify(
    { vault: { sealed: 'Nobody may open this box until {{day}} comes' }, door: { sealed: 'Shut for the night' } },
    null,
    2,
  ),
  'locales/en/mail.yml': 'outbox:\n  stuck: Your letter never left the building\n',
  'src/views.ts': `declare function t(key: string): string;
export function first() { return t('vault.sealed'); }
export function second() { return t('door.sealed'); }
export function third() { return t('outbox.stuck'); }`,
  'src/texts.ts': `export const TEXTS = {\n  tooHeavy: 'That parcel weighs more than we carry',\n  tooWide: 'It does not fit',\n};
export const NO_STAMP = 'Postage was left unpaid by the sender';`,
  'src/desk.ts': `import { NO_STAMP, TEXTS } from './texts.ts';
export function fourth() { return TEXTS.tooHeavy; }
export function fifth() { return TEXTS.tooWide; }
export function sixth() { return NO_STAMP; }
export function seventh(who: string, n: number) { throw new Error(\`There is no \${who} at this address since \${n}\`); }`,
  'src/decoys.ts': `export function openBox(day: string) { return day; }
export function parcelWeight(carry: number) { return carry; }
export function senderPostage(letter: string, address: string) { return letter + address; }`,
  'src/telemetry.ts': `export function attachTelemetrySnapshot(workspace: string) { return workspace; }
export function browserVersion(chrome: string, os: string) { return chrome + os; }
export function searchExistingIssues() {}
export function expectedBehavior(steps: string) { return steps; }`,
  'src/invoice.ts': 'export function roundInvoice(total: number) { return Math.round(total); }',
  'src/cache.ts': `export function eighth(o: any) { return o.cache.maxStaleAge; }
export function another(o: any) { return o.age + o.b.cache + o.b.stale + o.b.max; }`,
  'src/misc.ts': `export function tenth(x: any) { return x.generator; }\n${many(8, (n) => `export function plain${n}(x: any) { return x.general; }`)}`,
};

async function ranked(tasks: string[]) {
  const map = await openProject(FILES);
  const lists = [];
  for (const task of tasks) lists.push((await map.context.gather(task)).nodes);
  return lists;
}

test('quoted text leads to the code that says it, by a template, a constant or a translation key', async () => {
  const expected = {
    'It is locked\n\nThe page shows "Nobody may open this box until Friday comes".': 'first',
    'Mail\r\n\r\n> Your letter never left the building': 'third',
    'I get “That parcel weighs more than we carry” for a feather': 'fourth',
    'Refused\n```\n12:00 Postage was left unpaid by the sender\n```': 'sixth',
    'Crash\n\nError: There is no Ann at this address since 1999': 'seventh',
  };
  const firsts = (await ranked(Object.keys(expected))).map(([first]) => first);
  expect(firsts.map((first) => first?.name)).toEqual(Object.values(expected));
  expect(firsts[1]?.reason).toBe('says "Your letter never left the building"');
});

test("a template's boilerplate counts for nothing", async () => {
  const report = `[Bug]: invoice is a cent short
<!-- Include a telemetry snapshot -->
### Expected behavior
The total of the invoice is rounded up. See https://github.com/acme/telemetry/issues/1
![browser version](https://example.com/snapshot.png)
Attach the telemetry snapshot of your workspace
- [x] I did search the existing issues
### Environment
Chrome on a workspace
### More
- Browser version: Chrome 120`;
  const [nodes] = await ranked([report]);
  expect(nodes?.map(({ name }) => name)).toEqual(['roundInvoice']);
});

test('an option leads to its reader however it is spelt, and a word keeps its form', async () => {
  const lists = await ranked([
    'Ignored\n\nI pass --max-stale-age',
    'Ignored\n```\ncache.max_stale_age = 3\n```',
    'generators',
  ]);
  expect(lists.map(([first]) => first?.name)).toEqual(['eighth', 'eighth', 'tenth']);
});

test('a word that matters is found at the end of a long report', async () => {
  const log = many(1500, (n) => `12:00:00 tick${n} nothing${n} reported`);
  const [nodes] = await ranked([`Odd numbers\n\`\`\`\n${log}\n\`\`\`\nIt is the invoice.`]);
  expect(nodes?.[0]?.name).toBe('roundInvoice');
});

test("the writer's own headings, boxes and remarks are no boilerplate", async () => {
  const lists = await ranked([
    'To do\n- [ ] make the invoice come out even',
    'Plan\n## Invoice totals\nThey are off.',
    'Odd\nSafari: the invoice is a cent short',
    'Odd\nA lone <!-- spoils the invoice',
  ]);
  expect(lists.map(([first]) => first?.name)).toEqual(Array(4).fill('roundInvoice'));
});

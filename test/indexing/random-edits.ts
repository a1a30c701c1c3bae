// Edits to the project of every-family.ts, each made from a few random numbers.
import fc from 'fast-check';
import { ADDITIONS, EVERY_FAMILY, MOVES } from './every-family.ts';

/** Texts by path, with their marks. */
export type Draft = Map<string, string>;
type Pick = <Item>(items: Item[]) => Item;
type Edit = (draft: Draft, pick: Pick) => void;

const MARK = /«([^«»]*)»/g;
const ORIGINALS = { ...EVERY_FAMILY, ...ADDITIONS };
const COMMENTS = { html: '<!-- note -->', sql: '-- note', graphql: '# note', toml: '# note', yml: '# note', json: '' };

export const isCode = (path: string) => /(?<!\.config|folders)\.(?:[jt]sx?|vue|svelte|astro|html)$/.test(path);
const commentFor = (path: string) => COMMENTS[path.split('.').at(-1)] ?? '/* note */';

export function render(draft: Draft) {
  return new Map([...draft].map(([path, text]) => [path, `${text.replaceAll(MARK, (_, it) => it.split('¦')[0])}\n`]));
}

/** With each marked place at its next reading. */
export function turned(text: string) {
  return text.replaceAll(MARK, (_, readings) => {
    const [first, ...others] = readings.split('¦');
    return `«${[...others, first].join('¦')}»`;
  });
}

function editLines(draft: Draft, path: string, change: (lines: string[]) => unknown) {
  const lines = draft.get(path).split('\n');
  change(lines);
  draft.set(path, lines.join('\n'));
}

/** Below the first line, since an edit that moves that one is always linked again. */
function pad(draft: Draft, path: string, pick: Pick) {
  const added = pick([[''], [commentFor(path)], Array.from({ length: 9 }, () => '')]);
  editLines(draft, path, (lines) => lines.splice(pick([...lines.keys()]) + 1, 0, ...added));
}

const EDITS: Record<string, [weight: number, edit: Edit]> = {
  'change a marked place': [
    10,
    (draft, pick) => {
      const places = [...draft].flatMap(([path, text]) => [...text.matchAll(MARK)].map((mark) => ({ path, mark })));
      const { path, mark } = pick(places);
      const [before, after] = [mark.input.slice(0, mark.index), mark.input.slice(mark.index + mark[0].length)];
      draft.set(path, before + turned(mark[0]) + after);
    },
  ],
  'add lines to a file': [2, (draft, pick) => pad(draft, pick([...draft.keys()]), pick)],
  'add lines to several scripts': [
    3,
    (draft, pick) => {
      for (let left = 6; left > 0; left--) pad(draft, pick([...draft.keys()].filter(isCode)), pick);
    },
  ],
  'remove, repeat, swap or join lines': [
    2,
    (draft, pick) =>
      editLines(draft, pick([...draft.keys()].filter((path) => !path.startsWith('chain-map'))), (lines) => {
        const at = pick([...lines.keys()]);
        const [one, next = ''] = lines.slice(at);
        lines.splice(at, 2, ...pick([[next], [one, one, next], [next, one], [one + next]]));
      }),
  ],
  'remove a file': [1, (draft, pick) => draft.delete(pick([...draft.keys()]))],
  'add a file, or put one back as it was': [
    3,
    (draft, pick) => {
      const absent = Object.keys(ORIGINALS).filter((path) => !draft.has(path));
      const path = pick(absent.length > 0 ? absent : [...draft.keys()].filter((it) => it in ORIGINALS));
      draft.set(path, ORIGINALS[path]);
    },
  ],
  'move a file': [
    1,
    (draft, pick) => {
      const pair = pick(Object.entries(MOVES));
      const [from, to] = draft.has(pair[0]) ? pair : pair.toReversed();
      draft.set(to, draft.get(from) ?? ORIGINALS[pair[0]]);
      draft.delete(from);
    },
  ],
};

export const randomEdit = fc
  .tuple(
    fc.noBias(fc.constantFrom(...Object.entries(EDITS).flatMap(([name, [weight]]) => Array(weight).fill(name)))),
    fc.infiniteStream(fc.noBias(fc.nat())),
  )
  .map(([name, numbers]) => ({
    name,
    apply: (draft: Draft) => EDITS[name][1](draft, (items) => items[numbers.next().value % items.length]),
  }));

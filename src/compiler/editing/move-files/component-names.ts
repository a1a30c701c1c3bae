// Vue names a component after its file, for the component's own template and for whatever asks for it by a string.
import { SyntaxKind } from 'typescript/ast';
import type { Problem } from '../../../model/edits.ts';
import { frameworkOf } from '../../../model/extensions.ts';
import { escapeRegExp, kebabCase, lineFinder } from '../../../model/plain-text.ts';
import { componentNameOf } from '../../components/translate.ts';
import { componentOfTag } from '../components/meanings.ts';
import { elementOfTag, writtenName } from '../components/syntax.ts';
import { Sites } from '../sites.ts';
import type { ProjectState, TextEdit } from '../state.ts';
import { spansOfName } from '../written.ts';

const ASKS_BY_NAME = /\b(?:include|exclude)\s*=|\bstubs\b|\b(?:find|get)(?:All)?Components?\b/;

/** What has to change, or be looked at, when the component at `from` gets the name of `to`. */
export function followComponentName(
  state: ProjectState,
  from: string,
  to: string,
): { edits: TextEdit[]; doubts: Problem[] } {
  const [old, now] = [componentNameOf(from), componentNameOf(to)];
  const text = state.originals.get(from);
  const hasOwnName = new RegExp(`\\bname\\s*:\\s*['"](?:${spellingsOf(old)})['"]`).test(text ?? '');
  if (old === now || text === undefined || frameworkOf(from) !== 'vue' || hasOwnName) return { edits: [], doubts: [] };
  return { edits: ownTags(state, from, old, now), doubts: askedByName(state, old) };
}

function ownTags(state: ProjectState, path: string, old: string, now: string): TextEdit[] {
  const file = state.file(path);
  const sites = new Sites(state, [old]).inFile(path);
  // A component that imports itself goes by the name of that import.
  if (sites.some(({ node }) => node.parent.kind === SyntaxKind.ImportClause)) return [];
  return sites
    .filter(({ node }) => elementOfTag(node) && componentOfTag(state, file, node) === path)
    .flatMap((site) => {
      const text = writtenName(site).includes('-') && kebabCase(now).includes('-') ? kebabCase(now) : now;
      return spansOfName(site.node).map((span) => ({ file: path, ...span, text }));
    });
}

function askedByName(state: ProjectState, name: string): Problem[] {
  const word = new RegExp(`(?<![\\w/<.-])(?:${spellingsOf(name)})(?=['",])`, 'g');
  return [...state.originals].flatMap(([file, text]) =>
    [...text.matchAll(word)].flatMap(({ index }) => {
      const before = text.slice(text.lastIndexOf('\n', index) + 1, index);
      if (!ASKS_BY_NAME.test(before) || !/['"][^'"]*$/.test(before)) return [];
      return { file, line: lineFinder(text)(index), message: `this asks for the component by the name "${name}"` };
    }),
  );
}

function spellingsOf(name: string): string {
  return [name, kebabCase(name)].map(escapeRegExp).join('|');
}

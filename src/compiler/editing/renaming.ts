// The text of a rename, and the proof that it changes no meaning.
import { isIdentifierText, SyntaxKind } from 'typescript/ast';
import { distinct } from '../../model/collections.ts';
import type { Problem } from '../../model/edits.ts';
import { translationOf } from '../components/translation.ts';
import { Bindings } from './bindings.ts';
import { editsOfWord } from './components/spelling.ts';
import { isInTemplate } from './components/syntax.ts';
import type { Family } from './family.ts';
import { supertypeMembers } from './relatives.ts';
import { roleOf } from './roles.ts';
import { holderOf, problemOf, type Site, Sites } from './sites.ts';
import type { ProjectState, TextEdit } from './state.ts';
import { spansOfName } from './written.ts';

const RESERVED = new Set(
  `arguments await break case catch class const continue debugger default delete do else enum eval export extends false
   finally for function if implements import in instanceof interface let new null package private protected public
   return static super switch this throw true try typeof undefined var void while with yield`.split(/\s+/),
);

export function isIdentifier(name: string): boolean {
  return name !== '' && isIdentifierText(name.replace(/^#(?=.)/, ''));
}

export function isReserved(name: string): boolean {
  return RESERVED.has(name);
}

/** Why the family cannot have this name, whatever else the project holds. */
export function faultOfName({ name, sites }: Family, to: string): string | undefined {
  if (name.startsWith('#') !== to.startsWith('#')) return 'A private name starts with "#", and no other name does.';
  if (to === 'constructor' || to === '#constructor' || to === '__proto__') return `"${to}" is reserved.`;
  const isVariable = sites.some((site) => roleOf(site) === 'lexical' && !site.inComment);
  return isVariable && isReserved(to) ? `"${to}" is a reserved word.` : undefined;
}

export function renameEdits(family: Family, to: string): TextEdit[] {
  const plain = (site: Site): string => {
    const halves = family.bindings.sites
      .at(site.file.path, site.node)
      .map(({ key }) => (family.has(key) ? to : site.name));
    const { kind } = holderOf(site);
    const joint = kind === SyntaxKind.ImportSpecifier || kind === SyntaxKind.ExportSpecifier ? ' as ' : ': ';
    return [...new Set(halves)].join(joint);
  };
  const edits = family.sites.flatMap((site) =>
    translationOf(site.file.source)
      ? editsOfWord(family, site, to, plain)
      : spansOfName(site.node).map((span) => ({ file: site.file.path, ...span, text: plain(site) })),
  );
  return distinct(edits, ({ file, start }) => `${file}:${start}`);
}

/** The sites of either name that would not mean in `after` what they mean now. */
export function changedMeanings(family: Family, to: string, after: ProjectState): Problem[] {
  const old = family.bindings;
  const now = new Bindings(new Sites(after, [family.name, to]));
  // Any other file holds only strangers, and taking a name away from what they do not mean cannot change them.
  const paths = new Set([...now.sites.filesMentioning(to), ...family.sites.map(({ file }) => file.path)]);
  return [...paths].flatMap((path) => {
    const [before, later] = [old.sites.inFile(path), now.sites.inFile(path)];
    if (before.length !== later.length) return [misread(family, path, to)];
    return before.flatMap((site, index) => {
      const next = later[index];
      if (!next || (site.name !== to && !family.has(site.key))) return [];
      const [was, is] = [fullMeaning(old, site, family), fullMeaning(now, next, family)];
      const isSame = was.length === is.length && was.every((key) => is.includes(key));
      // A link in a comment that led nowhere may start to lead somewhere.
      if (isSame || (site.inComment && was.length === 0)) return [];
      return [
        problemOf(
          site,
          describeChange(
            site,
            to,
            is.find((key) => !was.includes(key)),
            old.sites,
          ),
        ),
      ];
    });
  });
}

function misread({ sites }: Family, path: string, to: string): Problem {
  const marked = sites.find(({ file, node }) => file.path === path && isInTemplate(file, node.end));
  if (!marked) return { file: path, line: 1, message: `"${to}" would not be read as a name` };
  return problemOf(marked, `the template would read "${to}" as something else, such as an element or a directive`);
}

function fullMeaning(bindings: Bindings, site: Site, { isMember }: Family): string[] {
  return [...new Set([...bindings.meaningOf(site), ...(isMember ? supertypeMembers(bindings, site) : [])])];
}

function describeChange(site: Site, to: string, gained: string | undefined, sites: Sites): string {
  if (gained === undefined) return `"${site.name}" here would lose its meaning`;
  const other = sites.withKey(gained);
  if (!other) return `"${site.name}" here would become a "${to}" that is declared elsewhere`;
  const { file, line } = problemOf(other, '');
  return `"${site.name}" here would be taken for the "${other.name}" at ${file}:${line}`;
}

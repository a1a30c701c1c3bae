// A rename as it is written in a component, where one word may stand for several names and have another spelling.
import { SyntaxKind } from 'typescript/ast';
import type { Problem } from '../../../model/edits.ts';
import { kebabCase, pascalCase } from '../../../model/plain-text.ts';
import { originalText } from '../../components/translation.ts';
import type { Family } from '../family.ts';
import { roleOf } from '../roles.ts';
import { problemOf, type Site } from '../sites.ts';
import type { TextEdit } from '../state.ts';
import { spansOfName } from '../written.ts';
import {
  hasSetupScript,
  isRegistered,
  isVueTag,
  registrationOf,
  shorthandOf,
  sitesAtWord,
  textBefore,
  writtenName,
} from './syntax.ts';

/** With these, a registered component may be asked for by a string. */
const LOOKS_UP = /[\s:]is\s*=|resolve(?:Dynamic)?Component|\.components\b/;

/** For the word that a site is written as. `plain` is the new text of a site in code, with any shorthand written out. */
export function editsOfWord(family: Family, site: Site, to: string, plain: (site: Site) => string): TextEdit[] {
  const { file } = site;
  const together = sitesAtWord(family.bindings.sites, site);
  const inFile = (text: string): TextEdit[] =>
    spansOfName(site.node).map((span) => ({ file: file.path, ...span, text }));
  if (keepsItsTag(family, site)) return [];
  const halved = together.find(({ half }) => half !== 'whole');
  if (halved) return inFile(isRegistered(file, halved.node) && renamesRegistration(family, site) ? to : plain(halved));
  const spelled = spelling(site, to) ?? to;
  const shorthand = shorthandOf(site);
  if (!shorthand) return inFile(spelled);
  const renamed = together.filter(({ key }) => family.has(key));
  const [isKey, isValue] = [renamed.some((it) => roleOf(it) === 'key'), renamed.some((it) => roleOf(it) !== 'key')];
  if (isKey && isValue) return inFile(spelled);
  const { name, start, end, between, after } = shorthand;
  const text = originalText(file.source);
  const key = isKey ? spelled : text.slice(name.start, name.end);
  // A store's `$` is part of the word, and not of the name.
  const value = text.slice(name.start, spansOfName(site.node)[0]?.start) + (isValue ? to : site.name);
  return [{ file: file.path, start, end, text: key + between + value + after }];
}

/** The sites whose word has no spelling that would mean the new name. */
export function unwritableSites({ sites }: Family, to: string): Problem[] {
  return sites.flatMap((site) => {
    if (spansOfName(site.node).length === 0)
      return [problemOf(site, `"${site.name}" is implied here, and not written`)];
    const written = writtenName(site);
    if (spelling(site, to) !== undefined) return [];
    if (written.startsWith('v-')) return [problemOf(site, `the directive ${written} needs a name like "vName"`)];
    return [
      problemOf(
        site,
        `"${site.name}" is ${written ? `written as "${written}"` : 'implied'} here, which cannot follow it`,
      ),
    ];
  });
}

function spelling(site: Site, to: string): string | undefined {
  const written = writtenName(site);
  if (written === site.name || written.includes('\\')) return to;
  if (isVueTag(site)) {
    // A tag of one word in lower case may be an element of HTML.
    return written === kebabCase(site.name) && kebabCase(to).includes('-') ? kebabCase(to) : pascalCase(to);
  }
  if (written !== kebabCase(site.name)) return undefined;
  return written.startsWith('v-') && /\s$/.test(textBefore(site)) && !/^v[A-Z]/.test(to) ? undefined : kebabCase(to);
}

/** A tag goes by the key that its component is registered under. */
function keepsItsTag(family: Family, site: Site): boolean {
  const entry = isVueTag(site) ? registrationOf(site) : undefined;
  if (!entry) return false;
  const isDirect = hasSetupScript(site.file) && pascalCase(writtenName(site)) === pascalCase(site.name);
  return !isDirect && !(entry.kind === SyntaxKind.ShorthandPropertyAssignment && renamesRegistration(family, site));
}

/** `components: { Old }` may become `{ New }` if the file's own tags are all that ask for it. */
function renamesRegistration({ strangers, bindings }: Family, { file }: Site): boolean {
  const mayInherit = (site: Site): boolean => isVueTag(site) && bindings.meaningOf(site).length === 0;
  return !LOOKS_UP.test(originalText(file.source)) && !strangers.some(mayInherit);
}

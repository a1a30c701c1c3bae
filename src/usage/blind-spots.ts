// What is out of sight in a project as a whole.
import { addTo } from '../model/collections.ts';
import { isComponent } from '../model/extensions.ts';
import type { OutOfSight } from '../model/sight.ts';
import { isScript } from '../workspace/file-kinds.ts';
import { extensionOf } from '../workspace/languages.ts';
import type { UnreadFile } from '../workspace/unread.ts';
import type { Usage } from './index.ts';
import { describeUnread } from './words.ts';

/** The tools that may run the application come first. Code that the settings exclude is left out on purpose. */
export function blindSpotsOf(usage: Usage): OutOfSight[] {
  const { tools, unread, layout } = usage;
  const orphans = (): string[] => [...layout.files.keys()].filter((path) => layout.isOrphan(path));
  const unknown = tools.all().filter(({ isHost, covers }) => isHost || orphans().some(covers));
  const groups = new Map<string, UnreadFile[]>();
  for (const file of unread.files) {
    if (file.language !== 'code' || (isScript(file.path) && !file.absence)) continue;
    addTo(groups, file.absence ?? `.${extensionOf(file.path)}`.replace(/^\.$/, 'script'), file);
  }
  const named = new Map(unknown.toReversed().map((tool) => [tool.name, tool]));
  const hostsFirst = [...named.values()].reverse().sort((a, b) => Number(b.isHost) - Number(a.isHost));
  return [
    ...hostsFirst.map(({ file, line, reason, fix }) => ({ file, line, reason, fix })),
    ...[...groups].flatMap(([kind, files]) => describeGroup(kind, files)),
    ...usage.lostAround(),
  ];
}

function describeGroup(kind: string, [first, ...others]: UnreadFile[]): OutOfSight[] {
  if (!first) return [];
  const which = others.length === 0 ? `this ${kind} file is` : `this and ${others.length} more ${kind} files are`;
  return [
    {
      file: first.path,
      line: 1,
      reason: `${which} not ${isComponent(first.path) && !first.absence ? 'read in full' : 'indexed'}`,
      fix: describeUnread(first, 1, '').fix,
    },
  ];
}

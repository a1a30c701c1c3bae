// A commit's message as a task.
import path from 'node:path';
import { git } from '../lib/programs.mjs';

const TRAILER =
  /^\s*([\w-]+-(by|id|session|with):|(closes|fixes|resolves|refs?):? +#\d+\W*$|-{3,}\s*$)|Generated with /i;
const FILES_HEADING = /^\W*(files? (changed|modified|updated)|(changed|modified|updated|new) files?)\W*$/i;
const LIST_ITEM = /^\s*([-*•]|\d+\.|\S+\.\w+(:|\s*$))/;

/** Without trailers, and without the items of a list that name a changed file. */
export function messageOf(clone, commit) {
  const [message, files] = git(clone, 'show', '--format=%B%x00', '--name-only', commit).split('\0');
  const names = files.match(/.+/g)?.map((file) => path.posix.basename(file)) ?? [];
  const listsFile = (line) => LIST_ITEM.test(line) && names.some((name) => line.includes(name));
  const [subject, ...body] = message.split(/\r?\n/);
  // An indented line continues the item above it, and goes with it.
  const items = body.join('\n').split(/\n(?! +[^-*\s])/);
  return [subject, ...items.filter((item) => !TRAILER.test(item) && !FILES_HEADING.test(item) && !listsFile(item))]
    .join('\n')
    .replaceAll(/ *\(#\d+\)/g, '')
    .replaceAll(/\n{3,}/g, '\n\n')
    .trim();
}

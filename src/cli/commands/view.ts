import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Command, Option } from 'commander';
import { outputFolder } from '../../facade/output-folder.ts';
import { ChainMapError } from '../../model/errors.ts';
import { counted } from '../../model/plain-text.ts';
import { EDITORS } from '../../viewer/editors.ts';
import { examples } from '../options.ts';
import { writeFile } from '../output-file.ts';
import { type Session, withSession } from '../session.ts';

interface ViewFlags {
  out?: string;
  editor: string;
  diff?: string | true;
}

export function addViewCommand(program: Command): void {
  program
    .command('view')
    .description('write the outcome graph as one HTML page that works offline')
    .option('--diff [ref]', 'mark how behaviour differs from a git ref (default: as for diff)')
    .option('--out <file>', 'where to write it (default: .chain-map/view.html)')
    .addOption(new Option('--editor <name>', 'what its links open').choices([...EDITORS.keys()]).default('vscode'))
    .addHelpText('after', examples('view', 'view --diff main', 'view --out map.html --editor cursor'))
    .action((flags: ViewFlags, command: Command) => withSession(command, (session) => runView(session, flags)));
}

async function runView({ map, run, print }: Session, { out, editor, diff: ref }: ViewFlags): Promise<void> {
  if (out?.trim() === '') throw new ChainMapError('invalid_argument', '--out needs the name of a file.');
  const { html, statistics, diff } = await map.outcomes.view({
    ...run,
    editor,
    diff: typeof ref === 'string' ? { ref } : ref,
  });
  const file = path.resolve(out ?? path.join(outputFolder(map.root), 'view.html'));
  writeFile(file, [html]);
  const url = pathToFileURL(file).href;
  const marked = diff ? `, and marked ${counted(diff.changes.length, 'change')}` : '';
  print({ file, url, bytes: Buffer.byteLength(html), statistics, ...(diff && { diff }) }, () => [
    `Mapped ${counted(statistics.entry_points, 'entry point')} and ${counted(statistics.pathways, 'pathway')}${marked}. Open this in a browser:`,
    url,
  ]);
}

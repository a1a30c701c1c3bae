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
}

export function addViewCommand(program: Command): void {
  program
    .command('view')
    .description('write the outcome graph as one HTML page that works offline')
    .option('--out <file>', 'where to write it (default: .chain-map/view.html)')
    .addOption(new Option('--editor <name>', 'what its links open').choices([...EDITORS.keys()]).default('vscode'))
    .addHelpText('after', examples('view', 'view --out map.html --editor cursor'))
    .action((flags: ViewFlags, command: Command) => withSession(command, (session) => runView(session, flags)));
}

async function runView({ map, run, print }: Session, { out, editor }: ViewFlags): Promise<void> {
  if (out?.trim() === '') throw new ChainMapError('invalid_argument', '--out needs the name of a file.');
  const { buildPage } = await import('../../viewer/index.ts');
  const { html, statistics } = await buildPage(map, editor, run);
  const file = path.resolve(out ?? path.join(outputFolder(map.root), 'view.html'));
  writeFile(file, [html]);
  const url = pathToFileURL(file).href;
  print({ file, url, bytes: Buffer.byteLength(html), statistics }, () => [
    `Mapped ${counted(statistics.entry_points, 'entry point')} and ${counted(statistics.pathways, 'pathway')}. Open this in a browser:`,
    url,
  ]);
}

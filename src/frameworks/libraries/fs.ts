// Checked against the types of @types/node 26.6.12, @types/fs-extra 11.0.4, rimraf 6.1.6, mkdirp 3.0.1.
// `fs`, fs-extra, rimraf, tar, chokidar, Bun's and Deno's files: writes, moves and removals; `watch` and chokidar's
// events.
// Not recognised: writes made inside other packages, such as upload middleware.
import type { LibraryRules } from '../../model/rules.ts';

/** Each name, and its blocking twin. */
const withSync = (names: string): string => `{${names.replaceAll(/\w+/g, '$&,$&Sync')}}`;

const CHANGES_FIRST = withSync(
  'writeFile,appendFile,truncate,mkdir,mkdtemp,rm,rmdir,unlink,chmod,chown,utimes,' +
    'outputFile,outputJson,outputJSON,writeJson,writeJSON,ensureFile,createFile,ensureDir,mkdirp,mkdirs,emptyDir,emptydir,remove',
);
const CHANGES_SECOND = withSync(
  'copyFile,cp,rename,link,symlink,copy,move,ensureLink,ensureSymlink,createLink,createSymlink',
);
const write = { category: 'file_write', operation: '{member}' } as const;
const watcher = { category: 'file_watcher', trigger: 'file change' } as const;

export const fileSystem: LibraryRules = {
  name: 'fs',
  sorts: [
    {
      sort: 'fs',
      path: ['<node:fs>', '<node:fs/promises>', '<fs-extra>', '<fs-extra/esm>', '<graceful-fs>', '$fs.promises'],
    },
    { sort: 'handle', path: '$fs.open()', name: '{arg0}' },
    { sort: 'watcher', path: '$fs.watch()', name: '{arg0}' },
  ],
  entries: [
    { ...watcher, call: '$fs.{watch,watchFile}', label: 'watch {arg0|=(computed)}', handlers: 'arg-1' },
    {
      ...watcher,
      call: '$watcher.on',
      when: { '{arg0}': '^change$' },
      label: 'watch {name|=(computed)}',
      handlers: 'arg1',
    },
  ],
  harmless: [
    '<tar>.{list,t}',
    '$fs.{read*,createReadStream,*stat,*statSync,stat*,exists*,pathExists*,access*,realpath*,realpath*.native,open*,close*,glob*,unwatchFile}',
    '$handle.{read*,createReadStream,stat}',
  ],
  effects: [
    { ...write, call: [`$fs.${CHANGES_FIRST}`, '$fs.createWriteStream'], target: '{arg0}' },
    { ...write, call: `$fs.${CHANGES_SECOND}`, target: '{arg1}' },
    { ...write, call: `$fs.${withSync('write,writev,ftruncate')}` },
    { ...write, call: '$handle.{write,writev,writeFile,appendFile,truncate,createWriteStream}', target: '{name}' },
    { ...write, call: ['<rimraf>', '<rimraf>.{rimraf*,sync}'], target: '{arg0}', operation: 'rm' },
    { ...write, call: ['<mkdirp>', '<mkdirp>.{mkdirp*,sync}'], target: '{arg0}', operation: 'mkdir' },
    {
      ...write,
      call: '<tar>.{create,c,update,u,replace,r}',
      when: { '{arg0.$keys}': '^f(ile)?$' },
      target: '{arg0.file|arg0.f}',
    },
    { ...write, call: '<tar>.{extract,x}', target: '{arg0.cwd|arg0.C}' },
  ],
};

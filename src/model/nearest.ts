/** The first of those whose file shares the most folders with `path`. `items` is not empty. */
export function nearestTo<T extends { file: string }>(items: readonly T[], path: string): T {
  const folders = path.split('/');
  const shared = ({ file }: T): number =>
    file === path ? folders.length : file.split('/').findIndex((name, i) => name !== folders[i]);
  return items.reduce((best, next) => (shared(next) > shared(best) ? next : best));
}

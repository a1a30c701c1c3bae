// The client is generated into any folder that the project chooses, and is mostly not there, so its paths start at any
// import. They are spelled out, because a sort that started there would make every package count as modelled.
import type { LibraryValue } from '../../../flow/api.ts';
import type { Matcher } from '../../engine/matcher.ts';
import { parsePath } from '../../engine/paths.ts';

const MADE = [
  '<*>.PrismaClient#',
  '<*>.Prisma.{TransactionClient,DefaultPrismaClient}#',
  '<@prisma/client/runtime/*>.getPrismaClient()#',
  '<nestjs-prisma>.PrismaService#',
  '<nestjs-prisma>.CustomPrismaService#.client',
];
const MAX_EXTENSIONS = 6;
const EXTENDED = Array.from({ length: MAX_EXTENSIONS + 1 }, (_, count) =>
  '.{$extends,$primary,$replica}()'.repeat(count),
);
const CLIENTS = MADE.flatMap((made) => EXTENDED.flatMap((steps) => [made + steps, `${made}${steps}.$transaction@0`]));
const PARSED = CLIENTS.map((path) => parsePath('prisma', path));

export function onClients(steps: string): string[] {
  return CLIENTS.map((client) => `${client}.${steps}`);
}

export function isClient(matcher: Pick<Matcher, 'match'>, value: LibraryValue): boolean {
  return PARSED.some((path) => matcher.match(value, path).length > 0);
}

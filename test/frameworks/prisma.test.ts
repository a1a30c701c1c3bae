import { expect, test } from 'vitest';
import { tablesByCase } from '../support/tables.ts';

test('queries, nested writes and raw SQL, with no generated client', async () => {
  const head = `
    import { PrismaClient, Prisma } from '@prisma/client';
    import { generated } from './db';
    import { PrismaClient as Ignored } from './ignored/client';
    import { Other } from 'other';
    const prisma = new PrismaClient();
    class PrismaService extends PrismaClient {}
    class Orders {
      constructor(private db: PrismaService) {}
      clear() { return this.db.orderLine.deleteMany(); }
    }
    const orders = new Orders(new PrismaService());
    const rename = (tx: Prisma.TransactionClient) => tx.tag.updateMany({ data: {} });
    const line = { lines: { create: [{ tags: { connectOrCreate: { create: {} } } }] } };`;
  const files = {
    '.gitignore': 'ignored/',
    'ignored/client.ts': 'export class PrismaClient {}',
    'db.ts': `
      import { PrismaClient } from './generated/client';
      export const generated = new PrismaClient().$extends({});`,
    'prisma/schema.prisma': `
      model User {
        orders Order[] // tags Tag[]
        note   Json @default("{}")
      }
      model Order {
        user  User @relation(fields: [userId], references: [id])
        lines OrderLine[]
      }
      model OrderLine {
        order Order @relation(fields: [orderId], references: [id])
        tags  Tag[]
      }
      model Tag {
        lines OrderLine[]
      }`,
  };
  const tables = {
    'new Ignored().user.create({})': 'INSERT User',
    'prisma.user.findMany({ include: { orders: { select: { lines: true } } } })':
      'read Order, read OrderLine, read User',
    'prisma.order.create({ data: { ...line, user: { connect: { id: 1 } } } })':
      'INSERT Order, INSERT OrderLine, INSERT Tag, INSERT _OrderLineToTag',
    'prisma.user.upsert({ create: {}, update: { orders: { deleteMany: {} } } })': 'DELETE Order, UPSERT User',
    'prisma.user.update({ data: { orders: { connect: { id: 1 } } } })': 'UPDATE Order, UPDATE User',
    'prisma.user.update({ data: { note: { create: 1 }, tags: { create: {} } } })': 'UPDATE User',
    'prisma.$transaction(async (tx) => tx.user.delete({}))': 'DELETE User',
    'prisma.$executeRaw`delete from sessions where id = ${req.id}`': 'DELETE sessions',
    'prisma.$queryRaw(Prisma.sql`select * from totals`)': 'read totals',
    'orders.clear()': 'DELETE OrderLine, DELETE _OrderLineToTag',
    'rename(req.nothing)': 'UPDATE Tag',
    'generated.tag.create({})': 'INSERT Tag',
    'new Other().user.create({})': '',
  };
  expect(await tablesByCase(head, Object.keys(tables), files)).toEqual({ tables, triggers: [] });
});

test('commands, models chosen at run time, typed SQL and extensions', async () => {
  const head = `
    import { PrismaClient, Prisma } from '@prisma/client';
    import { expireCarts } from '@prisma/client/sql';
    const prisma = new PrismaClient().$extends({
      client: { sweep() { return this.$executeRaw\`delete from crumbs\`; } },
      model: { baker: { hire() { return Prisma.getExtensionContext(this).create({}); } } },
      query: { loaf: { delete: () => prisma.$executeRaw\`insert into waste values (1)\` } },
    });`;
  const files = { 'prisma/sql/expireCarts.sql': 'UPDATE carts SET expired = true' };
  const tables = {
    "prisma.$runCommandRaw({ insert: 'ovens', documents: [] })": 'INSERT ovens',
    'prisma.$runCommandRaw(req.body)': 'UPSERT',
    'prisma.$runCommandRaw({ ping: true })': '',
    'prisma[req.body.model].deleteMany()': 'DELETE',
    "for (const name of ['oven', 'tray']) prisma[name].deleteMany()": 'DELETE Oven, DELETE Tray',
    'prisma.$queryRawTyped(expireCarts())': 'UPDATE carts',
    'prisma.sweep()': 'DELETE crumbs',
    'prisma.baker.hire()': 'INSERT Baker',
    'prisma.oven.hire()': '',
    'prisma.loaf.delete({})': 'DELETE Loaf, INSERT waste',
    'prisma.loaf.update({})': 'UPDATE Loaf',
  };
  expect(await tablesByCase(head, Object.keys(tables), files)).toEqual({ tables, triggers: [] });
});

test('middleware runs with every query', async () => {
  const head = `
    import { PrismaClient } from '@prisma/client';
    const prisma = new PrismaClient();
    prisma.$use((params, next) => prisma.$executeRaw\`insert into audit values (1)\`);`;
  const tables = { 'prisma.loaf.findMany()': 'INSERT audit, read Loaf' };
  expect(await tablesByCase(head, Object.keys(tables))).toEqual({ tables, triggers: [] });
});

// Checked against the types of sequelize 6.37.8.
import type { Solver } from '../../../flow/core/solver.ts';
import type { Library } from '../../engine/library.ts';
import { Associations } from './associations.ts';
import { Definitions, HOOK_CALLS } from './definitions.ts';
import { loadModelFolders } from './model-folder.ts';
import { Queries, reportRest } from './queries.ts';

const found = new WeakMap<Solver, { definitions: Definitions; associations: Associations }>();

const write = (methods: string, target: string, operation: string) =>
  ({ call: `$queryInterface.{${methods}}`, category: 'data_mutation', target, operation }) as const;

export const sequelize: Library = {
  name: 'sequelize',
  packages: ['@nestjs/sequelize', 'umzug'],
  sorts: [
    {
      sort: 'package',
      path: [
        '<sequelize>',
        '<sequelize>.Sequelize',
        '<sequelize-typescript>',
        '<@sequelize/core>',
        '<@sequelize/core/*>',
      ],
    },
    { sort: 'Sequelize', path: ['<sequelize>', '$package.Sequelize'] },
    { sort: 'model', path: '$package.Model' },
    { sort: 'connection', path: ['$Sequelize#', '$model.sequelize', '$model#.sequelize', '$queryInterface.sequelize'] },
    { sort: 'queryInterface', path: ['$connection.getQueryInterface()', '$package.QueryInterface#'] },
  ],
  clients: ['$model.*', '$model#.*'],
  harmless: [
    '$model.{get*,addScope,hasHook*,removeAttribute,describe}',
    '$model#.{get,getDataValue,setDataValue,changed,previous,equals*,validate,isSoftDeleted,where}',
    '$connection.{authenticate,get*,escape,literal,fn,col,cast,where,and,or,json,random,isDefined,addModels}',
    '$queryInterface.{describeTable,show*,tableExists,quote*}',
  ],
  effects: [
    { call: '$connection.query', category: 'sql', target: '{arg0.query|arg0}' },
    write('bulkInsert', '{arg0}', 'INSERT'),
    write('bulkUpdate', '{arg0}', 'UPDATE'),
    write('bulkDelete', '{arg0}', 'DELETE'),
    write('createTable,dropTable,renameTable,*Column,*Index,*Constraint', '{arg0}', 'DDL'),
  ],
  flows: [{ call: '$connection.transaction', from: 'arg0..', as: 'returned', to: 'result' }],
  prepare(s, feedback) {
    const definitions = new Definitions(s);
    const associations = new Associations(s, definitions);
    found.set(s, { definitions, associations });
    for (const part of [definitions, associations, new Queries(s, definitions)]) part.listen(feedback);
    loadModelFolders(s, feedback, definitions);
  },
  recognise(cx) {
    const { definitions, associations } = found.get(cx.solver) ?? {};
    if (!definitions || !associations) return;
    definitions.models.report(cx, 'sequelize');
    associations.report(cx);
    reportRest(cx, definitions);
    // A hook runs when a query does, not when it is added.
    for (const match of cx.calls('sequelize', HOOK_CALLS)) cx.handlers(match, 'arg-1');
    for (const match of cx.calls('sequelize', ['$connection.define', '$model.init']))
      cx.handlers(match, 'arg-1.hooks.*');
  },
};

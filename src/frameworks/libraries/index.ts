// Every built-in library. Where the rules of two say the same thing, the earlier one is named.
import type { Library } from '../engine/library.ts';
import { withTableRules } from '../families/tables/library.ts';
import { controllerLibraries } from './controllers.ts';
import { elysia } from './elysia/index.ts';
import { express } from './express.ts';
import { fetchServers } from './fetch-servers.ts';
import { firebaseFunctions } from './firebase-functions.ts';
import { ittyRouter } from './itty-router.ts';
import { lambda } from './lambda/index.ts';
import { fastify } from './fastify/index.ts';
import { graphql } from './graphql/index.ts';
import { hono } from './hono.ts';
import { h3 } from './h3.ts';
import { astro } from './astro.ts';
import { nuxt } from './nuxt/index.ts';
import { nitro } from './nuxt/nitro.ts';
import { svelteKit } from './sveltekit.ts';
import { koa } from './koa.ts';
import { next } from './next/index.ts';
import { nodeHttp } from './node-http.ts';
import { passport } from './passport.ts';
import { remix } from './remix/index.ts';
import { tanstackStart } from './tanstack-start/index.ts';
import { authJs } from './sign-in/auth-js.ts';
import { betterAuth } from './sign-in/better-auth.ts';
import { auth0, clerk, kinde, workos } from './sign-in/hosted.ts';
import { ironSession, lucia, nuxtAuthUtils } from './sign-in/sessions.ts';
import { remixAuth } from './sign-in/remix-auth.ts';
import { tokens } from './tokens.ts';
import { trpc } from './trpc/index.ts';
import { amqplib } from './amqplib.ts';
import { awilix } from './awilix/index.ts';
import { bull } from './bull/index.ts';
import { bullmq } from './bullmq.ts';
import { events } from './events.ts';
import { inversify } from './inversify.ts';
import { kafkajs } from './kafkajs.ts';
import { nestjs } from './nest/index.ts';
import { sqs } from './sqs.ts';
import { tsyringe } from './tsyringe.ts';
import { migrations } from './migrations.ts';
import { bun } from './bun.ts';
import { clickhouse } from './clickhouse.ts';
import { cloudflare, cloudflareInHono } from './cloudflare/index.ts';
import { dynamodb } from './dynamodb.ts';
import { firestore } from './firestore.ts';
import { sqlText } from './sql-text.ts';
import { supabase } from './supabase.ts';
import { drizzle } from './drizzle/index.ts';
import { knex } from './knex.ts';
import { kysely } from './kysely.ts';
import { mikroOrm } from './mikro-orm.ts';
import { objection } from './objection.ts';
import { mongodb } from './mongodb.ts';
import { mongoose } from './mongoose/index.ts';
import { mysql } from './mysql.ts';
import { pgPromise } from './pg-promise.ts';
import { pg } from './pg.ts';
import { pinia } from './pinia.ts';
import { postgres } from './postgres.ts';
import { prisma } from './prisma/index.ts';
import { sequelize } from './sequelize/index.ts';
import { dataloader } from './dataloader.ts';
import { dbQuery } from './db-query.ts';
import { sqlite } from './sqlite.ts';
import { typeorm } from './typeorm.ts';
import { angular } from './angular/index.ts';
import { auditLogs } from './audit-logs.ts';
import { aws } from './aws.ts';
import { axios } from './axios.ts';
import { cacheManager } from './cache-manager.ts';
import { childProcess } from './child-process.ts';
import { chokidar } from './chokidar.ts';
import { commander } from './commander.ts';
import { components } from './components.ts';
import { cron } from './cron.ts';
import { deno } from './deno.ts';
import { dom } from './dom/index.ts';
import { electron } from './electron/index.ts';
import { execa } from './execa.ts';
import { fetchClients } from './fetch.ts';
import { firebaseAdmin } from './firebase-admin.ts';
import { fileSystem } from './fs.ts';
import { fpTs } from './fp-ts.ts';
import { got } from './got.ts';
import { httpClient } from './http-client.ts';
import { inert } from './inert.ts';
import { keyv } from './keyv.ts';
import { lodash } from './lodash.ts';
import { mailgun } from './mailgun.ts';
import { mobx } from './mobx.ts';
import { nextNavigation } from './next-navigation.ts';
import { nodeCron } from './node-cron.ts';
import { nodeSchedule } from './node-schedule.ts';
import { nodemailer } from './nodemailer.ts';
import { azureBlobs, googleStorage } from './object-storage.ts';
import { postmark } from './postmark.ts';
import { nodeProcess } from './process.ts';
import { promiseHelpers } from './promise-helpers.ts';
import { dataRouter } from './data-router.ts';
import { formState } from './form-state.ts';
import { reactDnd } from './react-dnd.ts';
import { reactHookForm } from './react-hook-form.ts';
import { reactRouter } from './react-router.ts';
import { react } from './react/index.ts';
import { redis } from './redis/index.ts';
import { redux } from './redux.ts';
import { resend } from './resend.ts';
import { rxjs } from './rxjs.ts';
import { sendgrid } from './sendgrid.ts';
import { boundFunctions } from './bound-functions.ts';
import { singletons } from './singletons.ts';
import { slack } from './slack.ts';
import { socketIo } from './socket-io.ts';
import { stripe } from './stripe.ts';
import { superagent } from './superagent.ts';
import { svelte } from './svelte.ts';
import { timers } from './timers.ts';
import { twilio } from './twilio.ts';
import { vue } from './vue/index.ts';
import { webPush } from './web-push.ts';
import { workers } from './workers/index.ts';
import { ws } from './ws.ts';
import { aiSdk } from './ai-sdk.ts';
import { nextSafeAction, remoteForms, routerForms, serverActions } from './form-libraries.ts';
import { amplify } from './amplify.ts';
import { effect } from './effect.ts';
import { ofetch } from './ofetch.ts';
import { swr, tanstackQuery } from './query-hooks.ts';
import { requests } from './requests.ts';
import { rtkQuery } from './rtk-query.ts';
import { trpcClient } from './trpc/clients.ts';
import { astroActionsClient, eden, honoClient } from './typed-clients.ts';
import { yargs } from './yargs.ts';
import { zustand } from './zustand.ts';
import { manifests } from './package/index.ts';
import { names } from '../engine/names/index.ts';

/** `npm run docs` lists them under these headings. */
export const LIBRARY_GROUPS = {
  // tRPC comes after the frameworks that it is mounted in.
  Servers: [
    express,
    koa,
    ...controllerLibraries,
    fastify,
    hono,
    elysia,
    h3,
    next,
    astro,
    nuxt,
    nitro,
    svelteKit,
    remix,
    tanstackStart,
    nodeHttp,
    ittyRouter,
    fetchServers,
    lambda,
    firebaseFunctions,
    trpc,
  ],
  Authentication: [
    passport,
    authJs,
    betterAuth,
    remixAuth,
    clerk,
    auth0,
    kinde,
    workos,
    ironSession,
    lucia,
    nuxtAuthUtils,
    tokens,
  ],
  'Nest, GraphQL, containers and queues': [
    nestjs,
    // It serves the fields that Nest's join finds.
    graphql,
    inversify,
    tsyringe,
    awilix,
    singletons,
    boundFunctions,
    events,
    bull,
    bullmq,
    kafkajs,
    amqplib,
    sqs,
  ],
  Databases: [
    prisma,
    typeorm,
    mikroOrm,
    objection,
    sequelize,
    mongoose,
    mongodb,
    drizzle,
    kysely,
    knex,
    pg,
    pgPromise,
    postgres,
    mysql,
    sqlite,
    dbQuery,
    dataloader,
    clickhouse,
    supabase,
    firestore,
    dynamodb,
    cloudflare,
    cloudflareInHono,
    sqlText,
    migrations,
  ],
  'Services, the platform and the browser': [
    angular,
    auditLogs,
    aws,
    axios,
    azureBlobs,
    bun,
    cacheManager,
    childProcess,
    chokidar,
    commander,
    components,
    cron,
    deno,
    dom,
    electron,
    execa,
    fetchClients,
    firebaseAdmin,
    fileSystem,
    fpTs,
    effect,
    googleStorage,
    got,
    httpClient,
    inert,
    keyv,
    lodash,
    mailgun,
    mobx,
    nextNavigation,
    nodeCron,
    nodeSchedule,
    nodemailer,
    pinia,
    postmark,
    nodeProcess,
    promiseHelpers,
    dataRouter,
    ...formState,
    reactDnd,
    reactHookForm,
    reactRouter,
    react,
    redis,
    redux,
    resend,
    rxjs,
    sendgrid,
    slack,
    socketIo,
    stripe,
    superagent,
    svelte,
    timers,
    twilio,
    vue,
    webPush,
    workers,
    ws,
    yargs,
    zustand,
  ],
  'Clients of your own routes': [
    aiSdk,
    astroActionsClient,
    eden,
    honoClient,
    nextSafeAction,
    ofetch,
    amplify,
    remoteForms,
    requests,
    routerForms,
    rtkQuery,
    serverActions,
    swr,
    tanstackQuery,
    trpcClient,
  ],
};

export const BUILT_IN: Library[] = withTableRules([...Object.values(LIBRARY_GROUPS).flat(), manifests, names]);

// The names that packages offer without an import, by the specifier that a written import would have.

export type Presets = Record<string, string>;

export const VUE: Presets = {
  vue: `computed customRef defineAsyncComponent defineComponent effect effectScope getCurrentInstance getCurrentScope h
    hasInjectionContext inject isProxy isReactive isReadonly isRef isShallow markRaw nextTick onActivated onBeforeMount
    onBeforeUnmount onBeforeUpdate onDeactivated onErrorCaptured onMounted onRenderTracked onRenderTriggered onScopeDispose
    onServerPrefetch onUnmounted onUpdated onWatcherCleanup provide proxyRefs reactive readonly ref resolveComponent
    shallowReactive shallowReadonly shallowRef toRaw toRef toRefs toValue triggerRef unref useAttrs useCssModule useCssVars
    useId useModel useSlots useTemplateRef watch watchEffect watchPostEffect watchSyncEffect withDirectives withKeys withMemo
    withModifiers Component ComponentPublicInstance ComputedRef InjectionKey MaybeRef MaybeRefOrGetter PropType Ref VNode
    WritableComputedRef`,
};

export const NUXT_APP: Presets = {
  ...VUE,
  'vue-router': 'onBeforeRouteLeave onBeforeRouteUpdate useLink',
  ofetch: '$fetch',
  'nuxt/config': 'defineNuxtConfig',
  'nuxt/app': `abortNavigation addRouteMiddleware callOnce clearError clearNuxtData clearNuxtState createError
    createUseAsyncData createUseFetch defineAppConfig defineNuxtComponent defineNuxtLink defineNuxtPlugin
    defineNuxtRouteMiddleware definePageMeta definePayloadPlugin definePayloadReducer definePayloadReviver defineRouteRules
    getAppManifest getRouteRules injectHead isNuxtError isPrerendered loadPayload navigateTo onNuxtReady onPrehydrate
    prefetchComponents preloadComponents preloadPayload preloadRouteComponents prerenderRoutes refreshCookie refreshNuxtData
    reloadNuxtApp setPageLayout setResponseStatus showError tryUseNuxtApp updateAppConfig useAppConfig useAsyncData useCookie
    useError useFetch useHead useHeadSafe useHydration useLazyAsyncData useLazyFetch useLoadingIndicator useNuxtApp useNuxtData
    usePreviewMode useRequestEvent useRequestFetch useRequestHeader useRequestHeaders useRequestURL useResponseHeader useRoute
    useRouteAnnouncer useRouter useRuntimeConfig useRuntimeHook useScript useSeoMeta useServerHead useServerSeoMeta useState
    ClientOnly DevOnly NuxtErrorBoundary NuxtIsland NuxtLayout NuxtLink NuxtLoadingIndicator NuxtPage NuxtRouteAnnouncer NuxtTime`,
};

export const NITRO: Presets = {
  ofetch: '$fetch',
  'nitropack/config': 'defineNitroConfig',
  'nitropack/runtime': `cachedEventHandler cachedFunction defineCachedEventHandler defineCachedFunction defineNitroErrorHandler
    defineNitroPlugin defineRenderHandler defineRouteMeta defineTask getRouteRules nitroPlugin runTask useAppConfig useDatabase
    useEvent useNitroApp useRuntimeConfig useStorage`,
  h3: `appendCorsHeaders appendCorsPreflightHeaders appendHeader appendHeaders appendResponseHeader appendResponseHeaders
    assertMethod callNodeListener clearResponseHeaders clearSession createApp createError createEvent createEventStream
    createRouter defaultContentType defineEventHandler defineHandler defineLazyEventHandler defineMiddleware defineNodeListener
    defineNodeMiddleware defineRequestMiddleware defineResponseMiddleware defineWebSocket defineWebSocketHandler deleteCookie
    dynamicEventHandler eventHandler fetchWithEvent fromNodeMiddleware fromPlainHandler fromWebHandler getCookie getHeader
    getHeaders getMethod getProxyRequestHeaders getQuery getRequestFingerprint getRequestHeader getRequestHeaders getRequestHost
    getRequestIP getRequestPath getRequestProtocol getRequestURL getRequestWebStream getResponseHeader getResponseHeaders
    getResponseStatus getResponseStatusText getRouterParam getRouterParams getSession getValidatedQuery getValidatedRouterParams
    handleCacheHeaders handleCors isCorsOriginAllowed isError isEvent isEventHandler isMethod isPreflightRequest isStream
    isWebResponse lazyEventHandler parseCookies proxyRequest readBody readFormData readMultipartFormData readRawBody
    readValidatedBody removeResponseHeader sanitizeStatusCode sanitizeStatusMessage sealSession send sendError sendIterable
    sendNoContent sendProxy sendRedirect sendStream sendWebResponse serveStatic setCookie setHeader setHeaders setResponseHeader
    setResponseHeaders setResponseStatus splitCookiesString toEventHandler toNodeListener toPlainHandler toWebHandler
    toWebRequest unsealSession updateSession useBase useSession writeEarlyHints EventHandler EventHandlerRequest H3Error H3Event`,
};

const OAUTH_PROVIDERS = `Apple Atlassian Auth0 Authentik AzureB2C Battledotnet Bluesky Cognito Discord Dropbox Entra Facebook
  GitHub GitLab Gitea Google Instagram Keycloak Line Linear LinkedIn Microsoft Oidc Okta Paypal Slack Spotify Steam Strava
  TikTok Twitch WorkOS X Yandex Zitadel`;

/** What Nuxt's modules add, by their package. */
export const NUXT_MODULES: Record<string, { app?: Presets; server?: Presets }> = {
  '@pinia/nuxt': { app: { pinia: 'acceptHMRUpdate defineStore storeToRefs' } },
  '@pinia/colada-nuxt': {
    app: { '@pinia/colada': 'useQuery useMutation useQueryCache defineQuery defineQueryOptions defineMutation' },
  },
  '@nuxthub/core': {
    server: { 'hub:db': 'db schema', 'hub:blob': 'blob', 'hub:kv': 'kv', '@nuxthub/core': 'hubBlob hubDatabase hubKV' },
  },
  'nuxt-auth-utils': {
    app: { 'nuxt-auth-utils': 'useUserSession useWebAuthn' },
    server: {
      'nuxt-auth-utils': `clearUserSession getUserSession hashPassword passwordNeedsReHash replaceUserSession
        requireUserSession sessionHooks setUserSession verifyPassword defineWebAuthnAuthenticateEventHandler
        defineWebAuthnRegisterEventHandler ${OAUTH_PROVIDERS.replace(/\w+/g, 'defineOAuth$&EventHandler')}`,
    },
  },
};

/** Those that unplugin-auto-import knows by name. */
export const NAMED_PRESETS: Presets = {
  vue: `${VUE.vue} createApp`,
  'vue-router': 'onBeforeRouteLeave onBeforeRouteUpdate useLink useRoute useRouter',
  pinia: 'acceptHMRUpdate createPinia defineStore mapActions mapState mapStores mapWritableState storeToRefs',
  react: `createRef forwardRef lazy memo startTransition useCallback useContext useEffect useId useImperativeHandle
    useLayoutEffect useMemo useReducer useRef useState useSyncExternalStore useTransition`,
  'react-router-dom': 'useLocation useNavigate useParams useSearchParams Link NavLink Navigate Outlet Route Routes',
};

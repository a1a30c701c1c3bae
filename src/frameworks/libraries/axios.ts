// Checked against the types of axios 1.23.0, @nestjs/axios 12.0.2.
// axios, ky, got, superagent, ofetch, `useFetch`, Angular's `HttpClient`: instances and their bases.
// Not recognised: what an interceptor changes.
import type { Library } from '../engine/library.ts';

export const axios: Library = {
  name: 'axios',
  sorts: [
    {
      sort: 'client',
      path: [
        '<axios>',
        '<axios>.{Axios,AxiosInstance,AxiosStatic}#',
        '<@nestjs/axios>.HttpService#',
        '$client.axiosRef',
      ],
    },
    { sort: 'client', path: '$client.create()', name: '{arg0.baseURL}' },
  ],
  harmless: [
    '$client.{isAxiosError,isCancel,getUri,all,spread,mergeConfig,*Error,AxiosHeaders,CancelToken}',
    '$client.{AxiosHeaders,CancelToken}.*',
  ],
  requests: [
    { call: '$client.{get,delete,head,options}', url: 'arg0', method: 'member', base: 'arg1.baseURL|client.baseURL' },
    {
      call: '$client.{post,put,patch,query,postForm,putForm,patchForm}',
      url: 'arg0',
      method: 'member',
      base: 'arg2.baseURL|client.baseURL',
    },
    {
      call: ['$client', '$client.request'],
      url: 'arg0.url|arg0',
      method: 'arg0.method|arg1.method',
      base: 'arg0.baseURL|arg1.baseURL|client.baseURL',
    },
  ],
  effects: [
    {
      call: '$client.{get,post,put,patch,delete,head,options,query,postForm,putForm,patchForm}',
      category: 'external_call',
      target: '{arg2.baseURL|arg1.baseURL|name|arg0}',
      operation: '{member}',
    },
    {
      call: ['$client', '$client.request'],
      category: 'external_call',
      target: '{arg0.baseURL|name|arg0.url|arg0}',
      operation: '{arg0.method|arg1.method}',
    },
  ],
};

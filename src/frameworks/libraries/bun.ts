// Checked against the types of bun-types 1.4.5. Its SQL, SQLite and Redis clients are with the libraries that they copy.
import type { LibraryRules } from '../../model/rules.ts';

const write = { category: 'file_write', operation: '{member}' } as const;
const request = { category: 'external_call', target: 'S3', operation: '{member}' } as const;

export const bun: LibraryRules = {
  name: 'bun',
  sorts: [
    { sort: 'bun', path: ['<bun>', '<global>.Bun'] },
    { sort: 'file', path: ['$bun.file()', '$bun.BunFile#'], name: '{arg0}' },
    { sort: 'sink', path: '$file.writer()' },
    { sort: 'terminal', path: '$bun.{stdout,stderr}', name: '/dev/{member}' },
    { sort: 's3', path: ['$bun.{s3,S3Client}', '$bun.S3Client#'] },
    { sort: 'object', path: ['$s3.file()', '$bun.S3File#'], name: 's3://' },
  ],
  harmless: [
    '$file.{arrayBuffer,bytes,exists,formData,image,json,slice,stat,stream,text}',
    '$sink.{flush,start}',
    '$s3.presign',
    '$object.{presign,slice}',
    '$bun.{sleep,sleepSync,hash,randomUUIDv7,nanoseconds,deepEquals,escapeHTML,inspect,which,gzipSync,gunzipSync,*URL*,Glob,CryptoHasher}',
    '$bun.{password,hash,semver,stdin,stdout,stderr}.*',
  ],
  effects: [
    { ...write, call: '$bun.write', target: '{arg0}', unless: { '{arg0}': '^(/dev/std|s3://)' } },
    { ...write, call: ['$file.{write,writer,delete,unlink}', '$sink.write'], target: '{name}' },
    { ...request, call: '$bun.write', when: { '{arg0}': '^s3://' } },
    {
      ...request,
      call: [
        '$s3.{write,delete,unlink,exists,list,size,stat}',
        '$object.{write,writer,delete,unlink,exists,stat,arrayBuffer,bytes,formData,image,json,stream,text}',
      ],
    },
  ],
};

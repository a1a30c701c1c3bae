// Loaded into a project's tests, so that a request which no mock answers fails here, and the same way on every machine.
require('node:dns').lookup = (hostname, ...rest) => {
  const error = Object.assign(new Error(`getaddrinfo ENOTFOUND ${hostname}`), { code: 'ENOTFOUND' });
  process.nextTick(rest.at(-1), error);
};

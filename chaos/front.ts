import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import type { AddressInfo } from 'node:net';

/** Deals requests among the ports in turn. It repeats nothing: a dead process costs its caller the connection. */
export async function startFront(ports: number[]) {
  let turn = 0;
  const server = createServer((request, response) => {
    const { method, headers, url: path } = request;
    const port = ports[turn++ % ports.length];
    const onward = forward({ host: '127.0.0.1', port, method, path, headers }, (reply) => {
      reply.on('error', () => response.destroy());
      reply.pipe(response.writeHead(reply.statusCode!, reply.headers));
    });
    request.pipe(onward.on('error', () => response.destroy()));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    stop: () => server.close().closeAllConnections(),
  };
}

import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

/** A receiver of webhooks on loopback. `answer` gives the status for each event. */
export async function startEndpoint() {
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const event = JSON.parse(body);
    endpoint.requests.push({ path: request.url, headers: request.headers, body, event });
    response.writeHead(await endpoint.answer(event), { location: '/elsewhere' }).end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const endpoint = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/hook`,
    requests: [] as { path?: string; headers: IncomingHttpHeaders; body: string; event: any }[],
    answer: (_event: any): number | Promise<number> => 204,
    ids: (): number[] => endpoint.requests.map(({ event }) => event.id),
    stop: () => server.close().closeAllConnections(),
  };
  return endpoint;
}

export type Endpoint = Awaited<ReturnType<typeof startEndpoint>>;
